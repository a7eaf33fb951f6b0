/* Deals each block's figures out to the stacks that it ran in, by what its timed visits cost. */
#include "survey.h"

#include "lib/text.h"

#define LEAST_SHARE 2e-5 /* of the cycles; a colder stack is merged into its caller's */
#define UNTIMED 1e-6 /* the executions of a visit that was never timed, so that it has a share */

/* A stack of functions' names. */
typedef struct StackNode {
    struct StackNode *parent; /* NULL for the empty stack */
    const char *function;
    double cycles; /* its own, and then with its callees' */
    Spot *spot;    /* that shows it */
} StackNode;

/* The innermost frame in the user's own code, and the function that it calls. */
typedef struct {
    Frame frame;
    const char *callee; /* NULL if the frame is the innermost of all */
} Own;

typedef struct {
    StackNode *node;
    Own own;
} Context;

typedef struct {
    Survey *survey;
    StackNode root;
    Map children; /* by parent and function, and each after its parent */
    Context *contexts;
    VisitTally *sums; /* of each block's visits */
} Tree;

/* Libraries that come with the system or the compiler name their sources by such paths, or by
 * relative ones. */
static bool is_own_source(const char *source, const char *file)
{
    static const char *const system[] = {"/usr/", "/lib/", "/lib64/", "/rustc/"};

    for (size_t i = 0; i < COUNT(system); i++)
        if (past_prefix(source, system[i]) || (*source != '/' && past_prefix(file, system[i])))
            return false;
    return *source && !strstr(source, "/.cargo/registry/");
}

static void enter_frame(Tree *tree, Context *context, Frame frame, const char *file)
{
    StackNode *child =
        map_object(&tree->children, POINTERS(context->node, frame.function), sizeof *child);

    child->parent = context->node;
    child->function = frame.function;
    context->node = child;
    if (is_own_source(frame.source, file))
        context->own = (Own){frame, NULL};
    else if (!context->own.callee)
        context->own.callee = frame.function;
}

/* The context at an instruction, with the calls that were inlined there. */
static Context enter_site(Tree *tree, Context context, const Block *block, const Site *site)
{
    for (size_t i = site->scope->ncallers; i--;)
        enter_frame(tree, &context, site->scope->callers[i], block->file);
    enter_frame(tree, &context, (Frame){site->scope->function, site->source}, block->file);
    return context;
}

static void name_contexts(Tree *tree)
{
    const Playback *playback = tree->survey->playback;
    const Map *links = &playback->tree.contexts;

    tree->contexts[0].node = &tree->root;
    for (size_t i = 0; i < links->count; i++) {
        const CallLink link = link_at(links, i);
        const Block *block = playback->image.blocks[link.block];

        tree->contexts[i + 1] =
            enter_site(tree, tree->contexts[link.parent], block, &block->sites[block->nsites - 1]);
    }
}

static VisitTally tally_of(const System *system, size_t visit)
{
    VisitTally tally = system->visits[visit];

    tally.by[CAUSE_RETIRING] += UNTIMED;
    return tally;
}

static void sum_visits(Tree *tree)
{
    const Playback *playback = tree->survey->playback;

    for (size_t i = 0; i < playback->tree.visits.count; i++) {
        const VisitTally tally = tally_of(tree->survey->system, i);

        for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
            tree->sums[link_at(&playback->tree.visits, i).block].by[cause] += tally.by[cause];
    }
}

/* What a line of a block cost in a context, and how often the block was called there. */
typedef struct {
    Context context;
    const Site *site;
    Figures figures;
    double calls;
} Part;

static void for_each_part(Tree *tree, void (*take)(Tree *, const Part *))
{
    const System *system = tree->survey->system;
    const Map *visits = &tree->survey->playback->tree.visits;

    for (size_t i = 0; i < visits->count; i++) {
        const CallLink link = link_at(visits, i);
        const Code *code = system->chip.codes[link.block];
        const Block *block = code->block;
        const VisitTally tally = tally_of(system, i), *sum = &tree->sums[link.block];
        double shares[CAUSE_COUNT] = {0};

        for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
            shares[cause] = sum->by[cause] > 0 ? tally.by[cause] / sum->by[cause] : *shares;
        for (size_t first = 0, end; block->executions && first < block->nsites; first = end) {
            Part part = {enter_site(tree, tree->contexts[link.parent], block, &block->sites[first]),
                         &block->sites[first], .calls = first ? 0 : (double)block->calls * *shares};
            Figures all = {0};

            end = end_of_line(block, first);
            figures_add_sites(&all, system, code, first, end);
            figures_add_share(&part.figures, &all, shares);
            take(tree, &part);
        }
    }
}

static const double whole[CAUSE_COUNT] = {1, 1, 1, 1, 1};

/* A weighted vote for the majority (Boyer and Moore), which keeps only one candidate. */
static void spot_offer(Spot *spot, Frame frame, double cycles)
{
    const bool same = frame.function == spot->most.function && frame.source == spot->most.source;

    spot->most_cycles += same ? cycles : -cycles;
    if (spot->most_cycles < 0) {
        spot->most = frame;
        spot->most_cycles = -spot->most_cycles;
    }
}

static void weigh_part(Tree *tree, const Part *part)
{
    Survey *survey = tree->survey;
    const double cycles = figures_cycles(&part->figures);
    const Own *own = &part->context.own;

    part->context.node->cycles += cycles;
    if (!own->frame.function)
        return;
    Spot *own_line = spot_at(survey, RUN_OWN, own->frame.function, own->frame.source);
    figures_add_share(&own_line->figures, &part->figures, whole);
    own_line->inclusive += own->callee ? cycles : 0;
    spot_offer(own_line, (Frame){own->callee ? own->callee : no_text, no_text}, cycles);
    spot_offer(spot_at(survey, RUN_LINES, part->site->scope->function, part->site->source),
               own->frame, cycles);
}

static void show_part(Tree *tree, const Part *part)
{
    const StackNode *called = part->context.node;

    (void)tree;
    figures_add_share(&called->spot->figures, &part->figures, whole);
    for (size_t i = 0; i < part->site->scope->ncallers; i++)
        called = called->parent;
    if (called->spot != called->parent->spot)
        called->spot->calls += part->calls;
}

/* A function that is on a stack twice counts there once. */
static void add_inclusive(Tree *tree)
{
    for (size_t i = tree->children.count; i--;) {
        const StackNode *node = tree->children.entries[i].value, *outer = node->parent;

        node->parent->cycles += node->cycles;
        while (outer && outer->function != node->function)
            outer = outer->parent;
        if (!outer && node->cycles > 0)
            spot_at(tree->survey, RUN_FUNCTIONS, node->function, no_text)->inclusive +=
                node->cycles;
    }
}

/* The names are joined by semicolons, so one within a name becomes a colon. */
static void choose_stacks(Tree *tree)
{
    Survey *survey = tree->survey;
    SCOPED(buf_free) Buf name = {0};

    for (size_t i = 0; i < tree->children.count; i++) {
        StackNode *node = tree->children.entries[i].value;
        const Spot *outer = node->spot = node->parent->spot;

        if (outer && !(node->cycles > tree->root.cycles * LEAST_SHARE))
            continue;
        buf_clear(&name);
        if (outer)
            buf_printf(&name, "%s;", outer->frame.function);
        for (const char *c = node->function; *c; c++)
            buf_putc(&name, (char)(*c == ';' ? ':' : *c));
        node->spot =
            spot_at(survey, RUN_STACKS, arena_strdup(&survey->arena, buf_text(&name)), no_text);
    }
}

void survey_stacks(Survey *survey)
{
    OWNED Context *contexts = xcalloc(survey->playback->tree.contexts.count + 1, sizeof *contexts);
    OWNED VisitTally *sums = xcalloc(survey->playback->image.nblocks, sizeof *sums);
    Tree tree = {.survey = survey, .contexts = contexts, .sums = sums};

    name_contexts(&tree);
    sum_visits(&tree);
    for_each_part(&tree, weigh_part);
    add_inclusive(&tree);
    choose_stacks(&tree);
    for_each_part(&tree, show_part);
    map_free(&tree.children);
}
