#include "words.h"

#include "lib/bound.h"

#include <ctype.h>

/* The words of `assumes`. */
static const struct {
    const char *word, *meaning;
} assumptions[] = {
    {"call", "the time in the functions that it calls is not counted"},
    {"cache-miss", "some loads probably miss the cache, and their waits are not counted"},
    {"unpredictable-branch",
     "a branch looks unpredictable, and the cost of wrong guesses is not counted"},
    {"subnormals", "it computes with subnormal numbers, whose cost is not counted"},
    {"call-latency", "a call counts as a fixed, made-up latency, whatever it calls"},
    {"path", "this is one path through the loop, picked without running it"},
    {"branches", "there are branches inside, and both arms of each are counted"},
    {"inner-loop", "inner loops are left out, or make one trip"},
    {"no-loop", "this code is in no short loop; the figure is for one pass after another"},
    {"unrolled", "the code runs as copies laid end to end, not as a loop"},
    {"borrowed-model", "this CPU has no model of its own, and borrows another's"},
    {"unchecked", "this CPU's model has not been checked against any timings"},
    {"fitted", "the pace comes from a rule that was fitted to timings, whose cause is unknown"},
    {"placeholder", "the model has only a made-up cost for an instruction here"},
    {"partial", "the stream ended early, so instructions may be missing"},
    {"skipped", "instructions that the model lacks were left out"},
    {"unmodelled", "some instructions that ran are not in the model, and have a made-up cost"},
    {"generic-caches",
     "this CPU's caches and branch predictor are not known, so typical ones stand in"},
    {"untimed-caches",
     "this CPU's caches are as published, and were not checked against timed programs"},
    {"kernel", "the kernel probably adds much time, which is not counted"},
    {"threads", "the cycles of all threads are added up, each as if it had a core to itself"},
};

const char *assumption_meaning(const char *word)
{
    for (size_t i = 0; i < COUNT(assumptions); i++)
        if (!strcmp(word, assumptions[i].word))
            return assumptions[i].meaning;
    return NULL;
}

static bool applies(const char *assumes, const char *word)
{
    return has_word(assumes, word) &&
           (strcmp(word, "call") != 0 || !has_word(assumes, "call-latency"));
}

bool is_lower_bound(const char *assumes)
{
    return names_hazard(assumes) || applies(assumes, "call");
}

void say_assumptions(Buf *out, const char *assumes)
{
    char word[SHOWN_SIZE];
    SCOPED(buf_free) Buf line = {0};

    for (const char *list = assumes; take_word(&list, word); buf_clear(&line)) {
        const char *meaning = assumption_meaning(word);
        if (meaning)
            buf_printf(&line, "%c%s (%s).\n", toupper(*meaning), meaning + 1, word);
        else
            buf_printf(&line, "Assumes %s.\n", word);
        if (applies(assumes, word) && !strstr(buf_text(out), buf_text(&line)))
            buf_puts(out, buf_text(&line));
    }
}
