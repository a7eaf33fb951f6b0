/* schedcheck's outputs. Each writes to stdout. */
#ifndef SCHEDCHECK_VIEWS_H
#define SCHEDCHECK_VIEWS_H

#include "cmd/schedcheck/findings.h"

extern const char *const verdict_names[];

void show_points(const Findings *findings);
void show_classes(const Findings *findings);
void show_patch(const Findings *findings);
void show_omitted(const Findings *findings);
void show_tablegen(const Findings *findings);

/* Counts on stderr, by cause, the mismatches that the patch does not mend. */
void warn_of_omissions(const Findings *findings);

#endif
