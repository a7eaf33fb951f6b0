/* What measure makes of a loop, without timing it. Usage: measure-loops ADDRESS HEX
 * The loop must add 1 to the 32 bits at COUNTER in every trip. For each length this prints whether
 * the loop made as many trips as measure thinks, and whether its bytes and its place were kept. The
 * place is the same for every length. */
#include "cmd/measure/prepare/plan.h"
#include "lib/isa/decode/hex.h"

#include <stdlib.h>

enum { COUNTER = 0x200000, RUNS = 3 };

static size_t read_steps(Describer *describer, const Buf *bytes, uint64_t address, Step steps[])
{
    size_t count = 0;

    for (size_t at = 0; at < bytes->length && count < STEP_LIMIT; at += steps[count++].size) {
        const Code code = {.bytes = (const uint8_t *)bytes->data + at, .size = bytes->length - at};

        describer->reader.decoder->decode(describer->reader.state, &code,
                                          &describer->reader.decoded);
        steps[count] = (Step){
            .text = "", .address = address + at, .size = (uint8_t)describer->reader.decoded.size};
        memcpy(steps[count].bytes, code.bytes, steps[count].size);
        const char *cause = describe(describer, "", "", &steps[count]);
        if (cause)
            die("an instruction %s", cause);
    }
    return count;
}

static void run(void *trial)
{
    trial_repeat(trial, RUNS);
}

int main(int argc, char *argv[])
{
    static Step steps[STEP_LIMIT];
    static Plan plan;
    uint32_t *const counter = memory_at(COUNTER);
    Describer describer;
    Buf bytes = {0}, why = {0};

    if (argc != 3 || hex_decode(&bytes, argv[2]))
        die("usage: measure-loops address hex");
    const uint64_t address = strtoull(argv[1], NULL, 0);

    describer_open(&describer);
    Path path = {.steps = steps, .count = read_steps(&describer, &bytes, address, steps)};
    if (!plan_prepare(&plan, &path, &why))
        die("%s", buf_text(&why));
    for (Trial *trial = plan.trials; trial < plan.trials + plan.ntrials; trial++) {
        const uint8_t *place = trial->code + 2 * (size_t)PAGE + address % PAGE;
        const bool same_bytes = memcmp(place, bytes.data, bytes.length) == 0;

        *counter = 0;
        const Fault fault = sandbox_run(&(Job){.work = run, .context = trial});
        if (fault.cause)
            die("the loop %s", fault.cause);
        printf("%zu %s %s\n", trial->iterations,
               *counter == RUNS * trial->iterations ? "counted" : "miscounted",
               trial->code != plan.trials[0].code ? "moved"
               : same_bytes                       ? "kept"
                                                  : "changed");
    }
    if (!plan_holds(&plan, &why))
        die("%s", buf_text(&why));
    plan_discard(&plan);
    describer_close(&describer);
    buf_free(&bytes);
    buf_free(&why);
    return finish(STATUS_DONE);
}
