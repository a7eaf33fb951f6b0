/* The whole page: sweeps, then simulations, then any other tables. */
#ifndef RENDER_REPORT_H
#define RENDER_REPORT_H

#include "cmd/render/report/stream.h"

/* Writes the page to stdout. The stream must have been read with these columns of points. */
extern const char *const point_columns[];
void html_report(Stream *stream);

#endif
