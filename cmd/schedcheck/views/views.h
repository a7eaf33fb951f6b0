/* schedcheck's outputs. Each writes to stdout. */
#ifndef SCHEDCHECK_VIEWS_H
#define SCHEDCHECK_VIEWS_H

#include "cmd/schedcheck/findings.h"

void show_points(const Findings *findings);
void show_classes(const Findings *findings);
void show_findings(const Findings *findings);
void show_patch(const Findings *findings);
void show_omitted(const Findings *findings);
/* Needs baseline_compare(). */
void show_changes(const Findings *findings);
void show_tablegen(const Findings *findings);

#endif
