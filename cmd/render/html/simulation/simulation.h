/* The report of a simulation. */
#ifndef RENDER_SIMULATION_H
#define RENDER_SIMULATION_H

#include "cmd/render/html/page/html.h"

/* pictures.c */
void html_heat_map(Pressure *grid, const char *about, const Run *run);
void html_timeline(Rows rows, long end, const Run *run);

/* regions.c: the overview, and a section for each loop. It sets the regions' links. */
void html_runs(Runs *runs, Map *ids, Stream *stream);

#endif
