/* The counters of a uops point: which of a model's resources they see, and what they would show. */
#ifndef FIT_COUNTERS_H
#define FIT_COUNTERS_H

#include "ports.h"

#define CONFINED_PREFIX "only:" /* before a resource, in the name of such a counter */

enum { COUNTER_LIMIT = RESOURCE_LIMIT + 1 };

/* What a counter counts. Only cycles say how long a resource is held. */
typedef enum {
    COUNTS_CYCLES,       /* spent on its resources */
    COUNTS_MICRO_OPS,    /* that go to its resources, however long they stay */
    COUNTS_INSTRUCTIONS, /* that use its resources */
    COUNTS_CONFINED,     /* cycles that can go nowhere but to its one resource; see blocked.h */
    COUNTS_NOTHING,      /* that the model describes */
    COUNTS_ALL_MICRO_OPS,
    COUNTS_UNKNOWN,
} CounterKind;

typedef struct {
    const char *name;
    CounterKind kind;
    uint64_t resources; /* their uses add up */
} Counter;

/* In the point's order. */
typedef struct {
    size_t count;
    Counter list[COUNTER_LIMIT];
    const char *complaint; /* about the first unknown one, or NULL */
    bool can_judge;        /* one of them is judged */
} Counters;

/* `names` are joined by spaces. All that is returned is in the arena. */
Counters *counters_match(const Model *model, const char *names, Arena *arena);

static inline bool counter_is_judged(const Counter *counter)
{
    return counter->kind != COUNTS_NOTHING && counter->kind != COUNTS_UNKNOWN;
}

/* Spreads each group's own cycles over its least busy members, narrow groups first; no cycle is
 * lost. A group's pressure is the sum of its members'.
 *
 * llvm-exegesis 22 differs. It loses cycles on unequally busy ports (66 of Skylake's IDIV64r become
 * 52), subtracts a group's share from groups that do not contain it, spreads groups in the order of
 * their names, gives a member of several units no more than one of a single unit, and expects 0 for
 * a counter that names a group. */
void idealize_pressure(const Model *model, const Ports *ports, double pressure[RESOURCE_LIMIT]);
/* What each counter shows for one instruction with these ports. */
void counters_expect(const Counters *counters, const Model *model, const Ports *ports,
                     double expected[COUNTER_LIMIT]);

#endif
