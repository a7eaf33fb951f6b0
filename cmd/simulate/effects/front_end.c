/* The front end: where a region's micro-ops come from, and the cycles that each stage needs for
 * them. The rules for the loop buffer and the jump erratum are those of Facile (Abel, Sharma and
 * Reineke, IISWC 2023). */
#include "passes.h"

#include <math.h>

enum { SEARCH_LIMIT = 1024 }; /* instructions; in more, good and bad places even out */

/* The buffer holds several copies of a small loop, and a dispatch group ends with the last. */
static double loop_buffer_cycles(const Effects *effects, int64_t slots)
{
    if (slots == 0)
        return 0;
    const int fitting = (int)(effects->params[PARAM_LOOP_BUFFER] / slots);
    const int copies = MIN(fitting, MAX(1, effects->params[PARAM_LOOP_COPIES]));
    return (double)divide_up(slots * copies, effects->machine->dispatch_width) / copies;
}

/* The cycles after an instruction that are lost to finding its target, beyond a plain jump's. A
 * callee that is not followed returns, too. */
static double bubble_after(const Effects *effects, const Plan *plan, size_t i)
{
    const double cycles = MAX(0, trait_of(plan, i, TRAIT_TAKEN_CYCLES) - TICKS) / (double)TICKS;

    if (is_opaque_call(&plan->instructions[i]))
        return 2 * cycles;
    return effects->notes[i].taken
               ? cycles + effects->notes[i].wanders * effects->params[PARAM_TARGET_SWITCH]
               : 0;
}

static double taken_cycles(const Effects *effects, const Plan *plan, Span span)
{
    double cycles = 0;

    for (size_t i = span.first; i < span.end; i++) {
        const int ticks = trait_of(plan, i, TRAIT_TAKEN_CYCLES);
        const int times = is_opaque_call(&plan->instructions[i]) ? 2 : effects->notes[i].taken;

        cycles += times * (ticks ? MIN(ticks, TICKS) / (double)TICKS
                                 : 1.0 / effects->params[PARAM_TAKEN_BRANCHES]);
    }
    return cycles;
}

/* An indirect branch that always goes to one place is as quick as a direct one. One with several
 * targets waits for the slower predictor that tells them apart by the history of branches. */
static void find_wanderers(Effects *effects, const Plan *plan)
{
    /* By a branch's address: what first came after it, or the plan if that varies. */
    SCOPED(map_free) Map targets = {0};

    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i + 1 < plan->ninstructions; i++) {
            const Instruction *branch = &plan->instructions[i];
            if (!effects->notes[i].taken || branch->has_target ||
                branch->insn.opcode->flags & OPCODE_RETURN)
                continue;
            MapEntry *entry = map_add(&targets, VALUE_KEY(branch->address));
            const Instruction *first = entry->value ? entry->value : branch + 1;

            effects->notes[i].wanders = entry->value == plan || first->address != branch[1].address;
            entry->value = effects->notes[i].wanders ? (void *)plan : (void *)first;
        }
    }
}

/* Whether a jump, with what is fused to it, crosses or ends on a boundary. */
static bool has_jump_on_boundary(const Effects *effects, const Plan *plan, Span span, int shift)
{
    const unsigned boundary = (unsigned)effects->params[PARAM_JUMP_BOUNDARY];

    for (size_t i = span.first; boundary && i < span.end; i++) {
        const Instruction *jump = &plan->instructions[i];
        const uint64_t start =
            jump[i && !effects->notes[i].decoded ? -1 : 0].address + (unsigned)shift;

        if (jump->insn.opcode->flags & (OPCODE_BRANCH | OPCODE_CALL | OPCODE_RETURN) &&
            start / boundary != (jump->address + (unsigned)(shift + jump->size)) / boundary)
            return true;
    }
    return false;
}

/* The turns of a pipe that a line's micro-ops take. A line that needs a second cycle loses one in
 * between, unless it is short enough to be read ahead, which the first of a run cannot be. */
static int64_t line_reads(const int params[], int64_t uops, bool first)
{
    const int pipes = MAX(1, params[PARAM_UOP_CACHE_PIPES]);
    const int64_t reads = divide_up(uops, params[PARAM_UOP_CACHE_WIDTH]);

    if (reads <= pipes || !params[PARAM_UOP_CACHE_BURST])
        return reads;
    if (!first && uops <= params[PARAM_UOP_CACHE_BURST])
        return pipes;
    return pipes * (2 * divide_up(reads, pipes) - 1);
}

/* In a cycle, a pipe delivers micro-ops from one line of code, that in which their instructions
 * end. Only a run that needs a single pipe leaves the others to the next. */
static double uop_cache_cycles(const Effects *effects, const Plan *plan, Span run, int shift)
{
    const int *params = effects->params;
    const int line = params[PARAM_UOP_CACHE_LINE], pipes = MAX(1, params[PARAM_UOP_CACHE_PIPES]);
    int left = line ? line - (int)((plan->instructions[run.first].address + (unsigned)shift) %
                                   (unsigned)line)
                    : 0;
    int64_t reads = 0, stalls = 0, uops = 0;

    for (size_t i = run.first; i < run.end; i++) {
        const int decoded = effects->notes[i].decoded;

        for (left -= plan->instructions[i].size; line && left < 0; left += line) {
            reads += uops ? line_reads(params, uops, !reads) : 1;
            uops = !decoded; /* a pair does not fuse across lines */
        }
        uops += decoded;
        stalls += decoded > COMPLEX_UOPS ? params[PARAM_MICROCODE_SWITCH] : 0;
    }
    reads += line_reads(params, uops, !reads);
    return (double)stalls + (reads == 1 ? 1.0 / pipes : (double)divide_up(reads, pipes));
}

/* The branch predictor may go on following a loop that comes from the buffer, a line in a cycle. */
static uint64_t count_lines(const Effects *effects, const Plan *plan, Span span, int shift)
{
    const unsigned line = (unsigned)effects->params[PARAM_LOOP_BUFFER_LINE];
    uint64_t count = 0;

    for (Span run = {span.first, span.first}; line && run.end < span.end; run.first = run.end) {
        uint64_t end = (plan->instructions[run.first].address + (unsigned)shift) % line;

        run.end = end_of_run(effects, run.first, span.end);
        for (size_t i = run.first; i < run.end; i++)
            end += (unsigned)plan->instructions[i].size;
        count += (end + line - 1) / line;
    }
    return count;
}

/* The cycles of the stage that depends on the place of the code. */
static double supply_cycles(const Effects *effects, const Plan *plan, Span span, int shift)
{
    double cycles = 0;

    if (effects->supply == BOUND_PREDECODE)
        return predecode_cycles(effects, plan, span, shift);
    if (effects->supply == BOUND_LOOP_BUFFER && !has_jump_on_boundary(effects, plan, span, shift))
        return fmax(loop_buffer_cycles(effects, slots_of(plan, (Span){0, plan->nops})),
                    (double)count_lines(effects, plan, span, shift));
    for (Span run = {span.first, span.first}; run.end < span.end; run.first = run.end) {
        run.end = end_of_run(effects, run.first, span.end);
        if (has_jump_on_boundary(effects, plan, run, shift) ||
            !effects->params[PARAM_UOP_CACHE_WIDTH])
            cycles += fmax(predecode_cycles(effects, plan, run, shift),
                           decode_cycles(effects, plan, run));
        else
            cycles += uop_cache_cycles(effects, plan, run, shift);
    }
    return cycles;
}

/* A path may pass an instruction many times, and the cache holds it once. */
static bool fits_uop_cache(const Effects *effects, const Plan *plan, int64_t decoded)
{
    const int size = effects->params[PARAM_UOP_CACHE];
    SCOPED(map_free) Map seen = {0};
    int64_t held = 0;

    for (size_t i = 0; decoded > size && held <= size && i < plan->ninstructions; i++)
        if (map_is_new(&seen, VALUE_KEY(plan->instructions[i].address)))
            held += effects->notes[i].decoded;
    return held <= size;
}

/* Unrolled code runs once, so it finds nothing in the loop buffer or the micro-op cache. The buffer
 * takes no microcode and no call. */
static Bound find_supply(const Effects *effects, const Plan *plan)
{
    const int64_t slots = slots_of(plan, (Span){0, plan->nops});
    bool buffered =
        effects->run_as == RUN_LOOP && slots && slots <= effects->params[PARAM_LOOP_BUFFER];
    int64_t decoded = 0;

    if (effects->run_as == RUN_UNROLLED)
        return BOUND_PREDECODE;
    for (size_t i = 0; i < plan->ninstructions; i++) {
        decoded += effects->notes[i].decoded;
        buffered &=
            effects->notes[i].decoded <= COMPLEX_UOPS && !plan->instructions[i].resolved.call;
    }
    if (buffered)
        return BOUND_LOOP_BUFFER;
    if (effects->params[PARAM_UOP_CACHE_WIDTH] && fits_uop_cache(effects, plan, decoded))
        return BOUND_UOP_CACHE;
    return BOUND_PREDECODE;
}

/* The number of bytes after which places repeat; 1 if they are all alike. */
static int count_places(const Effects *effects, const Plan *plan)
{
    const int *params = effects->params;

    if (effects->run_as == RUN_UNROLLED || plan->ninstructions > SEARCH_LIMIT ||
        !plan->instructions->size)
        return 1;
    if (effects->supply == BOUND_PREDECODE)
        return MAX(1, params[PARAM_FETCH_BYTES]);
    return MAX(MAX(1, params[PARAM_JUMP_BOUNDARY]), effects->supply == BOUND_UOP_CACHE
                                                        ? params[PARAM_UOP_CACHE_LINE]
                                                        : params[PARAM_LOOP_BUFFER_LINE]);
}

void place_code(Effects *effects, const Plan *plan)
{
    Placement *placement = &effects->placement;
    double best_open = INFINITY;

    *placement = (Placement){.known = true};
    if (!effects->params[PARAM_DECODE_WIDTH])
        return;
    effects->supply = find_supply(effects, plan);
    if (effects->params[PARAM_TARGET_SWITCH])
        find_wanderers(effects, plan);
    const int places = count_places(effects, plan), step = MAX(1, plan->instructions->alignment);

    placement->known = step >= places;
    for (int shift = 0; places > 1 && shift < places; shift++) {
        const double cycles = supply_cycles(effects, plan, (Span){0, plan->ninstructions}, shift);

        if (!shift || cycles < placement->best)
            placement->best = cycles, placement->best_shift = shift;
        if (cycles > placement->worst)
            placement->worst = cycles, placement->worst_shift = shift;
        if (shift % step == 0 && cycles < best_open)
            best_open = cycles, effects->placement.shift = shift;
    }
}

/* A stage has the cycles of the best place. What this place costs beyond them is `alignment`. */
double add_front_end_stages(const Effects *effects, const Plan *plan, Span span, Stages *stages)
{
    const Placement *placement = &effects->placement;
    const bool decodes = effects->supply == BOUND_PREDECODE;
    double bubbles = 0;

    if (!effects->params[PARAM_DECODE_WIDTH])
        return 0;
    if (effects->params[PARAM_TAKEN_BRANCHES] && effects->run_as != RUN_UNROLLED) {
        for (size_t i = span.first; i < span.end; i++)
            bubbles += bubble_after(effects, plan, i);
        stages_add(stages, BOUND_TAKEN_BRANCH, taken_cycles(effects, plan, span) + bubbles);
    }
    if (decodes && !plan->instructions->size)
        return 0;
    const double here = supply_cycles(effects, plan, span, placement->shift);
    const double best = placement->shift == placement->best_shift
                            ? here
                            : fmin(here, supply_cycles(effects, plan, span, placement->best_shift));

    stages_add(stages, effects->supply, best + bubbles);
    if (decodes)
        stages_add(stages, BOUND_DECODE, decode_cycles(effects, plan, span));
    if (here > best)
        stages_add(stages, BOUND_ALIGNMENT, here + bubbles);
    stages->waits = bubbles;
    return decodes ? 0 : here;
}
