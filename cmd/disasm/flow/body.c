#include "body.h"

enum { CALLEE_STEP_LIMIT = 100, COLD_STEP_LIMIT = 1 << 14, LONGEST_INSTRUCTION = 15 };

typedef struct {
    const Span *span; /* NULL if the place is unknown */
    uint64_t address;
} Location;

/* Many calls lead to one function, so the listing keeps these answers. */
typedef struct {
    bool is_name_read, is_code_read;
    bool is_fatal;   /* its name says that it never returns */
    bool is_endless; /* its code has no way out */
    bool is_opaque;  /* body_of_callee() gives no steps for it */
} Callee;

/* Lines that did not assemble have the address of the next instruction. A branch leads to the
 * first of them that follows a label, or else past them all. */
static uint32_t find_step(const Step *steps, uint32_t low, uint32_t end, uint64_t address)
{
    low += (uint32_t)COUNT_BELOW(steps + low, end - low, address, address);
    while (low < end && steps[low].size == 0 && !steps[low].is_labelled)
        low++;
    return low < end && steps[low].address == address ? low : NONE;
}

uint32_t body_find(const Body *body, const Listing *listing, size_t section, uint64_t address)
{
    const uint32_t bounds[] = {0, body->hot, body->count};
    uint32_t found = NONE;

    for (size_t i = 0; i < 2 && found == NONE && bounds[i] < body->count; i++)
        if (section == 0 || section == span_of(listing, &body->steps[bounds[i]])->section)
            found = find_step(body->steps, bounds[i], bounds[i + 1], address);
    return found;
}

Body body_of_steps(Arena *arena, Step *steps, size_t count)
{
    const Body body = {arena, steps, .count = (uint32_t)count, .hot = (uint32_t)count,
                       .targets = arena_alloc(arena, count, sizeof *body.targets)};

    for (size_t i = 0; i < count; i++)
        body.targets[i] = is_branch(&steps[i]) && steps[i].has_target
                              ? find_step(steps, 0, body.count, steps[i].target)
                              : NONE;
    return body;
}

static Location locate(const Listing *listing, const Span *near, size_t section, uint64_t address)
{
    const Image *image = &listing->image;

    if (section == near->section && span_holds(near, address))
        return (Location){near, address};
    return (Location){image->span ? image->span(image->file, section, address) : NULL, address};
}

static Location destination(const Listing *listing, const Step *step)
{
    const Span *span = span_of(listing, step);
    const Fixup *fixup = step->leaves ? step_fixup(listing, step) : NULL;

    if (step->has_target)
        return locate(listing, span, span->section, step->target);
    if (fixup && fixup->section != 0)
        return locate(listing, span, fixup->section, step->target);
    return (Location){0};
}

/* Assembly and listings have all their functions among the listing's steps. */
static const Step *listed_step(const Listing *listing, Location at)
{
    const uint32_t i = at.span == &listing->span
                           ? find_step(listing->steps, 0, (uint32_t)listing->count, at.address)
                           : NONE;

    return i != NONE && listing->steps[i].origin.function ? &listing->steps[i] : NULL;
}

static bool function_at(const Listing *listing, Location at, Function *function)
{
    const Image *image = &listing->image;

    return at.span && image->function &&
           image->function(image->file, at.span, at.address, function) &&
           span_holds(at.span, function->start) && span_holds(at.span, function->end - 1);
}

/* The function that holds a place. It has no steps if it would have more than `limit`. */
static Body read_function(Arena *arena, Listing *listing, Location at, size_t limit)
{
    const Step *first = listed_step(listing, at), *end = first;
    OWNED Step *decoded = NULL;
    size_t count = 0;
    Function function;

    if (first) {
        while (first > listing->steps && first[-1].origin.function == end->origin.function &&
               (size_t)(end - first) <= limit)
            first--;
        while (end < listing->steps + listing->count &&
               end->origin.function == first->origin.function && (size_t)(end - first) <= limit)
            end++;
        count = (size_t)(end - first);
    } else if (function_at(listing, at, &function) &&
               function.end - function.start <= limit * LONGEST_INSTRUCTION) {
        for (uint64_t next = function.start; next < function.end && count <= limit;
             next += decoded[count - 1].size)
            PUSH(decoded, count, listing_read_in(listing, at.span, next, function.end));
        first = decoded;
    }
    if (count == 0 || count > limit)
        return (Body){0};
    return body_of_steps(arena, arena_copy(arena, first, count * sizeof *first), count);
}

/* RISC-V's call is AUIPC and JALR until the linker shortens it, with one relocation. */
static Location far_destination(const Listing *listing, const Step *before)
{
    enum { OPCODE_MASK = 0x7f, AUIPC = 0x17 };
    const Fixup *fixup = before && before->decodes && listing->target == &target_riscv64
                             ? step_fixup(listing, before)
                             : NULL;

    if (!fixup || fixup->section == 0 ||
        (*span_at(span_of(listing, before), before->address) & OPCODE_MASK) != AUIPC)
        return (Location){0};
    return locate(listing, span_of(listing, before), fixup->section,
                  fixup->value + (uint64_t)fixup->addend);
}

/* NULL in assembly and listings, whose pieces may have the same addresses. */
static Callee *callee_at(Listing *listing, Location at)
{
    if (!at.span || !listing->image.function)
        return NULL;

    const uint64_t place[] = {at.span->section, at.address};

    return map_object(&listing->callees, VALUE_KEY(place), sizeof(Callee));
}

Body body_of_callee(Arena *arena, Listing *listing, const Step *before, const Step *call)
{
    const Location entry = call->has_target || call->leaves ? destination(listing, call)
                                                            : far_destination(listing, before);
    Callee *callee = callee_at(listing, entry);

    if (callee && callee->is_opaque)
        return (Body){0};

    const Body body = read_function(arena, listing, entry, CALLEE_STEP_LIMIT);

    if (body.count > 0 && body.steps[0].address == entry.address)
        return body;
    if (callee)
        callee->is_opaque = true;
    return (Body){0};
}

/* NULL if it has none. */
static const char *name_at(const Listing *listing, Location at)
{
    const Step *listed = listed_step(listing, at);
    Function function;

    return listed                                ? listed->origin.function
           : function_at(listing, at, &function) ? function.name
                                                 : NULL;
}

/* In a stripped file a cold part is known by how it is entered: on a condition. */
static bool leads_to_cold_part(const Listing *listing, const Step *step, Location at)
{
    const char *name = name_at(listing, at);

    return name ? strstr(name, ".cold") != NULL : step->flow == FLOW_BRANCH;
}

/* Adopts it only if it leads back. */
static void add_cold_part(Body *body, const Listing *listing, const Body *cold)
{
    bool leads_back = false;

    body->count += cold->count;
    body->steps = memcpy(arena_alloc(body->arena, body->count, sizeof(Step)), body->steps,
                         body->hot * sizeof(Step));
    body->targets = memcpy(arena_alloc(body->arena, body->count, sizeof(uint32_t)), body->targets,
                           body->hot * sizeof(uint32_t));
    memcpy(body->steps + body->hot, cold->steps, cold->count * sizeof *cold->steps);
    for (uint32_t i = body->count; i-- > 0 && (leads_back || i >= body->hot);) {
        const Location to =
            is_branch(&body->steps[i]) ? destination(listing, &body->steps[i]) : (Location){0};

        body->targets[i] = to.span ? body_find(body, listing, to.span->section, to.address) : NONE;
        leads_back |= body->targets[i] > 0 && body->targets[i] < body->hot;
    }
    if (leads_back)
        body->is_completed = true;
    else
        body->count = body->hot;
}

static void find_cold_part(Body *body, Listing *listing)
{
    for (uint32_t i = 0; i < body->hot; i++) {
        const Step *step = &body->steps[i];

        if (!is_branch(step) || body->targets[i] != NONE)
            continue;

        const Location to = destination(listing, step);
        const uint64_t start = body->steps[0].address, last = body->steps[body->hot - 1].address;

        if (!to.span || !leads_to_cold_part(listing, step, to))
            continue;

        const Body cold = read_function(body->arena, listing, to, COLD_STEP_LIMIT);

        if (cold.count == 0)
            continue;
        /* A range of addresses may be cut out of the function that it branches to. */
        if (to.span != span_of(listing, step) || cold.steps[0].address > last ||
            cold.steps[cold.count - 1].address < start)
            add_cold_part(body, listing, &cold);
        return;
    }
}

/* A way out is a return, a jump to another function, or what cannot be followed. */
static bool has_way_out(Listing *listing, const Span *span, Function function)
{
    Step step = {0};

    for (uint64_t at = function.start; at < function.end; at += step.size) {
        step = listing_read_in(listing, span, at, function.end);
        if (!step.decodes || step.flow == FLOW_RETURN ||
            (is_branch(&step) &&
             !(step.has_target && step.target >= function.start && step.target < function.end)))
            return true;
    }
    /* Handwritten code may run on into the next function. */
    return runs_on(&step) && step.flow != FLOW_CALL;
}

/* The callee's code is read only if the call `may_end` what comes before it. */
static bool call_returns(Listing *listing, const Step *call, bool may_end)
{
    const Location to = destination(listing, call);
    Callee *callee = callee_at(listing, to);
    Function function;

    if (!callee) {
        const char *name = call->missing ? call->missing : name_at(listing, to);

        return !name || !never_returns(name);
    }
    if (!callee->is_name_read)
        callee->is_fatal =
            function_at(listing, to, &function) && function.name && never_returns(function.name);
    if (may_end && !callee->is_code_read && !callee->is_fatal)
        callee->is_endless = function_at(listing, to, &function) && function.start == to.address &&
                             !has_way_out(listing, to.span, function);
    callee->is_name_read = true;
    callee->is_code_read |= may_end;
    return !callee->is_fatal && !(may_end && callee->is_endless);
}

void body_complete(Body *body, Listing *listing)
{
    find_cold_part(body, listing);

    bool *is_target = arena_alloc(body->arena, body->count + 1, sizeof *is_target);

    for (uint32_t i = 0; i < body->count; i++)
        if (body->targets[i] != NONE)
            is_target[body->targets[i]] = true;
    for (uint32_t i = 0; i < body->count; i++) {
        Step *step = &body->steps[i];

        if (step->flow != FLOW_CALL)
            continue;

        /* Only if a branch or padding can explain the next step is the callee worth reading. */
        const bool may_end = is_target[i + 1] || (i + 1 < body->count && step[1].flow == FLOW_NOP);

        if (!call_returns(listing, step, may_end)) {
            step->flow = FLOW_TRAP;
            body->is_completed = true;
        }
    }
}
