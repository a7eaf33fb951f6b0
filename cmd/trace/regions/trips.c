/*
 * A header is the target of a backward branch. Steps go on a stack, and when a header comes round
 * in the same call of its function, what lies above its last visit is a trip and comes off. So
 * inner loops are taken out first, and what is left of the outer trip is still a path:
 *
 *     O a I x I x I x b O      gives the trips  I x  twice, and  O a I x b.
 *
 * A burst that starts in the inner loop would make  I x b O a  a trip of I. So a cycle counts for
 * a header only if it holds none that outranks it.
 *
 * An inner loop that is always short does not run as it would by itself: the core overlaps it with
 * its neighbours. A first cut finds those, and the second leaves them in the outer trips.
 */
#include "regions.h"

#include "lib/order.h"

#include <assert.h>
#include <stdlib.h>

#define NONE UINT32_MAX

enum { SHORT_RUN_TRIPS = 16, SHORT_RUN_STEPS = 256, RECURSION_LIMIT = 16 };

/* By instruction. A run is the trips from entering a loop to leaving it. */
typedef struct {
    bool is_header;
    uint64_t end;                                /* the last address that branches back to it */
    uint32_t top;                                /* its last place on the stack, or NONE */
    uint32_t in_trip;                            /* the last burst that had it in a trip, from 1 */
    size_t trip_steps;                           /* the length of that trip */
    size_t runs[SHORT_RUN_TRIPS + 1], long_runs; /* within outer trips, by their trips */
} Header;

typedef struct {
    uint32_t instruction, frame;
    uint32_t below; /* the same instruction's place before, or NONE */
    uint32_t trips;
    size_t first_step, last_step; /* of its run */
} Visit;

typedef struct {
    const Recording *recording;
    Header *headers;
    Visit *stack;
    uint32_t depth, burst;
    uint32_t *frames, *path;
    Map known; /* paths, in the order of the result's */
    HotRegions hot;
} Cutter;

static void find_headers(Cutter *cutter, const Burst *burst)
{
    const Recording *recording = cutter->recording;

    for (size_t i = burst->first + 1; i < burst->end; i++) {
        const Instruction *from = executed_at(recording, i - 1), *to = executed_at(recording, i);
        Header *header = &cutter->headers[recording->executed[i].instruction];

        if ((from->flow != FLOW_BRANCH && from->flow != FLOW_JUMP) || to->address > from->address)
            continue;
        header->is_header = true;
        /* A case of a switch spans nothing, wherever it lies. */
        if (!from->is_indirect && from->address > header->end)
            header->end = from->address;
    }
}

static bool encloses(const Cutter *cutter, uint32_t a, uint32_t b)
{
    const Instruction *all = cutter->recording->instructions;

    return all[a].address < all[b].address && cutter->headers[b].end > 0 &&
           cutter->headers[a].end > cutter->headers[b].end;
}

/* Of two headers of one loop, the one that more trips pass is the better. */
static bool outranks(const Cutter *cutter, uint32_t a, uint32_t b)
{
    const Instruction *all = cutter->recording->instructions;

    if (encloses(cutter, a, b) || encloses(cutter, b, a))
        return encloses(cutter, a, b);
    if (all[a].steps > 1.1 * all[b].steps || all[b].steps > 1.1 * all[a].steps)
        return all[a].steps > all[b].steps;
    return all[a].address < all[b].address;
}

/* The place on the stack where the trip began that this visit ends, or NONE. */
static uint32_t trip_start(const Cutter *cutter, const Visit *visit)
{
    const Visit *stack = cutter->stack;
    uint32_t at = cutter->headers[visit->instruction].top;

    for (int i = 0; at != NONE && stack[at].frame != visit->frame; i++)
        at = i < RECURSION_LIMIT ? stack[at].below : NONE;
    for (uint32_t i = at + 1; at != NONE && i < cutter->depth; i++)
        if (stack[i].frame == visit->frame && cutter->headers[stack[i].instruction].is_header &&
            outranks(cutter, stack[i].instruction, visit->instruction))
            return NONE;
    return at;
}

static void pop(Cutter *cutter, bool ends_run)
{
    const Visit *visit = &cutter->stack[--cutter->depth];
    Header *header = &cutter->headers[visit->instruction];

    assert(header->top == cutter->depth);
    header->top = visit->below;
    if (visit->trips > SHORT_RUN_TRIPS || visit->last_step - visit->first_step > SHORT_RUN_STEPS)
        header->long_runs++;
    else if (ends_run)
        header->runs[visit->trips]++;
}

static void take_trip(Cutter *cutter, uint32_t start)
{
    HotRegions *hot = &cutter->hot;
    const size_t length = cutter->depth - start;

    for (size_t i = 0; i < length; i++) {
        cutter->path[i] = cutter->stack[start + i].instruction;
        cutter->headers[cutter->path[i]].in_trip = cutter->burst;
        cutter->headers[cutter->path[i]].trip_steps = length;
    }
    while (cutter->depth > start)
        pop(cutter, cutter->depth - 1 > start);

    const MapEntry *entry = map_add(&cutter->known, cutter->path, length * sizeof *cutter->path);

    if (cutter->known.count > hot->count)
        regions_add(hot, cutter->path, length);
    hot->regions[entry - cutter->known.entries].trips++;
}

static void push(Cutter *cutter, Visit visit)
{
    Header *header = &cutter->headers[visit.instruction];
    const uint32_t start = header->is_header ? trip_start(cutter, &visit) : NONE;

    if (start != NONE) {
        visit.trips = cutter->stack[start].trips + 1;
        visit.first_step = cutter->stack[start].first_step;
        take_trip(cutter, start);
    }
    visit.below = header->top;
    header->top = cutter->depth;
    cutter->stack[cutter->depth++] = visit;
}

static void cut_burst(Cutter *cutter, const Burst *burst)
{
    const Recording *recording = cutter->recording;
    uint32_t frame = 0, nframes = 0, calls = 0;

    cutter->burst++;
    for (size_t i = burst->first; i < burst->end; i++) {
        const Flow flow = executed_at(recording, i)->flow;

        push(cutter,
             (Visit){recording->executed[i].instruction, frame, .first_step = i, .last_step = i});
        if (flow == FLOW_CALL)
            cutter->frames[calls++] = frame;
        if (flow == FLOW_CALL || flow == FLOW_RETURN)
            frame = flow == FLOW_RETURN && calls > 0 ? cutter->frames[--calls] : ++nframes;
    }

    /* If little is left over, it is only the parts of trips at the burst's ends. */
    const size_t length = burst->end - burst->first;
    const bool has_strays = 4 * (size_t)cutter->depth >= length;

    while (cutter->depth > 0) {
        const uint32_t instruction = cutter->stack[cutter->depth - 1].instruction;
        const Header *header = &cutter->headers[instruction];
        /* A burst that was cut off before it could show a trip does not say that there is none. */
        const bool is_cut_off = length <= SHORT_RUN_STEPS && length <= 2 * header->trip_steps;

        cutter->hot.strays[instruction] +=
            has_strays && !is_cut_off && header->in_trip != cutter->burst;
        pop(cutter, false);
    }
}

static void cut_bursts(Cutter *cutter)
{
    const Recording *recording = cutter->recording;

    regions_free(&cutter->hot);
    cutter->hot.strays =
        arena_alloc(&cutter->hot.arena, recording->ninstructions, sizeof(uint32_t));
    for (size_t i = 0; i < recording->nbursts; i++)
        cut_burst(cutter, &recording->bursts[i]);
    map_free(&cutter->known);
}

/* Its runs are short, and nearly all of one length or of hardly any. Others would give the outer
 * loop a new path each time. */
static bool is_always_short(const Header *header)
{
    size_t runs = 0, trips = 0, usual = 0;

    for (size_t i = 0; i <= SHORT_RUN_TRIPS; i++) {
        runs += header->runs[i];
        trips += i * header->runs[i];
        usual = MAX(usual, header->runs[i]);
    }
    return header->long_runs == 0 && runs > 0 && (4 * usual >= 3 * runs || trips <= runs);
}

HotRegions trips_cut(const Recording *recording)
{
    const size_t room = recording->nexecuted + 1;
    Cutter cutter = {recording, xcalloc(recording->ninstructions + 1, sizeof(Header)),
                     xcalloc(room, sizeof(Visit)), .frames = xcalloc(room, sizeof(uint32_t)),
                     .path = xcalloc(room, sizeof(uint32_t))};

    for (size_t i = 0; i < recording->ninstructions; i++)
        cutter.headers[i].top = NONE;
    for (size_t i = 0; i < recording->nbursts; i++)
        find_headers(&cutter, &recording->bursts[i]);
    cut_bursts(&cutter);

    for (size_t i = 0; i < recording->ninstructions; i++)
        cutter.headers[i].is_header &= !is_always_short(&cutter.headers[i]);
    cut_bursts(&cutter);
    free(cutter.headers);
    free(cutter.stack);
    free(cutter.frames);
    free(cutter.path);
    return cutter.hot;
}
