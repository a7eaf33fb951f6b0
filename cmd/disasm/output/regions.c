/* Cuts a function into the regions that the flags ask for: itself, its loops, or their paths. */
#include "rows.h"

#include "cmd/disasm/flow/paths.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    Rows *rows;
    Listing *listing;
    const char *function;
    Body body;
    Cfg cfg;
    Loops loops;
    Paths paths;
    Trip trip;
} LoopWriter;

static size_t samples_before(const Selection *selection, uint64_t address)
{
    return COUNT_BELOW(selection->samples, selection->nsamples, address, address);
}

static void apply_profile(const Selection *selection, Step *steps, size_t count)
{
    for (Step *step = steps; selection->has_profile && step < steps + count; step++) {
        const size_t end = samples_before(selection, step->address + step->size);

        step->share = 0;
        for (size_t i = samples_before(selection, step->address); i < end; i++)
            step->share += selection->samples[i].share;
    }
}

bool rows_want(const Rows *rows, uint64_t start, uint64_t end)
{
    const Selection *selection = &rows->selection;

    for (size_t i = 0; i < selection->naddresses; i++)
        if (selection->addresses[i].address >= start && selection->addresses[i].address < end)
            return true;
    return selection->naddresses == 0 &&
           (!selection->has_profile ||
            samples_before(selection, start) < samples_before(selection, end));
}

static bool block_holds(const Cfg *cfg, uint32_t b, uint64_t address)
{
    const Step *last = cfg_last_step(cfg, b);

    return address >= cfg->body->steps[cfg->blocks[b].first].address &&
           address < last->address + last->size;
}

/* Returns a block of the loop that -a points into, or NONE. */
static uint32_t find_addresses(const LoopWriter *writer, uint32_t header)
{
    const Selection *selection = &writer->rows->selection;
    const Loops *loops = &writer->loops;
    uint32_t found = NONE;

    for (size_t i = 0; i < selection->naddresses; i++) {
        for (uint32_t m = loops->starts[header]; m < loops->starts[header + 1]; m++) {
            if (block_holds(&writer->cfg, loops->members[m], selection->addresses[i].address)) {
                selection->addresses[i].is_found = true;
                found = loops->members[m];
            }
        }
    }
    return found;
}

/* Without the samples of the loops that it holds. */
static double loop_share(const LoopWriter *writer, uint32_t header)
{
    const Loops *loops = &writer->loops;
    double sum = 0;

    for (uint32_t m = loops->starts[header]; m < loops->starts[header + 1]; m++) {
        const Block *block = &writer->cfg.blocks[loops->members[m]];

        sum += share_of(writer->body.steps + block->first, block->end - block->first);
    }
    return sum;
}

/* Paths divide a loop's samples by their probability and their length. */
static double path_size(const LoopWriter *writer, const Path *path)
{
    const Cfg *cfg = &writer->cfg;
    double steps = 0;

    for (size_t i = 0; i < path->count; i++) {
        const Block *block = &cfg->blocks[cfg->edges[path->edges[i]].from];

        steps += block->end - block->first;
    }
    return steps * exp(writer->paths.paths[0].cost - path->cost);
}

static bool path_holds(const Cfg *cfg, const Path *path, uint32_t block)
{
    for (size_t i = 0; i < path->count; i++)
        if (cfg->edges[path->edges[i]].from == block)
            return true;
    return false;
}

/* Returns how many: all the paths, or the likeliest and then the likeliest through `block`. */
static size_t choose_paths(const LoopWriter *writer, uint32_t block, size_t chosen[PATH_LIMIT])
{
    const bool all = writer->rows->selection.all_paths;
    size_t count = 0;

    for (size_t i = 0; i < writer->paths.count; i++) {
        const bool holds = !all && path_holds(&writer->cfg, &writer->paths.paths[i], block);

        if (all || i == 0 || holds)
            chosen[count++] = i;
        if (holds)
            break;
    }
    return count;
}

static void put_path(LoopWriter *writer, const char *loop, size_t number, double share)
{
    const Trip *trip = &writer->trip;
    const uint64_t total = writer->paths.total;
    SCOPED(buf_free) Buf name = {0}, assumes = {0};

    trip_follow(&writer->trip, writer->listing, &writer->cfg, &writer->paths.paths[number]);
    buf_printf(&assumes, "%s%s%s", total > 1 || trip->guesses_in_callee ? " path" : "",
               trip->omits_callee ? " call" : "",
               writer->loops.of[writer->paths.header].holds_loops ? " inner-loop" : "");

    const Heading heading = {.name = number > 0 ? buf_format(&name, "%s:path%zu", loop, number + 1)
                                                : loop,
                             .assumes = buf_text(&assumes) + (assumes.length > 0),
                             .has_share = writer->listing->has_shares,
                             .share = share,
                             .is_path = true,
                             .loop = loop,
                             .paths = total,
                             .weight = total == 1};

    rows_put_region(writer->rows, writer->listing, &heading, trip->steps, trip->count);
}

static void put_loop(LoopWriter *writer, LoopName name)
{
    const Selection *selection = &writer->rows->selection;
    const uint32_t asked = find_addresses(writer, name.header);
    const double share = loop_share(writer, name.header);
    const size_t limit = selection->all_paths || asked != NONE ? PATH_LIMIT : 1;
    size_t chosen[PATH_LIMIT];
    double size = 0;
    SCOPED(buf_free) Buf text = {0};
    const char *loop =
        rows_unique_name(writer->rows, buf_format(&text, "%s:%s%u", writer->function,
                                                  name.is_outer ? "outer" : "loop", name.number));

    if (selection->naddresses > 0 ? asked == NONE : selection->has_profile && share == 0)
        return;
    paths_find(&writer->paths, name.header, false, limit);
    if (writer->paths.count == 0 && (!name.is_outer || asked != NONE || share > 0))
        paths_find(&writer->paths, name.header, true, limit);

    const size_t count = choose_paths(writer, asked, chosen);

    for (size_t i = 0; i < count; i++)
        size += path_size(writer, &writer->paths.paths[chosen[i]]);
    for (size_t i = 0; i < count; i++)
        put_path(writer, loop, chosen[i],
                 share * path_size(writer, &writer->paths.paths[chosen[i]]) / size);
}

/* Most functions have no loop, which this tells without a graph. */
static bool may_loop(const Step *steps, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_indirect_jump(&steps[i]) ||
            (is_branch(&steps[i]) && steps[i].has_target && steps[i].target <= steps[i].address &&
             steps[i].target >= steps[0].address))
            return true;
    return false;
}

static void put_loops(Rows *rows, Listing *listing, const char *function, Step *steps, size_t count)
{
    SCOPED(arena_free) Arena arena = {0};
    Step *copy = arena_copy(&arena, steps, count * sizeof *steps);
    LoopWriter writer = {rows, listing, function, .body = body_of_steps(&arena, copy, count)};
    size_t nnames;

    body_complete(&writer.body, listing);
    jump_tables_read(&writer.body, listing);
    apply_profile(&rows->selection, writer.body.steps, writer.body.count);
    writer.cfg = cfg_build(&writer.body);
    writer.loops = loops_find(&writer.cfg);
    writer.paths = (Paths){.listing = listing, .cfg = &writer.cfg, .loops = &writer.loops};

    const LoopName *names = loops_name(&writer.cfg, &writer.loops, steps, &nnames);

    for (size_t i = 0; i < nnames; i++)
        put_loop(&writer, names[i]);
    free(writer.trip.steps);
    paths_free(&writer.paths);
}

void rows_put_code(Rows *rows, Listing *listing, const char *name, size_t first, size_t end,
                   bool loops)
{
    if (first == end)
        return;

    Step *steps = listing->steps + first;
    const size_t count = end - first;

    listing->has_shares |= rows->selection.has_profile;
    if (loops && may_loop(steps, count))
        put_loops(rows, listing, name, steps, count);
    if (loops)
        return;
    apply_profile(&rows->selection, steps, count);
    rows_put_region(rows, listing,
                    &(Heading){.name = rows_unique_name(rows, name),
                               .has_share = listing->has_shares,
                               .share = share_of(steps, count)},
                    steps, count);
}

void rows_found_nothing(Rows *rows, bool loops)
{
    if (!loops) {
        fail_at((Place){rows->file, 0}, "no instructions");
        return;
    }
    if (rows->selection.naddresses == 0)
        warn_at((Place){rows->file, 0}, "no loops%s",
                rows->selection.has_profile ? " with samples" : "");
    rows_put_header(rows);
}
