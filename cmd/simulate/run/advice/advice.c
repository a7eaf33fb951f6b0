#include "advice.h"

#include <math.h>
#include <stdlib.h>

#define COSTLY_START 0.2 /* of the run's cycles, in the loader */
#define COSTLY_CALL 0.08 /* the same, in libraries for one line */

enum { WARM_BLOCK = 100 }; /* executions; with fewer on average, code misses because it is new */

typedef struct {
    const Spot *line;
    Cause cause;
    const char *kind, *text;
    double cycles, saving;
} Tip;

struct Tips {
    Tip *list;
    size_t count;
};

static const Spot everywhere = {.frame = {no_text, no_text}, .most = {no_text, no_text}};

void add_tip(Tips *tips, const Spot *line, Cause cause, const char *kind, double cycles,
             double saving, const char *text)
{
    PUSH(tips->list, tips->count, (Tip){line, cause, kind, text, cycles, saving});
}

/* The instruction of a line that costs most for a cause. */
static CodeSite worst_on_line(const Survey *survey, const Spot *line, Cause cause)
{
    const System *system = survey->system;
    CodeSite worst = {*system->chip.codes, 0};
    double most = -1;

    for (size_t i = 0; i < system->chip.ncodes; i++) {
        const Code *code = system->chip.codes[i];

        for (size_t site = 0; site < code->block->nsites; site++) {
            Figures figures = {0};

            if (!is_on_line(code, site, &line->frame))
                continue;
            figures_add_sites(&figures, system, code, site, site + 1);
            if (figures_cause(&figures, cause) > most)
                most = figures_cause(&figures, cause), worst = (CodeSite){code, site};
        }
    }
    return worst;
}

static void advise_on_branches(Survey *survey, const Spot *line, CodeSite worst, Tips *tips)
{
    const System *system = survey->system;
    const bool conditional = worst.code->exit == EXIT_CONDITIONAL;
    double wrong = 0, executions = 0;

    for (size_t i = 0; i < system->chip.ncodes; i++) {
        const Code *code = system->chip.codes[i];

        if (code->end == worst.code->end && code->block->file == worst.code->block->file) {
            wrong += (double)mispredicts_of(system, code);
            executions += (double)code->block->executions;
        }
    }
    const char *text = arena_printf(
        &survey->arena, "this %s (%s) is mispredicted %.*f%% of the time: %s",
        conditional ? "branch" : "jump's target", worst.code->block->sites[worst.site].text,
        wrong * 100 < executions, 100 * wrong / fmax(1, executions),
        is_in_library(line)
            ? "it is in a library, so choose another algorithm or container, or call it less often"
        : conditional ? "compute the result without branching (if it ends a loop, fix the number "
                        "of trips), or order the data so that like cases come together"
                      : "handle items of one kind together");
    add_tip(tips, line, CAUSE_SPECULATION, conditional ? "branch" : "indirect",
            figures_cause(&line->figures, CAUSE_SPECULATION),
            cycles_saved(survey, (Change){&line->frame, .steps = STEP_MISPREDICTED}), text);
}

/* Code that does not fit misses wherever it happens to be, so this is advice on all of it. */
static void advise_on_layout(Survey *survey, Tips *tips)
{
    const System *system = survey->system;
    uint64_t executions = 0, blocks = 0;

    for (size_t i = 0; i < system->chip.ncodes; i++) {
        executions += system->chip.codes[i]->block->executions;
        blocks += system->chip.codes[i]->block->executions > 0;
    }
    if (executions >= WARM_BLOCK * blocks)
        add_tip(tips, &everywhere, CAUSE_FRONT_END, "layout",
                figures_cause(&survey->total, CAUSE_FRONT_END),
                cycles_saved(survey, perfect_fetch(survey)),
                "the program's hot code does not fit the front end's caches: "
                "profile-guided optimisation packs it closer, and can save a part of this");
}

static Cause main_cause(const Figures *figures)
{
    Cause cause = CAUSE_RETIRING;

    for (Cause other = cause; other < CAUSE_COUNT; other++)
        cause = figures_cause(figures, other) > figures_cause(figures, cause) ? other : cause;
    return cause;
}

static void advise_on_start(Survey *survey, Tips *tips)
{
    const System *system = survey->system;
    Figures figures = {0};

    for (size_t i = 0; i < system->chip.ncodes; i++)
        if (is_in_loader(system->chip.codes[i]))
            figures_add_code(&figures, system, system->chip.codes[i]);
    const double cycles = figures_cycles(&figures);
    if (cycles >= COSTLY_START * figures_cycles(&survey->total))
        add_tip(tips, &everywhere, main_cause(&figures), "loader", cycles, cycles,
                "the run is so short that loading its libraries counts: link it statically, or, to "
                "see its own work, give it more input or name a function with trace -s");
}

/* Such as std::max, which is no more than an operator of the line itself. */
static bool is_inlined_leaf(Survey *survey, const char *function)
{
    const Spot *spot = spot_at(survey, RUN_FUNCTIONS, function, no_text);

    return spot->calls == 0 && spot->inclusive < 1.01 * spot->cycles;
}

/* Work that a library does for a line is the user's to avoid, whatever holds it up. */
static void advise_on_calls(Survey *survey, Tips *tips)
{
    const double total = figures_cycles(&survey->total);

    for (size_t i = 0; i < survey->spots[RUN_OWN].map.count && i < ADVISED_PLACES; i++) {
        const Spot *own = survey->spots[RUN_OWN].list[i];

        if (own->inclusive < total * COSTLY_CALL || !*own->most.function ||
            is_inlined_leaf(survey, own->most.function))
            continue;
        Spot *call = arena_alloc(&survey->arena, 1, sizeof *call);

        *call = (Spot){.frame = own->most, .most = own->frame};
        add_tip(tips, call, main_cause(&own->figures), "call", own->cycles, own->inclusive,
                "library code takes this line's time: call it less often, reuse its result, or "
                "choose something simpler, to save a part of this");
    }
}

/* The line that costs most for a cause, among those that cost less than *limit, which it lowers. */
static const Spot *next_line(const Survey *survey, Cause cause, double *limit)
{
    const Spot *best = NULL;
    double most = 0;

    for (size_t i = 0; i < survey->spots[RUN_LINES].map.count; i++) {
        const double cycles = figures_cause(&survey->spots[RUN_LINES].list[i]->figures, cause);

        if (cycles > most && cycles < *limit)
            most = cycles, best = survey->spots[RUN_LINES].list[i];
    }
    *limit = most;
    return best;
}

/* Where the user's code is known, what it does not lead to is the runtime's work. */
static bool is_out_of_reach(const Survey *survey, const Spot *line)
{
    double own = 0;

    for (size_t i = 0; i < survey->spots[RUN_OWN].map.count; i++)
        own += survey->spots[RUN_OWN].list[i]->cycles;
    return !*line->most.function && 2 * own > figures_cycles(&survey->total);
}

static void advise_on_lines(Survey *survey, Cause cause,
                            void (*advise)(Survey *, const Spot *, CodeSite, Tips *), Tips *tips)
{
    double cycles = INFINITY;

    for (int i = 0; i < ADVISED_PLACES; i++) {
        const Spot *line = next_line(survey, cause, &cycles);

        if (!line || cycles < figures_cycles(&survey->total) * WORTH_ADVICE ||
            is_out_of_reach(survey, line))
            continue;
        const CodeSite worst = worst_on_line(survey, line, cause);
        if (!is_in_loader(worst.code))
            advise(survey, line, worst, tips);
    }
}

static int by_saving(const void *left, const void *right)
{
    const Tip *a = left, *b = right;

    ORDER_BY(b->saving, a->saving);
    return strcmp(a->text, b->text);
}

void write_run_advice(Survey *survey, TsvOut *out)
{
    static const char *const causes[] = {"retiring", "front_end", "bad_speculation", "core",
                                         "memory"};
    const double least = figures_cycles(&survey->total) * WORTH_ADVICE;
    Tips tips = {0};

    survey_detail(survey);
    advise_on_lines(survey, CAUSE_MEMORY, advise_on_memory, &tips);
    advise_on_lines(survey, CAUSE_SPECULATION, advise_on_branches, &tips);
    advise_on_loops(survey, &tips);
    advise_on_calls(survey, &tips);
    advise_on_start(survey, &tips);
    if (figures_cause(&survey->total, CAUSE_FRONT_END) > least * ADVISED_PLACES)
        advise_on_layout(survey, &tips);
    if (tips.count)
        qsort(tips.list, tips.count, sizeof *tips.list, by_saving);
    for (size_t i = 0; i < tips.count; i++) {
        const Tip *tip = &tips.list[i];

        if (!(tip->saving >= least))
            continue;
        start_row(survey, out);
        put_frame(out, tip->line->frame);
        put_frame(out, tip->line->most);
        tsv_put(out, causes[tip->cause]);
        tsv_put(out, tip->kind);
        tsv_put(out, tip->text);
        tsv_put_real(out, tip->cycles, 0);
        tsv_put_real(out, tip->saving, 0);
        tsv_end(out);
    }
    free(tips.list);
}
