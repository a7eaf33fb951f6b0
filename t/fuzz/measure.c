/* Machine code, through all that measure works out before it runs anything. */
#include "cmd/measure/prepare/plan.h"

static size_t read_steps(Describer *describer, const uint8_t *data, size_t size, Step steps[])
{
    size_t count = 0;

    for (size_t at = 0; at < size && count < STEP_LIMIT; at += describer->reader.decoded.size) {
        const Code code = {.bytes = data + at, .size = size - at};

        if (!describer->reader.decoder->decode(describer->reader.state, &code,
                                               &describer->reader.decoded))
            continue;
        steps[count] =
            (Step){.text = "", .address = at, .size = (uint8_t)describer->reader.decoded.size};
        memcpy(steps[count].bytes, code.bytes, steps[count].size);
        count += !describe(describer, at % 8 ? "" : "X s_a s_b s_a s_b s_c s_d", "addend=8",
                           &steps[count]);
    }
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Step steps[STEP_LIMIT];
    static Describer describer;
    static Buf why;
    Registers registers;

    if (!describer.reader.isa)
        describer_open(&describer);
    Path path = {.steps = steps, .count = read_steps(&describer, data, size, steps)};
    buf_clear(&why);
    if (path.count == 0 || !path_follow(&path, &why))
        return 0;
    Plan plan = {.path = &path};
    values_find(&plan);
    if (roles_find(&plan, 0) && start_solve(&plan, 16))
        start_registers(&plan, &registers);
    plan_discard(&plan);
    return 0;
}
