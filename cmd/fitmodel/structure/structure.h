/* The last stage of a fit: the core's structure, from the points of the mode `structure`. */
#ifndef FITMODEL_STRUCTURE_H
#define FITMODEL_STRUCTURE_H

#include "../fit.h"

typedef struct {
    const char *name;
    double amount, cycles;
    const char *snippet; /* hex */
    int64_t offset;      /* of a loop, in its page */
} TimedProbe;

typedef struct {
    TimedProbe *items;
    size_t count;
} ProbeList;

/* It owns the probes. Start from {0}. */
typedef struct {
    ProbeList sweeps, loops;
    size_t nfailed;
    /* Of all points, as measure names them; "" if the points differ; NULL without any. */
    const char *machine, *cpu;
    Arena arena;
} Probes;

/* Looks at a row of points, and returns true if it is a probe. The context is a Probes. */
bool probes_take(void *context, const PointRow *row);
void probes_free(Probes *probes);
/* Fatal unless they were timed on this machine. */
void check_origin(const Probes *probes);

/* `cpu` is as the user gave it, and `model` is its unfitted core. `rows` has the fit of the
 * opcodes, and gets the rest. It tells the error on the loops that were held out, before and after.
 * With `saves` the core is saved unless it is worse. Returns the exit status. */
int fit_structure(const char *cpu, const Model *model, const Probes *probes, bool saves, Buf *rows);

/* Those that probe one part each; those and the random ones that are fitted; and the rest. */
typedef enum { LOOPS_PROBING, LOOPS_FITTED, LOOPS_HELD_OUT, LOOP_SETS } LoopSet;

/* It borrows the probes. */
typedef struct {
    const TimedProbe **probes;
    Trial trial;
} Loops;

typedef struct {
    double misfit; /* a sum, which a fit should make small */
    double error;  /* the mean relative error; NaN without any loop */
} Score;

void loops_open(Loops *loops, const ProbeList *probes, LoopSet set, const char *arch);
void loops_close(Loops *loops);
/* Of the parent under the rows of a patch. */
Score loops_score(const Loops *loops, Parent parent, const char *rows);

/* Appends a row for each parameter that the timings clearly contradict. */
void fit_sweeps(const Model *model, const ProbeList *sweeps, Buf *rows);
/* `rows` has a patch for that CPU's model. This appends those of the choices that clearly help. */
void fit_choices(const Loops loops[LOOP_SETS], const Model *model, Parent parent, Buf *rows);

#endif
