/* A view is a table with rows for each region and CPU. To add one, define a View and list it in
 * views.c. */
#ifndef SIMULATE_VIEW_H
#define SIMULATE_VIEW_H

#include "cmd/simulate/analysis/bounds.h"
#include "cmd/simulate/engine/engine.h"

#include "lib/tsv.h"

enum { VIEW_DECIMALS = 6 };

/* What is known of one region on one CPU. Nothing in it outlives the call that it is passed to. */
typedef struct {
    const char *region, *cpu;
    const char *error; /* if it is not empty, nothing below is set */
    size_t skipped;    /* instructions that were left out */
    const Plan *plan;
    int64_t iterations;
    Outcome outcome;
    const Observer *observer;
    Effects *effects;
    const Bounds *bounds;
} Report;

/* What a view needs besides the plan. Views may also ask for any OBSERVE_* of observer.h. */
enum {
    NEEDS_RUN = 1 << 16,    /* outcome.cycles */
    NEEDS_BOUNDS = 1 << 17, /* outcome.steady and bounds */
    SHOWS_ERRORS = 1 << 18, /* it has a row for a region with an error, too */
};

typedef struct {
    const char *name;
    const char *columns; /* those after region and cpu, joined by spaces */
    unsigned needs;
    void (*write)(const Report *report, TsvOut *out);
} View;

/* Starts a row with its region and cpu; tsv_end() ends it. */
void report_row(const Report *report, TsvOut *out);
/* Adds the fields `index` and `text`. */
void report_instruction(const Report *report, size_t instruction, TsvOut *out);
/* Ends a row with the fields `cycles` and `percent`, of the run's cycles. */
void report_share(const Report *report, int64_t cycles, TsvOut *out);

#endif
