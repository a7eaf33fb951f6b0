#include "loops.h"

#include <math.h>

#define WHOLE_RUN "to know, compare whole runs from trace -a"

enum { DECIMALS = 6 };

typedef struct {
    TsvOut out;
    const Options *options;
    bool has_work;
    size_t counts[VERDICT_COUNT];
    size_t lost;  /* regions that vanished, other than remainders and further paths */
    size_t moved; /* the regions that -x objects to */
} Comparison;

/* A baseline that counts no work is from a disasm that gave neither of these. */
static bool could_be_in_baseline(const Comparison *c, const Region *new)
{
    return c->has_work || (!new->further_path && !new->outer);
}

/* Either region may be NULL. */
static void write_pair(Comparison *c, const Region *old, const Region *new)
{
    static const char *const words[VERDICT_COUNT] = {
        "same", "faster", "slower", "incomparable", "remainder", "appeared", "vanished", "error"};
    const Judgement j = judge(old, new, c->has_work, fmax(c->options->tolerance, 0));
    const Region *either = new ? new : old;
    const double before = old ? old->cycles : NAN, after = new ? new->cycles : NAN;

    tsv_put(&c->out, either->name);
    tsv_put(&c->out, either->cpu);
    tsv_put_real(&c->out, before, DECIMALS);
    tsv_put_real(&c->out, after, DECIMALS);
    /* For the work of an old iteration. */
    tsv_put_real(&c->out, j.before > 0 ? before * (j.after / j.before - 1) : after - before,
                 DECIMALS);
    tsv_put_real(&c->out, j.before > 0 ? 100 * (j.after - j.before) / j.before : NAN, 2);
    tsv_put(&c->out, words[j.verdict]);
    tsv_put(&c->out, old ? old->bound : "");
    tsv_put(&c->out, new ? new->bound : "");
    tsv_put(&c->out, *either->error || !old ? either->error : old->error);
    tsv_put(&c->out, j.unit);
    tsv_put_real(&c->out, j.before, DECIMALS);
    tsv_put_real(&c->out, j.after, DECIMALS);
    tsv_put(&c->out, old && strcmp(old->name, either->name) != 0 ? old->name : "");
    tsv_put(&c->out, j.note);
    tsv_put(&c->out, c->options->old_cpu ? c->options->old_cpu : either->cpu);
    tsv_put(&c->out, c->options->benchmark);
    tsv_end(&c->out);
    c->counts[j.verdict]++;
    c->lost += !new && !old->remainder && !old->further_path;
    c->moved += !new || (j.verdict == APPEARED && could_be_in_baseline(c, new));
    if (j.verdict == ERROR && !isnan(before))
        fail_at(either->at, "region %s can no longer be simulated: %s", either->name,
                either->error);
    if (j.verdict == INCOMPARABLE || j.verdict == REMAINDER)
        warn_at(NOWHERE, "%s on %s: %s; " WHOLE_RUN, either->name, either->cpu, j.note);
    if (j.verdict == FASTER && new != NULL && old && !strcmp(j.unit, "iteration") &&
        new->instructions > 0 && 2 * new->instructions <= old->instructions)
        warn_at(
            NOWHERE,
            "%s on %s: an iteration is faster but much shorter, and may do less work; " WHOLE_RUN,
            new->name, new->cpu);
}

static void write_table(Comparison *c, const Summary *old, const Summary *new)
{
    static const char *const header[] = {
        "region",       "cpu",        "old_cycles", "new_cycles", "delta",    "percent",
        "verdict",      "old_bound",  "new_bound",  "error",      "unit",     "old_per_unit",
        "new_per_unit", "old_region", "note",       "old_cpu",    "benchmark"};

    tsv_put_row(&c->out, header, COUNT(header));
    for (size_t i = 0; i < new->count; i++)
        write_pair(c, new->regions[i].partner, &new->regions[i]);
    for (size_t i = 0; i < old->count; i++)
        if (!old->regions[i].paired)
            write_pair(c, &old->regions[i], NULL);
}

static void warn_of_gaps(const Comparison *c, const Summary *old, const Summary *new)
{
    const size_t *counts = c->counts;

    if (old->has_work != new->has_work)
        warn_at((Place){old->has_work ? new->file : old->file, 0},
                "it has no bytes_per_iteration, so iterations were compared: record it again");
    if (c->lost)
        warn_at(NOWHERE, "%zu of the old regions vanished, and are no longer watched; " WHOLE_RUN,
                c->lost);
    if (counts[ERROR])
        warn_at(NOWHERE, "%zu of the regions could not be compared", counts[ERROR]);
    if (counts[SAME] + counts[FASTER] + counts[SLOWER] + counts[INCOMPARABLE] == 0)
        fail_at(NOWHERE, counts[ERROR] ? "no region has a figure in both summaries"
                                       : "the summaries have no region in common");
}

bool compare_loops(const Options *options, Summary *old, Summary *new)
{
    Comparison c = {
        .out = tsv_writer(stdout), .options = options, .has_work = old->has_work && new->has_work};

    match_regions(old, new);
    write_table(&c, old, new);
    warn_of_gaps(&c, old, new);
    return c.counts[SLOWER] || c.counts[INCOMPARABLE] || (options->strict && c.moved) ||
           (options->keep && c.lost);
}
