/* Checks disasm's loops and paths on seeded random control flow. usage: loops nests|graphs COUNT
 *
 * nests: loops and conditions as compilers lay them out must give exactly the innermost loops.
 * graphs: with branches to anywhere, loops must be whole and their paths all there are. */
#include "random.h"

#include "cmd/disasm/flow/paths.h"

#include <stdlib.h>

enum { STEP_LIMIT = 4096, DEPTH_LIMIT = 4, GRAPH_LIMIT = 24 };

typedef struct {
    uint64_t seed;
    Step steps[STEP_LIMIT];
    size_t count;
    size_t firsts[STEP_LIMIT], ends[STEP_LIMIT], nloops; /* the innermost ones */
} Program;

/* Each is one byte long, and has a share, so that likelihood needs no decoder. */
static size_t add(Program *program, Flow flow, size_t target)
{
    program->steps[program->count] = (Step){.address = program->count,
                                            .size = 1,
                                            .flow = flow,
                                            .has_target = flow != FLOW_NEXT,
                                            .target = target,
                                            .share = 1 + random_unit(&program->seed)};
    return program->count++;
}

static void add_body(Program *program, int depth);

/* Tested at the bottom, at the top, or at the bottom after a jump there; perhaps with an early
 * `continue`. */
static void add_loop(Program *program, int depth)
{
    const size_t shape = random_below(&program->seed, 3), before = program->nloops;
    const size_t entry = shape == 2 ? add(program, FLOW_JUMP, 0) : 0;
    const size_t first = add(program, shape == 1 ? FLOW_BRANCH : FLOW_NEXT, 0);
    const bool continues = shape == 0 && random_below(&program->seed, 3) == 0;

    if (continues)
        add(program, FLOW_BRANCH, first);
    add_body(program, continues ? DEPTH_LIMIT : depth + 1);

    const size_t last = add(program, shape == 1 ? FLOW_JUMP : FLOW_BRANCH, first);

    if (shape == 1)
        program->steps[first].target = last + 1;
    if (shape == 2)
        program->steps[entry].target = last;
    if (program->nloops == before) {
        program->firsts[program->nloops] = first;
        program->ends[program->nloops++] = last + 1;
    }
}

static void add_body(Program *program, int depth)
{
    for (size_t n = random_below(&program->seed, 4); n > 0 && depth < DEPTH_LIMIT; n--) {
        if (random_below(&program->seed, 2)) {
            add_loop(program, depth);
        } else {
            const size_t branch = add(program, FLOW_BRANCH, 0);

            add_body(program, depth + 1);
            program->steps[branch].target = program->count;
        }
        add(program, FLOW_NEXT, 0);
    }
    add(program, FLOW_NEXT, 0);
}

static void add_graph(Program *program)
{
    static const Flow flows[] = {FLOW_NEXT, FLOW_BRANCH, FLOW_BRANCH, FLOW_BRANCH, FLOW_JUMP};
    const size_t count = 2 + random_below(&program->seed, GRAPH_LIMIT - 2);

    while (program->count < count) {
        const size_t ahead = program->count + 1 + random_below(&program->seed, 4);
        const size_t anywhere = random_below(&program->seed, count);

        add(program, flows[random_below(&program->seed, COUNT(flows))],
            random_below(&program->seed, 3) ? ahead : anywhere);
    }
}

/* Each check returns what is wrong, or NULL, and adds what it saw to *seen. */
static const char *check_nests(Program *program, const Cfg *cfg, const Loops *loops, size_t *seen)
{
    size_t count, inner = 0;
    LoopName *names = loops_name(cfg, loops, program->steps, &count);
    bool wrong = false;

    for (; inner < count && !names[inner].is_outer; inner++)
        for (size_t i = 0; i < program->count; i++)
            wrong |= (loops->of[cfg->block_of[i]].loop == names[inner].header) !=
                     (i >= program->firsts[inner] && i < program->ends[inner]);
    *seen += inner;
    return wrong || inner != program->nloops ? "other loops than were laid out" : NULL;
}

/* The blocks among `allowed`, a bit each, that one or more edges lead to from a block. */
static uint32_t reach(const Cfg *cfg, uint32_t from, uint32_t allowed)
{
    uint32_t reached = 0;

    for (uint32_t round = 0; round < cfg->nblocks; round++)
        for (const Edge *edge = cfg->edges; edge < cfg->edges + cfg->nedges; edge++)
            if ((reached | 1U << from) >> edge->from & 1)
                reached |= 1U << edge->to & allowed;
    return reached;
}

/* A loop is all that can reach its header and be reached from it, without passing the headers of
 * the loops around it. */
static const char *check_whole(const Cfg *cfg, const Loops *loops, uint32_t b)
{
    uint32_t allowed = UINT32_MAX;

    if (loops->of[b].loop == NONE)
        return reach(cfg, b, allowed) >> b & 1 ? "a cycle that is in no loop" : NULL;
    if (loops->of[b].loop != b)
        return NULL;
    for (uint32_t outer = loops->of[b].parent; outer != NONE; outer = loops->of[outer].parent)
        allowed &= ~(1U << outer);
    for (uint32_t other = 0; other < cfg->nblocks; other++)
        if (loop_holds(loops, b, other) !=
            (reach(cfg, b, allowed) >> other & reach(cfg, other, allowed) >> b & 1))
            return "a loop that is not whole";
    return NULL;
}

static uint64_t count_ways(const Cfg *cfg, const Loops *loops, uint32_t header, uint32_t from)
{
    uint64_t count = 0;

    for (uint32_t e = cfg->blocks[from].out; e != NONE; e = cfg->edges[e].next_out)
        if (loops->of[cfg->edges[e].to].loop == header)
            count +=
                cfg->edges[e].to == header ? 1 : count_ways(cfg, loops, header, cfg->edges[e].to);
    return count;
}

static const char *check_paths(Paths *paths, uint32_t header, size_t *seen)
{
    const Edge *edges = paths->cfg->edges;

    paths_find(paths, header, true, 1);
    if (paths->count != 1)
        return "a loop without a way round";
    paths_find(paths, header, false, PATH_LIMIT);
    if (paths->total != count_ways(paths->cfg, paths->loops, header, header) ||
        paths->count != (paths->total < PATH_LIMIT ? paths->total : PATH_LIMIT))
        return "a wrong number of paths";
    for (const Path *path = paths->paths; path < paths->paths + paths->count; path++) {
        for (size_t i = 0; i < path->count; i++)
            if (edges[path->edges[i]].to != edges[path->edges[(i + 1) % path->count]].from)
                return "a path that is no cycle";
        for (const Path *earlier = paths->paths; earlier < path; earlier++)
            if (earlier->cost > path->cost + 1e-9 ||
                (earlier->count == path->count &&
                 memcmp(earlier->edges, path->edges, path->count * sizeof *path->edges) == 0))
                return "paths that repeat, or are out of order";
    }
    *seen += paths->count;
    return NULL;
}

static const char *check_graph(const Cfg *cfg, const Loops *loops, size_t *seen)
{
    Listing listing = {.has_shares = true};
    Paths paths = {.listing = &listing, .cfg = cfg, .loops = loops};
    const char *fault = NULL;

    for (uint32_t b = 0; b < cfg->nblocks && !fault; b++)
        if (!(fault = check_whole(cfg, loops, b)) && loops->of[b].loop == b)
            fault = check_paths(&paths, b, seen);
    paths_free(&paths);
    return fault;
}

int main(int argc, char *argv[])
{
    static Program program;
    const bool nests = argc > 1 && strcmp(argv[1], "nests") == 0;
    const uint64_t count = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    size_t seen = 0;

    for (uint64_t seed = 0; seed < count; seed++) {
        program.seed = seed;
        program.count = program.nloops = 0;
        if (nests)
            add_body(&program, 0);
        else
            add_graph(&program);

        SCOPED(arena_free) Arena arena = {0};
        Body body = body_of_steps(&arena, program.steps, program.count);
        Cfg cfg = cfg_build(&body);
        Loops loops = loops_find(&cfg);
        const char *fault =
            nests ? check_nests(&program, &cfg, &loops, &seen) : check_graph(&cfg, &loops, &seen);

        if (fault) {
            printf("seed %d: %s\n", (int)seed, fault);
            return 1;
        }
    }
    printf("%zu %s\n", seen, nests ? "loops" : "paths");
    return 0;
}
