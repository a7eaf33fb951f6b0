/* Lays out random nests of loops and conditions as compilers do, and expects disasm's loop
 * finder to give exactly the innermost loops. usage: loops COUNT */
#include "random.h"

#include "cmd/disasm/flow/loops.h"

#include <stdlib.h>

enum { STEP_LIMIT = 4096, DEPTH_LIMIT = 4 };

typedef struct {
    uint64_t seed;
    Step steps[STEP_LIMIT];
    size_t count;
    size_t firsts[STEP_LIMIT], ends[STEP_LIMIT], nloops; /* the innermost ones */
    size_t found;
    bool wrong;
} Program;

static size_t add(Program *program, Flow flow, size_t target)
{
    program->steps[program->count] = (Step){
        .address = program->count, .flow = flow, .has_target = flow != FLOW_NEXT, .target = target};
    return program->count++;
}

static void add_body(Program *program, int depth);

/* Tested at the bottom, at the top, or at the bottom after a jump there. */
static void add_loop(Program *program, int depth)
{
    const size_t shape = random_below(&program->seed, 3), before = program->nloops;
    const size_t entry = shape == 2 ? add(program, FLOW_JUMP, 0) : 0;
    const size_t first = add(program, shape == 1 ? FLOW_BRANCH : FLOW_NEXT, 0);

    add_body(program, depth + 1);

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

static void check_loop(void *context, const size_t *members, size_t count)
{
    Program *program = context;
    const size_t n = program->found++;

    program->wrong |= n >= program->nloops || count != program->ends[n] - program->firsts[n];
    for (size_t i = 0; i < count && !program->wrong; i++)
        program->wrong = members[i] != program->firsts[n] + i;
}

int main(int argc, char *argv[])
{
    static Program program;
    const uint64_t count = argc > 1 ? strtoull(argv[1], NULL, 10) : 1;
    size_t loops = 0;

    for (uint64_t seed = 0; seed < count; seed++) {
        program.seed = seed;
        program.count = program.nloops = program.found = 0;
        add_body(&program, 0);
        loops_find(program.steps, program.count, check_loop, &program);
        if (program.wrong || program.found != program.nloops) {
            printf("seed %d: found other loops than the %zu laid out\n", (int)seed, program.nloops);
            return 1;
        }
        loops += program.nloops;
    }
    printf("%zu loops\n", loops);
    return 0;
}
