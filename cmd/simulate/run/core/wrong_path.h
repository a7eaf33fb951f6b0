/* What a core gains on the wrong path. While a mispredicted branch waits for its data, the core
 * runs on, and often comes back to the right path. A load there whose address owes nothing to the
 * branch is asked for early, so its miss overlaps with the wait. */
#ifndef SIMULATE_RUN_WRONG_PATH_H
#define SIMULATE_RUN_WRONG_PATH_H

#include "stretch.h"

enum { GUESSES = 16 };

/* A mispredicted branch: the slots before it, and from when to when its wrong path ran. */
typedef struct {
    int64_t position;
    Time began, resolved;
} Guess;

/* Start from {0}, with `reach`, `slot`, and zeros for the registers and one more. */
typedef struct {
    Guess guesses[GUESSES];
    uint32_t oldest, count;  /* those between them still reach the present op */
    int64_t position, reach; /* in slots; the second is how far the core can run ahead */
    Time slot;
    int blocks_apart; /* that must start before the paths join, which they do at this address: */
    uint64_t join;
    struct Early {
        Time ready, early; /* while the register is ready then, it was on the wrong path by then */
    } * registers;
} WrongPath;

/* `step` was not the block that was predicted; `end` is that of the steps. `ready` has the time of
 * each register. */
void wrong_path_guess(WrongPath *path, const Execution *step, const Execution *end,
                      const Time *ready, Time began, Time resolved);

/* These two are for each op while this holds. */
static inline bool wrong_path_reaches(const WrongPath *path)
{
    return path->oldest != path->count;
}
/* When it issued first, which is `issue` if no wrong path got to it. */
Time wrong_path_issue(WrongPath *path, const Code *code, const Uop *uop, const Time *ready,
                      Time issue);
/* Its results came that long before they are ready now. */
void wrong_path_finish(WrongPath *path, const Uop *uop, const Time *ready, Time lead);

#endif
