#include "estimate.h"

/* Long timings are not trusted to be better than this, unless repeats bear them out. */
static const double RELATIVE_NOISE = 0.02;

void sample_add(Sample *sample, const Point *point, double value)
{
    const double step = value - sample->mean;

    if (!sample->count || point->tolerance.absolute > sample->tolerance.absolute)
        sample->tolerance = point->tolerance;
    sample->repeated |= point_is_repeated(point);
    sample->min = sample->count ? fmin(sample->min, value) : value;
    sample->max = sample->count ? fmax(sample->max, value) : value;
    sample->mean += step / (double)++sample->count;
    sample->squares += step * (value - sample->mean);
}

static double deviation(const Sample *sample)
{
    return sample->count ? sqrt(sample->squares / (double)sample->count) : 0;
}

static double allowance(const Sample *sample, double noise)
{
    return 1e-9 +
           fmax(sample->tolerance.absolute, fmax(sample->tolerance.relative, noise) * sample->mean);
}

bool sample_repeats(const Sample *sample)
{
    return sample->count > 1 && deviation(sample) <= sample->tolerance.absolute / 2;
}

bool sample_is_unstable(const Sample *sample)
{
    return deviation(sample) > allowance(sample, RELATIVE_NOISE);
}

double sample_slack(const Sample *sample)
{
    return allowance(sample, sample_repeats(sample) ? 0 : RELATIVE_NOISE);
}

void subject_doubt(Subject *subject, Quantity quantity, const char *reason)
{
    for (EACH_POINT(point, subject))
        if (point_quantity(point) == quantity && !point->objection)
            point->objection = reason;
    subject->samples[quantity] = (Sample){0};
    subject_revert(subject, quantity);
}

void subject_revert(Subject *subject, Quantity quantity)
{
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (field_quantity(field) == quantity)
            field_copy(field, &subject->fitted, &subject->prior);
}
