/* Advice on a whole run: for the places that cost most, a change that the recorded facts suggest,
 * and what it would save. */
#ifndef SIMULATE_RUN_ADVICE_H
#define SIMULATE_RUN_ADVICE_H

#include "cmd/simulate/run/views/survey.h"

#include "lib/text.h"

#define WORTH_ADVICE 0.02 /* the least saving, as a share of the run's cycles */

enum { ADVISED_PLACES = 5 }; /* for each cause */

typedef struct Tips Tips;

/* The text must last as long as the survey. */
void add_tip(Tips *tips, const Spot *line, Cause cause, const char *kind, double cycles,
             double saving, const char *text);

/* `worst` is the instruction of the line that costs most for the cause. */
void advise_on_memory(Survey *survey, const Spot *line, CodeSite worst, Tips *tips);
void advise_on_loops(Survey *survey, Tips *tips);

/* Code that the user's own line has called, or inlined. */
static inline bool is_in_library(const Spot *line)
{
    return *line->most.function && line->most.source != line->frame.source;
}

/* The dynamic loader, whose code is not the user's to change. */
static inline bool is_in_loader(const Code *code)
{
    const char *name = strrchr(code->block->file, '/');

    return name && past_prefix(name, "/ld-");
}

#endif
