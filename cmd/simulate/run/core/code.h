/* A block as one CPU runs it: the ops of its plan in the form that pipeline.c reads, what the front
 * end needs for it, and the tallies of what it has cost. A Lowering serves one Machine, borrows it,
 * and owns the code that it makes. */
#ifndef SIMULATE_RUN_CODE_H
#define SIMULATE_RUN_CODE_H

#include "caches.h"

#include "cmd/simulate/effects/effects.h"
#include "cmd/simulate/run/stream/image.h"

typedef int64_t Time;
enum { CYCLE_BITS = 10, CYCLE = 1 << CYCLE_BITS }; /* in Time */

static inline Time max_time(Time a, Time b)
{
    return a > b ? a : b;
}

static inline Time min_time(Time a, Time b)
{
    return a < b ? a : b;
}

/* Why a dispatch slot was lost. The first four are the Levels. */
typedef enum {
    STALL_L1,
    STALL_L2,
    STALL_L3,
    STALL_MEMORY,
    STALL_TLB,
    STALL_STORE,
    STALL_PORT,
    STALL_CHAIN,
    STALL_FRONT_END,
    STALL_SPECULATION,
    STALL_KINDS,
} StallKind;

/* What became of the accesses of one instruction of one block. */
typedef struct {
    Stride stride;
    uint64_t misses[LEVEL_MEMORY]; /* at each level */
    uint64_t lowest, highest;      /* of the addresses that missed */
    double *string_cycles;         /* by Level, for a string instruction; these are not sampled */
} Traffic;

/* What such an instruction has cost. Most have neither part. */
typedef struct {
    Traffic *traffic;
    double *stalls; /* by StallKind: Time, in the stretches that were timed, times their weights */
} Tally;

static inline const Traffic *traffic_of(const Tally *tally)
{
    static const Traffic none;

    return tally->traffic ? tally->traffic : &none;
}

/* Cycles on any of some execution units, which are numbered through the whole machine. */
typedef struct {
    uint64_t pipes;
    int cycles, resource;
} Demand;

/* An op with more than these has only implicit ones left, such as a control register. */
enum { SOURCE_LIMIT = 4, RESULT_LIMIT = 3 };

enum { RENAMED_BY_HABIT = 1 }; /* in Uop.renaming; greater values name a base register */

/* All times are in Time. Registers that overlap go by one of their names. */
typedef struct {
    const Demand *demands;
    int32_t waits[SOURCE_LIMIT]; /* after its source is ready; negative if that is needed late */
    int32_t latencies[RESULT_LIMIT], latency;
    int32_t forwarding;          /* from a store's issue to a load's result; 0: a load's latency */
    int32_t alone;               /* for which no other such op may issue */
    RegId sources[SOURCE_LIMIT]; /* unused: 0, which is never written */
    RegId results[RESULT_LIMIT]; /* unused: the number of registers, which is never read */
    uint16_t site, slots;
    uint16_t renaming; /* a load takes the data at once from a store with the same, unless 0 */
    uint8_t ndemands, allocates;
} Uop;

/* An Access, and the ops that make it. The block's own is written by the thread that decodes. */
typedef struct {
    uint16_t width, site, load, store;
    uint8_t kind;
} AccessOps;

typedef enum { FLAW_NONE, FLAW_PLACEHOLDER, FLAW_UNMODELLED } Flaw;

typedef struct Code {
    uint64_t start, end;    /* as in the block, as is the exit */
    uint64_t fetched_until; /* in the misses of a Turnover */
    const AccessOps *accesses;
    uint8_t exit;
    bool irregular;
    uint16_t naccesses;
    uint8_t flaw;
    uint16_t nentries, flawed_site;
    uint32_t nuops;
    const Block *block;
    Tally *tallies;
    const uint32_t *entries; /* its keys in the micro-op cache */
    Uop *uops;
    int32_t slots;
    int32_t least_time; /* of its slots, where the core cannot sustain its width; else 0 */
    /* The front end's Time: from the micro-op cache up to the end of the first line of code, from
     * there to the block's end, from the decoders, and to follow its branch. */
    int32_t first_line, other_lines, decoding, bubble;
    int32_t pace; /* of a trip, once the block has been seen to be a loop; else 0 */
    uint8_t pace_stall;
    bool last_taken;                  /* when it was last timed, */
    const struct Code *successors[2]; /* and where it went when it was not taken, and when it was */
    uint32_t samples;                 /* executions that were timed, and the sum of their weights */
    double weight;
} Code;

typedef struct {
    Machine *machine;
    Effects *effects;
    struct Engine *engine;
    Extensions *extensions;
    Plan plan;
    Instruction *instructions; /* of the block that was resolved last */
    size_t room;
    struct Names *names;    /* by register */
    const Demand **demands; /* by usage */
    size_t ndemands;
    Buf why, first_flaw; /* the cause of the first FLAW_UNMODELLED */
    Arena arena;
} Lowering;

void lowering_open(Lowering *lowering, Machine *machine, Extensions *extensions);
void lowering_close(Lowering *lowering);

/* Sets the block's exit too. */
Code *lower_block(Lowering *lowering, Block *block);
/* Gives a block that jumps to itself what the loop engine knows of it. */
void lower_as_loop(Lowering *lowering, Code *code);

#endif
