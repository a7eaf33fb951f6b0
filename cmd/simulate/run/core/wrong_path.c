#include "wrong_path.h"

enum {
    JOIN_BLOCKS = 8,            /* paths that stay apart for longer are taken never to join */
    SHORTEST_WAIT = 20 * CYCLE, /* in less, the wrong path hardly gets to a load */
};

static uint64_t address_of(const Code *code, const Uop *uop)
{
    return code->block->sites[uop->site].address;
}

/* The wrong path is taken to go where each of its blocks went last. Two blocks that end together
 * share their last instructions. Returns how many blocks are wrong, in whole or in part, or 0. */
static int find_join(WrongPath *path, const Execution *step, const Execution *end,
                     const Code *wrong[JOIN_BLOCKS])
{
    const Code *code = step->from->successors[!(step->flags & STEP_TAKEN)];

    for (int i = 0; i < JOIN_BLOCKS && code; i++, code = code->successors[code->last_taken]) {
        wrong[i] = code;
        for (int j = 0; j < JOIN_BLOCKS && step + j < end; j++) {
            if (step[j].code->end == code->end) {
                path->blocks_apart = j + 1;
                path->join = MAX(code->start, step[j].code->start);
                return i + 1;
            }
        }
    }
    return 0;
}

void wrong_path_guess(WrongPath *path, const Execution *step, const Execution *end,
                      const Time *ready, Time began, Time resolved)
{
    const bool waits = resolved - began >= SHORTEST_WAIT;
    const Code *wrong[JOIN_BLOCKS];
    const int count = step->from->exit == EXIT_CONDITIONAL && (waits || wrong_path_reaches(path))
                          ? find_join(path, step, end, wrong)
                          : 0;

    if (!count) {
        path->oldest = path->count;
        return;
    }
    /* What only the wrong path wrote was wrong for all that followed on it. */
    for (int i = 0; i < count; i++)
        for (const Uop *uop = wrong[i]->uops;
             uop < wrong[i]->uops + wrong[i]->nuops &&
             (i < count - 1 || address_of(wrong[i], uop) < path->join);
             uop++)
            for (int result = 0; result < RESULT_LIMIT; result++)
                path->registers[uop->results[result]] =
                    (struct Early){ready[uop->results[result]], resolved};
    if (waits && path->count - path->oldest < GUESSES)
        path->guesses[path->count++ % GUESSES] = (Guess){path->position, began, resolved};
}

Time wrong_path_issue(WrongPath *path, const Code *code, const Uop *uop, const Time *ready,
                      Time issue)
{
    Time sources = 0;

    path->position += uop->slots;
    path->blocks_apart -= uop == code->uops && path->blocks_apart >= 0;
    if (path->blocks_apart > 0 || (!path->blocks_apart && address_of(code, uop) < path->join))
        return issue;
    for (int i = 0; i < SOURCE_LIMIT; i++) {
        const struct Early *source = &path->registers[uop->sources[i]];

        sources =
            max_time(sources, source->ready == ready[uop->sources[i]] ? source->early
                                                                      : ready[uop->sources[i]]);
    }
    for (uint32_t i = path->oldest; i != path->count; i++) {
        const Guess *guess = &path->guesses[i % GUESSES];
        const int64_t ahead = path->position - guess->position;
        const Time dispatch = guess->began + ahead * path->slot;

        if (ahead > path->reach || dispatch >= guess->resolved)
            path->oldest += i == path->oldest;
        else if (sources < guess->resolved)
            return min_time(issue, max_time(dispatch, sources));
    }
    return issue;
}

void wrong_path_finish(WrongPath *path, const Uop *uop, const Time *ready, Time lead)
{
    for (int i = 0; i < RESULT_LIMIT; i++)
        path->registers[uop->results[i]] =
            (struct Early){ready[uop->results[i]], ready[uop->results[i]] - lead};
}
