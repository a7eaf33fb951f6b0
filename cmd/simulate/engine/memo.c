#include "memo.h"

enum {
    LONGEST = 24, /* ops; longer programs seldom recur */
    KEY_WORDS = 512,
    HEAD_WORDS = 3,
    STEP_WORDS = 8,
    LINK_WORDS = sizeof(Link) / sizeof(uint64_t),
    BYTE_LIMIT = 4 << 20,
};

static uint64_t pair(int64_t high, int64_t low)
{
    return (uint64_t)high << 32 | (uint32_t)low;
}

/* All that the pipelines read of a step and that does not follow from the rest. */
static uint64_t *put_step(uint64_t *word, const Plan *plan, const Step *step)
{
    *word++ = pair(plan->ops[step->op].usage->id, step->flags);
    *word++ = pair(step->slots, step->latency);
    *word++ = pair(step->first_write, step->fetch_cost);
    *word++ = step->nlinks;
    for (size_t i = 0; i < COUNT(step->needs.words); i++) {
        *word++ = step->needs.words[i];
        *word++ = step->takes.words[i];
    }
    memcpy(word, step->links, step->nlinks * sizeof(Link));
    return word + step->nlinks * LINK_WORDS;
}

Outcome *memo_place(Memo *memo, const Plan *plan, const Program *program, const Run *run,
                    bool *known)
{
    uint64_t key[KEY_WORDS], *word = key;

    if (run->observer || run->plain || plan->nops > LONGEST ||
        HEAD_WORDS + program->nsteps * STEP_WORDS + program->nlinks * LINK_WORDS > KEY_WORDS)
        return NULL;
    if (memo->bytes > BYTE_LIMIT) {
        memo_free(memo);
        *memo = (Memo){0};
    }
    *word++ = (uintptr_t)plan->machine;
    *word++ = (uint64_t)run->iterations << 1 | run->steady;
    *word++ = pair(plan->fetch_rate, plan->fetch_cap);
    for (size_t i = 0; i < program->nsteps; i++)
        word = put_step(word, plan, &program->steps[i]);

    const size_t length = (size_t)(word - key) * sizeof *key;
    MapEntry *entry = map_add(&memo->outcomes, key, length);
    *known = entry->value != NULL;
    if (!*known) {
        entry->value = arena_alloc(&memo->arena, 1, sizeof(Outcome));
        memo->bytes += length;
    }
    return entry->value;
}

void memo_free(Memo *memo)
{
    map_free(&memo->outcomes);
    arena_free(&memo->arena);
}
