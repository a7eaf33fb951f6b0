/* The timed loops, and how far simulate is off on them. Every third random loop is held out. */
#include "structure.h"

#include "lib/isa/decode/hex.h"
#include "lib/isa/loop_walk.h"
#include "lib/scratch.h"

#include <stdlib.h>

enum { HELD_OUT_EVERY = 3, LONGEST_INSTRUCTION = 15 };

/* No choice is to be made for the sake of a few loops that nothing explains. */
static const double WORST_MISFIT = 0.7;
/* A loop that probes one part says more of it than do random ones, which all parts slow a little.
 */
static const double PROBE_WEIGHT = 3;

static void write_loop(TsvOut *out, InsnReader *reader, const TimedProbe *probe, size_t number)
{
    const Decoded *decoded = &reader->decoded;
    SCOPED(buf_free) Buf bytes = {0};

    if (hex_decode(&bytes, probe->snippet))
        die("the snippet of a probe is not hex: %s", probe->snippet);
    LoopWalk walk = {reader, .rest = {(const uint8_t *)bytes.data, bytes.length,
                                      .address = LOOP_PAGE + (uint64_t)probe->offset}};
    for (int64_t index = 0; loop_walk_next(&walk); index++) {
        const char *taken = walk.taken ? "1" : decoded->has_target ? "0" : "";
        char hex[2 * LONGEST_INSTRUCTION + 1];

        hex_encode(hex, walk.current.bytes, walk.current.size);
        tsv_put_int(out, (int64_t)number);
        tsv_put_int(out, index);
        tsv_put_int(out, (int64_t)walk.current.address);
        tsv_put_real(out, decoded->has_target ? (double)decoded->target : NAN, 0);
        tsv_put_int(out, LOOP_PAGE);
        tsv_put_row(out,
                    (const char *[]){buf_text(&decoded->instruction), buf_text(&decoded->prefixes),
                                     hex, taken},
                    4);
    }
    if (walk.rest.size > 0)
        die("a probe is no code for %s: %s", isa_name(reader->isa), probe->snippet);
}

static bool is_random(const TimedProbe *probe)
{
    return !strcmp(probe->name, "random");
}

static bool is_in_set(const TimedProbe *probe, LoopSet set)
{
    if (!is_random(probe))
        return set != LOOPS_HELD_OUT;
    return set == (fmod(probe->amount, HELD_OUT_EVERY) < 1 ? LOOPS_HELD_OUT : LOOPS_FITTED);
}

void loops_open(Loops *loops, const ProbeList *probes, LoopSet set, const char *arch)
{
    SCOPED(insn_reader_close) InsnReader reader;

    *loops = (Loops){xcalloc(probes->count, sizeof *loops->probes), {.stream = open_nameless()}};
    TsvOut out = tsv_writer(loops->trial.stream);
    fputs("region\tindex\taddress\ttarget\talignment\tinstruction\tprefixes\tbytes\ttaken\n",
          loops->trial.stream);
    insn_reader_open(&reader, arch);
    for (const TimedProbe *probe = probes->items; probe && probe < probes->items + probes->count;
         probe++) {
        if (is_in_set(probe, set)) {
            write_loop(&out, &reader, probe, loops->trial.count);
            loops->probes[loops->trial.count++] = probe;
        }
    }
}

void loops_close(Loops *loops)
{
    trial_close(&loops->trial);
    free(loops->probes);
}

/* A loop that the model cannot run counts as wholly wrong. */
Score loops_score(const Loops *loops, Parent parent, const char *rows)
{
    const size_t count = loops->trial.count;
    OWNED double *cycles = trial_predict(&loops->trial, parent, rows);
    Score score = {0};
    for (size_t i = 0; i < count; i++) {
        const double ratio = cycles[i] / loops->probes[i]->cycles;

        score.error += isnan(ratio) ? 1 : fabs(ratio - 1);
        score.misfit +=
            fmin(fabs(log(ratio)), WORST_MISFIT) * (is_random(loops->probes[i]) ? 1 : PROBE_WEIGHT);
    }
    score.error = count ? score.error / (double)count : NAN;
    return score;
}
