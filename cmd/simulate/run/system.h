/* One CPU under a whole run: a core for each thread, the pipeline that times the chosen stretches,
 * and a sample of those, for timing them again. A System borrows its Cpu and the run's blocks. */
#ifndef SIMULATE_RUN_SYSTEM_H
#define SIMULATE_RUN_SYSTEM_H

#include "core/core.h"
#include "core/pipeline.h"

#include "cmd/simulate/simulator.h"

enum { KEPT_LIMIT = 384 }; /* stretches */

typedef struct {
    const Cpu *cpu;
    Machine *machine;
    Chip chip;
    ThreadCore **cores; /* by thread; NULL before it runs and after it ends */
    size_t ncores;
    uint64_t pages; /* first touched by code that counts */
    double pace;    /* cycles for each instruction, in the stretches that were timed last */
    Pipeline *pipeline;
    VisitTally *visits;
    size_t nvisits;
    Stretch stretch; /* that is being recorded */
    uint64_t next;   /* the number of the stretch after the last that was timed */
    Stretch kept[KEPT_LIMIT];
    size_t nkept;
    int kept_rank;
} System;

/* What goes better when the kept stretches are timed again: their steps, or else their touches. */
typedef struct {
    const Frame *line; /* whose branches and accesses change; NULL: all */
    unsigned steps;    /* the STEP_* that go */
    bool fetches;      /* no code misses a cache or the TLB */
    Found found;       /* the bits that go */
    /* This share of the misses stays, but goes no further than that Level, and may be prefetched.
     */
    double kept;
    Level level;
    bool streams;
} Change;

/* It must be zeroed. It differs from the Cpu by the setting, unless that is NULL. */
void system_open(System *system, const Cpu *cpu, const Setting *setting);
void system_close(System *system);

/* Takes in the blocks that the program has gained. */
void system_lower(System *system, const Image *image);
/* A thread's core, which is new if the thread is. */
ThreadCore *system_core(System *system, size_t thread);
void system_end_thread(System *system, size_t thread);
/* Times the stretch that has been recorded, if any, and starts the next. `last`: none follows. */
void system_time_stretch(System *system, size_t nvisits, double weight, bool last);

/* The part of `cycles` that the change saves, judging by the kept stretches. */
double system_saving(System *system, const Change *change, double cycles);

static inline uint64_t mispredicts_of(const System *system, const Code *code)
{
    return system->chip.branches->all[code->block->id].mispredicts;
}

static inline bool is_on_line(const Code *code, size_t site, const Frame *line)
{
    return code->block->sites[site].source == line->source &&
           code->block->sites[site].scope->function == line->function;
}

#endif
