#include "stages.h"

/* Another thread on the core slows a throughput snippet by any factor up to about this. */
static const double DISTURBANCE = 2.2;
/* As fractions of a value: how near to it a lone timing must be, how near most of several, and
 * how far off the smear of disturbed ones is looked for. */
static const double EXACT = 0.005, PILE = 0.02, SMEAR = 0.2;
/* Any long time is near some value, so a lone one must also be within this. */
static const double EXACT_CYCLES = 0.03;

/* What the class says of the figure that one of its subjects has been fitted to. */
typedef struct {
    size_t voters;   /* subjects with points that are believed */
    size_t support;  /* points that gave the same fit */
    size_t on, near; /* points right on the figure, and in the smear around it */
} Tally;

static bool is_exact(double measured, double value, double precision)
{
    return fabs(measured - value) <= precision * value;
}

static size_t count_believed(const Subject *subject, Quantity quantity)
{
    size_t count = subject->samples[quantity].count;

    for (EACH_POINT(point, subject))
        count += quantity == THROUGHPUT && point_is_believed(point, MODE_UOPS);
    return count;
}

/* Even a timing with a small spread may have met a unit that was still waking up, and then most
 * forms of the instruction are faster. Under a cycle, the length of an encoding may be what counts:
 * then a few forms that reach the model, of any scalar width, show that the ports are not at fault.
 */
void weigh_against_kin(Subject *subject, Quantity quantity)
{
    const Sample *own = &subject->samples[quantity];
    const double present = subject_figure(subject, quantity, &subject->prior);
    const double fast = own->mean - 2 * sample_slack(own);
    size_t faster = 0, as_slow = 0, at_model = 0;

    if (!own->repeated || own->mean <= present)
        return;
    for (const Subject *kin = subject->next_kin; kin != subject; kin = kin->next_kin) {
        const Sample *sample = &kin->samples[quantity];
        const bool alike = subject_figure(kin, quantity, &kin->prior) == present;
        const bool same_width = kin->name.bits == subject->name.bits;
        if (!sample->count || !(same_width || (kin->name.bits < 128 && subject->name.bits < 128)))
            continue;
        at_model += alike && sample->mean <= present + sample_slack(sample);
        if (same_width && (alike || !strncmp(kin->name.form, subject->name.form, 2)))
            ++*(sample->mean < fast ? &faster : &as_slow);
    }
    subject->outrun[quantity] =
        faster > 1 + 2 * as_slow || (quantity == THROUGHPUT && own->mean < 1 && at_model);
}

static Tally count_votes(const Subject class[], size_t count, const Subject *subject,
                         Quantity quantity, double value)
{
    Tally tally = {0};

    for (const Subject *other = class; other < class + count; other++) {
        const Sample *sample = &other->samples[quantity];
        const size_t believed = count_believed(other, quantity);
        tally.voters += believed && !other->unmended[quantity];
        tally.support += costs_agree(quantity, &other->fitted, &subject->fitted) ? believed : 0;
        tally.on += is_exact(sample->mean, value, PILE) ? sample->count : 0;
        tally.near += is_exact(sample->mean, value, SMEAR) ? sample->count : 0;
    }
    return tally;
}

/* Why a change does not count, or NULL. */
static const char *lack_of_support(const Subject class[], size_t count, const Subject *subject,
                                   Quantity quantity)
{
    const Sample *own = &subject->samples[quantity];
    const double value = subject_figure(subject, quantity, &subject->fitted);
    const double present = subject_figure(subject, quantity, &subject->prior);
    const Tally tally = count_votes(class, count, subject, quantity, value);
    const bool lone = tally.support == 1;
    bool repeated = own->repeated;

    for (EACH_POINT(point, subject))
        repeated |= point_is_believed(point, MODE_UOPS) && point_is_repeated(point);
    if (subject->outrun[quantity] && value > present)
        return "the other forms of its instruction are faster";
    if (repeated || sample_repeats(own))
        return NULL;
    if (lone && tally.voters > 1)
        return "a lone point, which the other opcodes of its class do not bear out";
    if (lone && quantity == LATENCY && fabs(own->mean - value) > sample_slack(own))
        return "a lone point, which noise could have slowed";
    /* Noise only adds time, and latencies and counts hardly feel it. */
    if (quantity == LATENCY || count_believed(subject, quantity) > own->count ||
        own->mean < present)
        return NULL;
    if (lone)
        return is_exact(own->mean, value, fmin(EXACT, EXACT_CYCLES / value))
                   ? NULL
                   : "a lone point, which noise could have slowed";
    /* Disturbed timings are smeared, and in a large class a few hit any value by chance. True ones
     * pile up on it: of 0.5 0.5 0.58 0.63 0.67 0.67 0.72 0.75, only 0.5 is a value. */
    return own->mean > DISTURBANCE * present || (tally.on > 1 && 2 * tally.on > tally.near)
               ? NULL
               : "the class's slow points scatter, as noise does";
}

void drop_unsupported(Subject class[], size_t count, Quantity quantity)
{
    OWNED const char **reasons = xcalloc(count, sizeof *reasons);

    for (size_t i = 0; i < count; i++)
        if (subject_moved(&class[i], quantity))
            reasons[i] = lack_of_support(class, count, &class[i], quantity);
    for (size_t i = 0; i < count; i++)
        if (reasons[i])
            subject_doubt(&class[i], quantity, reasons[i]);
}
