/* Each opcode votes for the value that fits its measurements. The class takes the value that
 * needs the fewest rows, and the opcodes that it does not suit are split off. */
#include "propose.h"

#include "lib/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_SHOWN = 40 }; /* in words; many classes are named after all of their opcodes */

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

static const char *why_nothing_fits(Field field, const Samples *samples)
{
    static const char *const reasons[FIELD_COUNT] = {"no whole number of cycles fits",
                                                     "no whole number of micro-ops fits",
                                                     "no whole cycles on the resources fit"};
    /* As with an eliminated move or an idiom: a link of a chain takes a cycle at least. */
    if (field == FIELD_LATENCY && samples->values[MODE_LATENCY].mean < 0.75)
        return "the snippet has no chain, so it times a throughput";
    return reasons[field];
}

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
            samples->no_fix[ballot->fit.field] = why_nothing_fits(ballot->fit.field, samples);
        if (!unchanged && !near)
            return;
        choice = add_option(ballot, &costs);
    }
    RESERVE(ballot->votes, ballot->votes_capacity, ballot->nvotes + 1);
    ballot->votes[ballot->nvotes++] = (Vote){samples, choice};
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
        list_add_cycles(&ballot->text, ballot->fit.entry->model, costs->cycles);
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

static const char *describe_change(Ballot *ballot, const Opcode *opcode, const Costs *new)
{
    const Costs *old = &ballot->options[0];
    const char *from = spell_difference(ballot, old, new), *to = spell_difference(ballot, new, old);
    const char *name = opcode ? opcode->name : ballot->fit.entry->class->name;

    buf_printf(&ballot->text, "%s %.*s%s: %s %s -> %s", opcode ? "opcode" : "class", NAME_SHOWN,
               name, strlen(name) > NAME_SHOWN ? "..." : "", field_names[ballot->fit.field], from,
               to);
    return keep_text(ballot);
}

/* Adds a row for one vote's opcode, or for the class if `vote` is NULL. Returns it in words. */
static const char *add_change(Ballot *ballot, const Vote *vote, size_t option)
{
    Proposal *proposal = ballot->proposal;
    Change change = {.entry = ballot->fit.entry,
                     .opcode = vote ? vote->samples->opcode : NULL,
                     .narrowed = vote ? vote->samples->variant : ballot->fit.entry->name_is_shared,
                     .field = ballot->fit.field};

    change.value = spell(ballot, &ballot->options[option]);
    change.old = spell(ballot, &ballot->options[0]);
    cite(ballot, vote ? vote : ballot->votes, vote ? 1 : ballot->nvotes, option, &change);
    RESERVE(proposal->changes, proposal->capacity, proposal->count + 1);
    proposal->changes[proposal->count++] = change;
    return describe_change(ballot, change.opcode, &ballot->options[option]);
}

static void settle(Ballot *ballot)
{
    const Field field = ballot->fit.field;
    Samples *first = ballot->fit.first;

    ballot->noptions = ballot->nvotes = 0;
    add_option(ballot, &ballot->fit.entry->costs);
    for (Samples *samples = first; samples; samples = samples->next)
        if (samples_have(samples, field_mode(field)) || field_has_counts(field, samples))
            cast_vote(ballot, samples);
    if (ballot->noptions == 1)
        return;

    /* An opcode that a patch has split off already is out of reach of its class's rows. */
    const size_t winner = ballot->fit.entry->class->split_off ? 0 : elect(ballot);
    const char *class_fix = winner ? add_change(ballot, NULL, winner) : NULL;
    for (Samples *samples = first; samples; samples = samples->next)
        field_copy(field, &samples->patched, &ballot->options[winner]);
    for (const Vote *vote = ballot->votes; vote != ballot->votes + ballot->nvotes; vote++) {
        const bool content = is_content(ballot, vote, winner);
        const char *fix = content ? class_fix : add_change(ballot, vote, vote->choice);
        if (!content)
            field_copy(field, &vote->samples->patched, &ballot->options[vote->choice]);
        if (vote->choice)
            vote->samples->fix[field] = fix;
    }
}

void propose_patch(Evidence *evidence, Proposal *proposal)
{
    Ballot ballot = {.evidence = evidence, .proposal = proposal};

    for (size_t i = 0; i < evidence->nclasses; i++) {
        Samples *first = evidence->classes[i];
        for (Field field = 0; first && field < FIELD_COUNT; field++) {
            ballot.fit = (FieldFit){first->entry, first, field, evidence->tolerance};
            settle(&ballot);
        }
    }
    free(ballot.options);
    free(ballot.votes);
    buf_free(&ballot.text);
}

void proposal_free(Proposal *proposal)
{
    free(proposal->changes);
}

const char *explain_fix(const Evidence *evidence, const Point *point, Buf *fix)
{
    const Samples *samples = evidence_find(evidence, point);
    const char *reason = point_objection(point, evidence->tolerance);
    const size_t start = fix->length;

    if (reason || samples->unusable[point->mode])
        return reason ? reason : samples->unusable[point->mode];
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (field_mode(field) != point->mode && !(field == FIELD_RESOURCES && point->counters))
            continue;
        if (samples->fix[field] && fix->length > start)
            buf_puts(fix, "; ");
        if (samples->fix[field])
            buf_puts(fix, samples->fix[field]);
        else if (samples->no_fix[field])
            reason = samples->no_fix[field];
    }
    return fix->length > start ? NULL : reason ? reason : "the difference is within the noise";
}
