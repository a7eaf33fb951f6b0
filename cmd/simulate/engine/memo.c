#include "memo.h"

enum {
    LONGEST = 24, /* ops; longer programs seldom recur */
    KEY_WORDS = 1024,
    HEAD_WORDS = 8,
    STEP_WORDS = 16,
    LINK_WORDS = 4,
    BYTE_LIMIT = 4 << 20,
};

static uint32_t *put_wide(uint32_t *word, uint64_t value)
{
    *word++ = (uint32_t)value;
    *word++ = (uint32_t)(value >> 32);
    return word;
}

/* All that the pipelines read of a step and that does not follow from the rest. */
static uint32_t *put_step(uint32_t *word, const Plan *plan, const Step *step)
{
    *word++ = plan->ops[step->op].usage->id;
    *word++ = step->flags;
    *word++ = (uint32_t)step->slots;
    *word++ = (uint32_t)step->latency;
    *word++ = (uint32_t)step->first_write;
    *word++ = (uint32_t)step->fetch_cost;
    *word++ = step->nlinks;
    for (size_t i = 0; i < COUNT(step->needs.words); i++) {
        word = put_wide(word, step->needs.words[i]);
        word = put_wide(word, step->takes.words[i]);
    }
    for (const Link *link = step->links; link < step->links + step->nlinks; link++) {
        *word++ = link->back;
        *word++ = (uint32_t)link->delay;
        *word++ = (uint32_t)link->users;
        *word++ = (uint32_t)link->late;
    }
    return word;
}

Outcome *memo_place(Memo *memo, const Plan *plan, const Program *program, const Run *run,
                    bool *known)
{
    uint32_t key[KEY_WORDS], *word = key;

    if (run->watch || run->plain || plan->nops > LONGEST ||
        HEAD_WORDS + program->nsteps * STEP_WORDS + program->nlinks * LINK_WORDS > KEY_WORDS)
        return NULL;
    if (memo->bytes > BYTE_LIMIT) {
        memo_free(memo);
        *memo = (Memo){0};
    }
    word = put_wide(word, (uintptr_t)plan->machine);
    word = put_wide(word, (uint64_t)run->iterations << 1 | run->steady);
    *word++ = (uint32_t)plan->fetch_rate;
    *word++ = (uint32_t)plan->fetch_cap;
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
