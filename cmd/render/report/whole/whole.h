/* The tables that simulate writes for a whole run, by CPU. They are in the stream's arena. */
#ifndef RENDER_WHOLE_H
#define RENDER_WHOLE_H

#include "cmd/render/report/section.h"

/* The top-down method's, which add up to the cycles. */
enum { CAUSE_COUNT = 5 };
typedef struct {
    const char *column, *words;
} Cause;
extern const Cause causes[CAUSE_COUNT];

enum { MERE_CALLER = 85 }; /* percent of the run, under a function that only leads to the work */

enum { EVENT_COUNT = 4, COST_COUNT = 2 + CAUSE_COUNT + EVENT_COUNT };

typedef union {
    struct {
        double cycles, instructions, causes[CAUSE_COUNT], events[EVENT_COUNT];
    };
    double all[COST_COUNT];
} Costs;

/* A function, as reached by one stack. */
typedef struct Frame {
    const char *function;
    Costs costs;                         /* with its callees */
    struct Frame *parent, *child, *next; /* the costliest child first */
} Frame;

/* One CPU's rows, the costliest or the most saving first. A table that is missing has none. */
typedef struct {
    Stream *stream;
    const char *cpu;
    double cycles;
    Rows total, functions, own, lines, stacks, code, what_if, advice;
    bool advised; /* the stream has the table of advice, even if that has no rows */
    Frame root;
    /* The renderer's: the id of this report, and those of the details of places and functions. */
    const char *link;
    Map links;
} Whole;

typedef struct {
    Whole *list;
    size_t count;
} Wholes;

/* gather.c. Tables of other kinds are passed over. */
Wholes wholes_gather(Stream *stream);
void costs_add(Costs *sum, const Costs *more);
Costs costs_of(const Row *row);
const Cause *main_cause(Costs costs);
/* Fills in those of the columns `time`, `causes`, `mostly` and the events that the row has. A bar
 * of full length stands for `longest` cycles. */
void set_costs(const Row *row, Costs costs, double total, double longest);

/* summary.c: what the run takes, and a row for each cause. */
Section section_of_whole(const Whole *whole);
/* For several CPUs: a row for each, and then their cycles in each function. */
Section section_of_cpus(Wholes wholes);
Section section_of_cpu_functions(Wholes wholes, size_t row_limit);

/* places.c: where the cycles go, and what would save some. The first section has the gains. One
 * that has nothing to say has neither rows nor an answer. */
typedef struct {
    size_t row_limit;
    size_t divisor; /* of the rows that are shown at first */
} Room;

Sections sections_of_whole(const Whole *whole, Room room);
/* The id for a place or a function; "" if it has none. */
const char *link_to(const Whole *whole, const char *key);

#endif
