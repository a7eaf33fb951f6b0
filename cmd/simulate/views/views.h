/* The list of views, and the tables that are written for those asked for. */
#ifndef SIMULATE_VIEWS_H
#define SIMULATE_VIEWS_H

#include "view.h"

extern const View summary_view, bounds_view, critical_view;
extern const View info_view, resources_view;
extern const View pressure_view, static_pressure_view;
extern const View timeline_view, waits_view;
extern const View stalls_view, dispatch_view, scheduler_view, queues_view, retire_view, rob_view,
    registers_view;
extern const View bottleneck_view, sequence_view;

/* An unknown name is fatal. */
const View *view_named(const char *name);

/* The first table goes straight to stdout; the others wait in temporary files. */
typedef struct {
    const View *const *views;
    TsvOut *outs;
    size_t count;
    unsigned needs; /* of all the views */
} Tables;

/* With no views, the summary. */
void tables_open(Tables *tables, const View *const *views, size_t count);
void tables_add(Tables *tables, const Report *report);
void tables_close(Tables *tables);

#endif
