#include "ballot.h"

#include "lib/text.h"

#include <math.h>
#include <stdlib.h>

/* Another thread on the core slows a throughput snippet by any factor up to about this. */
static const double DISTURBANCE = 2.2;
/* As fractions of a value: how near to it a lone timing must be, how near most of several, and
 * how far off the smear of disturbed ones is looked for. */
static const double EXACT = 0.005, PILE = 0.02, SMEAR = 0.2;
/* Any long time is near some value, so a lone one must also be within this. */
static const double EXACT_CYCLES = 0.03;

typedef struct {
    Samples *samples;
    size_t choice; /* among the ballot's options */
} Vote;

/* For one field of one class. Option 0 is what the model has. */
typedef struct {
    Evidence *evidence;
    Proposal *proposal;
    FieldFit fit;
    Costs *options;
    size_t noptions, options_capacity;
    Vote *votes;
    size_t nvotes, votes_capacity;
    Buf text;
} Ballot;

static size_t add_option(Ballot *ballot, const Costs *costs)
{
    for (size_t i = 0; i < ballot->noptions; i++)
        if (costs_equal(ballot->fit.field, &ballot->options[i], costs))
            return i;
    RESERVE(ballot->options, ballot->options_capacity, ballot->noptions + 1);
    ballot->options[ballot->noptions] = *costs;
    return ballot->noptions++;
}

static const char *const nothing_fits[FIELD_COUNT] = {"no whole number of cycles fits",
                                                      "no whole number of micro-ops fits",
                                                      "no whole cycles on the resources fit"};

static void cast_vote(Ballot *ballot, Samples *samples)
{
    size_t choice = 0;

    while (choice < ballot->noptions &&
           !costs_explain(&ballot->fit, &ballot->options[choice], samples))
        choice++;
    if (choice == ballot->noptions) {
        const Costs costs = costs_fit(&ballot->fit, samples);
        const bool unchanged = costs_equal(ballot->fit.field, &costs, &ballot->options[0]);
        const bool near = costs_come_near(&ballot->fit, &costs, samples);
        if (unchanged || !near)
            samples->no_fix[ballot->fit.field] = nothing_fits[ballot->fit.field];
        if (!unchanged && !near)
            return;
        choice = add_option(ballot, &costs);
    }
    ballot->votes[ballot->nvotes++] = (Vote){samples, choice};
}

static const Sample *sample_of(const Ballot *ballot, const Vote *vote)
{
    const Samples *samples = vote->samples;
    const Mode mode = field_mode(ballot->fit.field);

    return samples_have(samples, mode) ? &samples->values[mode] : &samples->ports[0];
}

static bool is_exact(double measured, double value, double precision)
{
    return fabs(measured - value) <= precision * value;
}

/* Disturbed timings are smeared, and in a large class a few hit any value by chance. True ones pile
 * up on it: of 0.5 0.5 0.58 0.63 0.67 0.67 0.72 0.75, only 0.5 is a value. */
static bool piles_up(const Ballot *ballot, size_t option)
{
    const double value = costs_value(&ballot->fit, &ballot->options[option]);
    size_t on = 0, near = 0;

    for (size_t i = 0; i < ballot->evidence->count; i++) {
        const Sample *sample = &ballot->evidence->opcodes[i].values[MODE_THROUGHPUT];
        on += is_exact(sample->mean, value, PILE) ? sample->count : 0;
        near += is_exact(sample->mean, value, SMEAR) ? sample->count : 0;
    }
    return on > 1 && 2 * on > near;
}

static size_t count_support(const Ballot *ballot, size_t option)
{
    size_t points = 0;

    for (const Vote *vote = ballot->votes; vote != ballot->votes + ballot->nvotes; vote++)
        points += vote->choice == option ? sample_of(ballot, vote)->count : 0;
    return points;
}

/* Why a vote for a change does not count, or NULL. */
static const char *lack_of_support(const Ballot *ballot, const Vote *vote)
{
    const Sample *own = sample_of(ballot, vote);
    const double value = costs_value(&ballot->fit, &ballot->options[vote->choice]);
    const double present = costs_value(&ballot->fit, &ballot->options[0]);
    const bool lone = count_support(ballot, vote->choice) == 1;

    if (own->repeated || sample_repeats(own))
        return NULL;
    if (lone && ballot->nvotes > 1)
        return "a lone point, which the other opcodes of its class do not bear out";
    if (lone && ballot->fit.field == FIELD_LATENCY && fabs(own->mean - value) > sample_slack(own))
        return "a lone point, which noise could have slowed";
    /* Noise only adds time, and latencies hardly feel it. */
    if (ballot->fit.field != FIELD_RESOURCES || field_has_counts(FIELD_RESOURCES, vote->samples) ||
        own->mean < present)
        return NULL;
    if (lone)
        return is_exact(own->mean, value, fmin(EXACT, EXACT_CYCLES / value))
                   ? NULL
                   : "a lone point, which noise could have slowed";
    return own->mean > DISTURBANCE * present || piles_up(ballot, vote->choice)
               ? NULL
               : "the class's slow points scatter, as noise does";
}

static void drop_unsupported(Ballot *ballot)
{
    const Field field = ballot->fit.field;
    size_t kept = 0;

    for (Vote *vote = ballot->votes; vote != ballot->votes + ballot->nvotes; vote++)
        if (vote->choice)
            vote->samples->no_fix[field] = lack_of_support(ballot, vote);
    for (const Vote *vote = ballot->votes; vote != ballot->votes + ballot->nvotes; vote++)
        if (!vote->choice || !vote->samples->no_fix[field])
            ballot->votes[kept++] = *vote;
    ballot->nvotes = kept;
}

static bool is_content(const Ballot *ballot, const Vote *vote, size_t option)
{
    return vote->choice == option ||
           costs_explain(&ballot->fit, &ballot->options[option], vote->samples);
}

/* Two values can both be within the tolerance of most opcodes. A few noisy ones must not then
 * drag the class to the value that suits the others less. */
static bool improves_class(const Ballot *ballot, size_t option)
{
    double gain = 0;

    for (const Vote *vote = ballot->votes; vote != ballot->votes + ballot->nvotes; vote++)
        if (is_content(ballot, vote, option))
            gain += costs_misfit(&ballot->fit, &ballot->options[0], vote->samples) -
                    costs_misfit(&ballot->fit, &ballot->options[option], vote->samples);
    return gain > 0;
}

/* On a tie the class stays as it is, unless all of its opcodes agree. */
static size_t elect(const Ballot *ballot)
{
    size_t winner = 0, fewest = SIZE_MAX;

    for (size_t option = 0; option < ballot->noptions; option++) {
        size_t rows = option > 0;
        for (size_t i = 0; i < ballot->nvotes && rows <= fewest; i++)
            rows += !is_content(ballot, &ballot->votes[i], option);
        const bool shorter = rows < fewest || (rows == 1 && fewest == 1 && !winner);
        if (shorter && (!option || improves_class(ballot, option))) {
            winner = option;
            fewest = rows;
        }
    }
    return winner;
}

static const char *keep_text(Ballot *ballot)
{
    const char *text = arena_strdup(&ballot->evidence->arena, buf_text(&ballot->text));

    buf_clear(&ballot->text);
    return text;
}

static const char *spell(Ballot *ballot, const Costs *costs)
{
    char number[NUMBER_SIZE];

    if (ballot->fit.field == FIELD_RESOURCES)
        list_add_cycles(&ballot->text, ballot->evidence->entry->model, costs->cycles);
    else
        buf_puts(&ballot->text,
                 format_real(number, ballot->fit.field == FIELD_UOPS ? costs->uops : costs->latency,
                             DECIMALS));
    return keep_text(ballot);
}

/* Sums up the evidence of those votes that are content with the option. */
static void cite(const Ballot *ballot, const Vote votes[], size_t nvotes, size_t option,
                 Change *change)
{
    double sum = 0, min = INFINITY, max = 0;
    size_t nvalues = 0;

    for (const Vote *vote = votes; vote != votes + nvotes; vote++) {
        const Samples *samples = vote->samples;
        const Sample *sample = &samples->values[field_mode(ballot->fit.field)];
        if (!is_content(ballot, vote, option))
            continue;
        if (samples_have(samples, field_mode(ballot->fit.field))) {
            nvalues += sample->count;
            sum += sample->mean * (double)sample->count;
            min = fmin(min, sample->min);
            max = fmax(max, sample->max);
        }
        if (!field_has_counts(ballot->fit.field, samples))
            continue;
        change->points += samples->ports[0].count;
        for (size_t i = 0; i < samples->counters->count; i++)
            change->spread = fmax(change->spread, samples->ports[i].max - samples->ports[i].min);
    }
    change->points += nvalues;
    change->measured = nvalues ? sum / (double)nvalues : NAN;
    change->spread = fmax(change->spread, max - min);
}

/* Only the resources that differ. */
static const char *spell_difference(Ballot *ballot, const Costs *costs, const Costs *other)
{
    Costs rest = *costs;

    for (size_t i = 0; i < RESOURCE_LIMIT; i++)
        if (rest.cycles[i] == other->cycles[i])
            rest.cycles[i] = 0;
    const char *text = spell(ballot, &rest);
    return *text ? text : "none";
}

/* Adds a row for one vote's opcode, or for the class if `vote` is NULL. Returns it in words. */
static const char *add_change(Ballot *ballot, const Vote *vote, size_t option)
{
    const ClassEntry *entry = ballot->evidence->entry;
    const Costs *old = &ballot->options[0], *new = &ballot->options[option];
    const char *from = spell_difference(ballot, old, new), *to = spell_difference(ballot, new, old);
    Change change = {.entry = entry,
                     .opcode = vote ? vote->samples->opcode : NULL,
                     .narrowed = vote ? vote->samples->variant : entry->name_is_shared,
                     .field = field_names[ballot->fit.field],
                     .value = spell(ballot, new),
                     .old = spell(ballot, old)};

    cite(ballot, vote ? vote : ballot->votes, vote ? 1 : ballot->nvotes, option, &change);
    buf_printf(&ballot->text, "%s %s -> %s", change.field, from, to);
    return proposal_add(ballot->proposal, change, keep_text(ballot));
}

static void declare(Ballot *ballot, size_t winner)
{
    const Field field = ballot->fit.field;
    const char *class_fix = winner ? add_change(ballot, NULL, winner) : NULL;

    for (size_t i = 0; i < ballot->evidence->count; i++)
        field_copy(field, &ballot->evidence->opcodes[i].patched, &ballot->options[winner]);
    for (const Vote *vote = ballot->votes; vote != ballot->votes + ballot->nvotes; vote++) {
        const bool content = is_content(ballot, vote, winner);
        const char *fix = content ? class_fix : add_change(ballot, vote, vote->choice);
        if (!content)
            field_copy(field, &vote->samples->patched, &ballot->options[vote->choice]);
        if (vote->choice)
            vote->samples->fix[field] = fix;
    }
}

void settle_field(Evidence *evidence, Field field, Proposal *proposal)
{
    Ballot ballot = {.evidence = evidence, .proposal = proposal, .fit = {evidence, field}};

    RESERVE(ballot.votes, ballot.votes_capacity, evidence->count);
    add_option(&ballot, &evidence->entry->costs);
    for (size_t i = 0; i < evidence->count; i++) {
        Samples *samples = &evidence->opcodes[i];
        if (samples_have(samples, field_mode(field)) || field_has_counts(field, samples))
            cast_vote(&ballot, samples);
    }
    drop_unsupported(&ballot);
    /* An opcode that a patch has split off already is out of reach of its class's rows. */
    declare(&ballot, evidence->entry->class->split_off ? 0 : elect(&ballot));
    free(ballot.options);
    free(ballot.votes);
    buf_free(&ballot.text);
}
