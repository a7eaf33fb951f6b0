/* From timed forms to the others. The timed forms that resemble one vote on its figure: each for
 * its own, and for the same correction of the model's as it needed itself. A vote weighs e to the
 * sum of the weights of what the two forms share. Those weights are learned from how well they
 * predict each timed form from the rest, so on a core that splits wide vectors the width comes to
 * count, and on another not. */
#include "fit.h"

enum {
    SAME_CLASS,
    SAME_STEM,
    CLOSE_STEM,
    LIKE_STEM,
    SAME_START, /* of the stem */
    SAME_END,
    SAME_FORM,
    SAME_BITS,
    SAME_ELEMENT,
    SAME_ENCODING,
    SAME_OPERANDS,
    SAME_PRIOR,
    SAME_OTHER_PRIOR, /* of the other quantity */
    SAME_PORTS,
    TWIN,       /* the same stem and width */
    CORRECTION, /* the vote is for a correction, not for a figure */
    NO_CORRECTION,
    MODEL, /* the vote is the model's own */
    FEATURES,
};

static const double FIRST_WEIGHTS[FEATURES] = {
    [SAME_CLASS] = 2,         [SAME_STEM] = 2,       [CLOSE_STEM] = 1.5,    [LIKE_STEM] = 1,
    [SAME_START] = 0.5,       [SAME_END] = 0.5,      [SAME_FORM] = 1,       [SAME_BITS] = 1.5,
    [SAME_ELEMENT] = 0.5,     [SAME_ENCODING] = 0.3, [SAME_OPERANDS] = 0.5, [SAME_PRIOR] = 1.5,
    [SAME_OTHER_PRIOR] = 0.5, [SAME_PORTS] = 1,      [TWIN] = 1.5,          [CORRECTION] = -1,
    [NO_CORRECTION] = 1,      [MODEL] = 7,
};

enum { VOTE_LIMIT = 48, LEARNING_STEPS = 40 };
#define MAJORITY 3.0 /* to one, to outvote a timing */
#define STEP_SIZE 0.4
#define INERTIA 1.0 /* how many timed forms it takes to move a weight by 1 */

typedef struct {
    const Form *voter;
    uint32_t features;
    double value, score;
} Vote;

/* The heaviest votes on one form, the heaviest first. */
typedef struct {
    size_t count;
    Vote votes[VOTE_LIMIT];
} Ballot;

typedef struct {
    Quantity quantity;
    double weights[FEATURES];
    Form **timed;
    size_t ntimed;
} Election;

static double score(const Election *election, uint32_t features)
{
    double sum = 0;

    for (; features; features &= features - 1)
        sum += election->weights[__builtin_ctz(features)];
    return sum;
}

static bool same_operands(const Opcode *a, const Opcode *b)
{
    return a->noperands == b->noperands && a->ndefs == b->ndefs &&
           a->implicit_uses.count == b->implicit_uses.count &&
           a->implicit_defs.count == b->implicit_defs.count &&
           !memcmp(a->operands, b->operands, a->noperands * sizeof *a->operands);
}

static bool same_end(const Name *a, const Name *b)
{
    const size_t length_a = strlen(a->stem), length_b = strlen(b->stem);
    return length_a > 1 && length_b > 1 && !strcmp(a->stem + length_a - 2, b->stem + length_b - 2);
}

/* It tells x87 code, say, from SSE code in the same class. */
static RegId first_implicit_result(const Form *form)
{
    return form->opcode->implicit_defs.count ? form->opcode->implicit_defs.ids[0] : 0;
}

/* 0 if the two are no kin. A class that only holds a place says nothing of its opcodes. */
static uint32_t shared_features(const Form *a, const Form *b, Quantity quantity)
{
    if (!same_access(a, b) || first_implicit_result(a) != first_implicit_result(b))
        return 0;
    const bool same_class = a->class->id == b->class->id && is_informed(a);
    const double likeness = stem_likeness(&a->name, &b->name);
    if (!same_class && likeness < 0.6)
        return 0;
    const bool features[] = {
        [SAME_CLASS] = same_class,
        [SAME_STEM] = likeness == 1,
        [CLOSE_STEM] = likeness >= 0.74,
        [LIKE_STEM] = likeness >= 0.5,
        [SAME_START] = !strncmp(a->name.stem, b->name.stem, 4),
        [SAME_END] = same_end(&a->name, &b->name),
        [SAME_FORM] = !strcmp(a->name.form, b->name.form),
        [SAME_BITS] = a->name.bits == b->name.bits,
        [SAME_ELEMENT] = a->name.element_bits == b->name.element_bits,
        [SAME_ENCODING] = a->name.prefixed == b->name.prefixed,
        [SAME_OPERANDS] = same_operands(a->opcode, b->opcode),
        [SAME_PRIOR] = agree(a->modelled[quantity], b->modelled[quantity]),
        [SAME_OTHER_PRIOR] = agree(a->modelled[!quantity], b->modelled[!quantity]),
        [SAME_PORTS] = ports_equal(&a->prior.ports, &b->prior.ports),
        [TWIN] = likeness == 1 && a->name.bits == b->name.bits,
    };
    uint32_t set = 0;
    for (size_t i = 0; i < COUNT(features); i++)
        set |= (uint32_t)features[i] << i;
    return set;
}

static void cast(const Election *election, Ballot *ballot, const Form *voter, uint32_t features,
                 double value)
{
    const Vote vote = {voter, features, value, score(election, features)};
    size_t at = ballot->count;

    if (at == VOTE_LIMIT && vote.score <= ballot->votes[--at].score)
        return;
    for (; at && ballot->votes[at - 1].score < vote.score; at--)
        ballot->votes[at] = ballot->votes[at - 1];
    ballot->votes[at] = vote;
    ballot->count += ballot->count < VOTE_LIMIT;
}

static void collect(const Election *election, const Form *form, Ballot *ballot)
{
    const Quantity quantity = election->quantity;
    const double prior = form->modelled[quantity];

    ballot->count = 0;
    if (is_informed(form))
        cast(election, ballot, NULL, 1U << MODEL, prior);
    for (size_t i = 0; i < election->ntimed; i++) {
        const Form *voter = election->timed[i];
        const uint32_t features = voter == form ? 0 : shared_features(form, voter, quantity);
        const double timed = voter->timed[quantity], theirs = voter->modelled[quantity];
        if (!features)
            continue;
        cast(election, ballot, voter, features, timed);
        if (features & 1U << SAME_PRIOR || !is_informed(form) || !is_informed(voter))
            continue;
        const double corrected =
            quantity == LATENCY ? prior + timed - theirs : prior * timed / theirs;
        if (agree(timed, theirs))
            cast(election, ballot, NULL, features | 1U << NO_CORRECTION, prior);
        else if (corrected > 0.9 || quantity == THROUGHPUT)
            cast(election, ballot, NULL, features | 1U << CORRECTION, corrected);
    }
}

/* Adds the slope of the logarithm of the share of votes that are right. */
static void add_gradient(const Election *election, const Ballot *ballot, double truth,
                         double gradient[FEATURES])
{
    double weights[VOTE_LIMIT], all = 0, right = 0;

    for (size_t i = 0; i < ballot->count; i++) {
        weights[i] = exp(score(election, ballot->votes[i].features));
        all += weights[i];
        right += agree(ballot->votes[i].value, truth) ? weights[i] : 0;
    }
    /* A form that no vote explains is an outlier, and is not to pull at the weights. */
    const double trust = right / (right + all / 20);
    for (size_t i = 0; i < ballot->count && right > 0; i++) {
        const double pull =
            trust * weights[i] * (agree(ballot->votes[i].value, truth) / right - 1 / all);
        for (uint32_t rest = ballot->votes[i].features; rest; rest &= rest - 1)
            gradient[__builtin_ctz(rest)] += pull;
    }
}

/* Gradient ascent, with each step scaled by the size of the slopes so far (AdaGrad). */
static void learn_weights(Election *election)
{
    OWNED Ballot *ballots = xcalloc(election->ntimed, sizeof *ballots);
    double squares[FEATURES] = {0};

    memcpy(election->weights, FIRST_WEIGHTS, sizeof FIRST_WEIGHTS);
    for (size_t i = 0; i < election->ntimed; i++)
        collect(election, election->timed[i], &ballots[i]);
    for (int step = 0; step < LEARNING_STEPS; step++) {
        double gradient[FEATURES] = {0};
        for (size_t i = 0; i < election->ntimed; i++)
            add_gradient(election, &ballots[i], election->timed[i]->timed[election->quantity],
                         gradient);
        for (size_t f = 0; f < FEATURES; f++) {
            const double slope = gradient[f] - INERTIA * (election->weights[f] - FIRST_WEIGHTS[f]);
            squares[f] += slope * slope;
            election->weights[f] += STEP_SIZE * slope / sqrt(squares[f] + 1);
        }
    }
}

/* The heaviest of the votes for the figure that has most weight behind it; NULL without any. */
static const Vote *count_votes(const Ballot *ballot, double at_most)
{
    const Vote *winner = NULL;
    double weights[VOTE_LIMIT], most = 0;

    for (size_t i = 0; i < ballot->count; i++)
        weights[i] = exp(ballot->votes[i].score);
    for (const Vote *vote = ballot->votes; vote < ballot->votes + ballot->count; vote++) {
        double support = 0;
        for (size_t i = 0; i < ballot->count; i++)
            support += agree(ballot->votes[i].value, vote->value) ? weights[i] : 0;
        if (support > most && vote->value <= at_most * TOLERANCE) {
            most = support;
            winner = vote;
        }
    }
    return winner;
}

static void estimate(const Forms *forms, const Election *election, Form *form)
{
    const Quantity quantity = election->quantity;
    Ballot ballot;

    collect(election, form, &ballot);
    const Vote *winner = count_votes(&ballot, form->at_most[quantity]);
    const double value =
        winner ? winner->value : fmin(form->modelled[quantity], form->at_most[quantity]);
    if (!winner && !form->class->valid)
        return;
    if (quantity == THROUGHPUT) {
        form->voted = ballot.count > is_informed(form);
        form_set_throughput(forms, form, value);
        return;
    }
    form_set_latency(form, value);
    if (winner && winner->voter && winner->features & 1U << SAME_OPERANDS &&
        winner->features & 1U << CLOSE_STEM)
        form->fitted.advances = winner->voter->timed_advances;
}

/* A timing that departs from the model is taken for a fault of the harness if the same mnemonic
 * bears the model out in other forms, and most of the vote does. */
static bool is_outvoted(const Election *election, const Form *form)
{
    const double timed = form->timed[election->quantity],
                 prior = form->modelled[election->quantity];
    double for_timing = 0, for_model = 0;
    size_t witnesses = 0;
    Ballot ballot;

    if (agree(timed, prior) || !is_informed(form))
        return false;
    collect(election, form, &ballot);
    for (const Vote *vote = ballot.votes; vote < ballot.votes + ballot.count; vote++) {
        const bool close =
            vote->voter && vote->features & 1U << SAME_STEM && vote->features & 1U << SAME_BITS;
        for_timing += agree(vote->value, timed) ? exp(vote->score) : 0;
        for_model += vote->voter && agree(vote->value, prior) ? exp(vote->score) : 0;
        witnesses += close && agree(vote->value, prior);
    }
    return witnesses && for_model > MAJORITY * for_timing;
}

void generalise(Forms *forms, Quantity quantity)
{
    Form *const end = forms->items + forms->count;
    OWNED Form **timed = xcalloc(forms->count, sizeof *timed);
    OWNED bool *outvoted = xcalloc(forms->count, sizeof *outvoted);
    Election election = {.quantity = quantity, .timed = timed};

    for (Form *form = forms->items; form < end; form++)
        if (!form->fixed && !isnan(form->timed[quantity]) &&
            form_allows(form, quantity, form->timed[quantity]))
            election.timed[election.ntimed++] = form;
    learn_weights(&election);
    for (size_t i = 0; i < election.ntimed; i++)
        outvoted[i] = is_outvoted(&election, timed[i]);
    for (size_t i = 0; i < election.ntimed; i++) {
        if (!outvoted[i])
            continue;
        timed[i]->unheeded = true;
        timed[i]->timed[quantity] = timed[i]->modelled[quantity];
        if (quantity == LATENCY)
            timed[i]->timed_results = (Latencies){0};
    }
    for (Form *form = forms->items; form < end; form++) {
        if (form->fixed)
            continue;
        if (!isnan(form->timed[quantity]))
            form_adopt_timing(forms, form, quantity);
        else if (!follows_plain_form(form, quantity))
            estimate(forms, &election, form);
    }
}
