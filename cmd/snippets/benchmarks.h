/* The snippets of one form: for its throughput, and for the latency of each pair of operands. */
#ifndef SNIPPETS_BENCHMARKS_H
#define SNIPPETS_BENCHMARKS_H

#include "operands.h"
#include "points.h"

/* An instruction that keeps one set of ports busy. */
typedef struct {
    const char *resource;
    unsigned ports;
    size_t number; /* of the resource */
    double merit;
    Form form;
} Blocker;

void write_throughput(const Form *form, PointWriter *writer);
void write_latencies(const Form *form, PointWriter *writer);
/* For ports: copies without breakers. `blocked` is the set whose blocker the form is, or NULL. */
void write_alone(const Form *form, const char *blocked, PointWriter *writer);

typedef struct {
    unsigned cycles; /* of blockers for each copy */
    bool grouped;    /* they all follow the last copy */
    const char *special;
} Mixing;

void write_among(const Form *form, const Blocker *blocker, Mixing mixing, PointWriter *writer);

/* ---- blockers.c: finding an opcode's ports without counters; see lib/fit/points/blocked.h ---- */

typedef struct Blockers Blockers; /* it borrows from the machine */

Blockers *blockers_find(Machine *machine);
void blockers_free(Blockers *blockers);
void write_ports(Blockers *blockers, const Form *form, PointWriter *writer);

#endif
