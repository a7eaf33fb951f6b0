/* Finds the threads of our descendants in /proc, and which of them run. It touches none. */
#ifndef TRACE_CENSUS_H
#define TRACE_CENSUS_H

#include "thread.h"

#include "lib/map.h"

typedef struct {
    Thread **items;
    size_t count;
} Threads;

typedef void Visitor(void *context, Thread *thread);

/* Start from {0}. It owns the threads, which last until census_free(). */
typedef struct {
    Threads live, ended; /* the threads of a process stand together in the first */
    Map by_id;
    Arena arena;
} Census;

/* Unless `visit` is NULL, it is called for each thread as soon as that is found running. */
void census_update(Census *census, Visitor *visit, void *context);
/* NULL unless it is a live one. */
Thread *census_find(const Census *census, pid_t id);
void census_free(Census *census);

#endif
