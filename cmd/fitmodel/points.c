/* Points and tables of opcodes are weighed as for LLVM's model, and then count as timings. */
#include "fit.h"

#include "lib/fit/estimate/estimate.h"

static void adopt_latency(Form *form, const Subject *subject)
{
    const Sample *sample = &subject->samples[LATENCY];

    if (*subject->when[LATENCY] || (!sample->count && !subject_moved(subject, LATENCY)))
        return;
    form->timed[LATENCY] =
        sample->count && !subject->fitted.advances.known && !subject->harmful[LATENCY]
            ? sample->mean
            : subject->fitted.latency;
    form->timed_advances = subject->fitted.advances;
    form->timed_results = subject->fitted.results;
}

/* Under a cycle, the front end or another thread can set any pace. So a time well above the model's
 * counts only if some number of ports gives it, and never for what needs no port. */
static bool is_not_of_ports(const Form *form, const Sample *sample)
{
    enum { MOST_PORTS = 4 };

    if (sample->mean >= 1 || !sample->repeated || !is_informed(form))
        return false;
    if (!form->prior.ports.count)
        return true;
    for (int ports = 1; ports <= MOST_PORTS; ports++)
        if (fabs(sample->mean - round(sample->mean * ports) / ports) <= sample_slack(sample))
            return false;
    return sample->mean > 1.25 * form->modelled[THROUGHPUT];
}

/* Whatever set a timing aside can only have slowed it, so similar opcodes must not vote for more.
 */
static void limit_throughput(Form *form, const Subject *subject)
{
    for (EACH_POINT(point, subject))
        if (point->probe.kind == PROBE_THROUGHPUT && point->probe.variety == USUAL)
            form->at_most[THROUGHPUT] = fmin(form->at_most[THROUGHPUT], point->value);
}

/* Counted ports are better than any guess from a throughput, which then starts from them. */
static void adopt_ports(const Forms *forms, Form *form, const Subject *subject)
{
    const Sample *sample = &subject->samples[THROUGHPUT];

    if (*subject->when[THROUGHPUT] || subject->unmended[THROUGHPUT])
        return;
    for (EACH_POINT(point, subject)) {
        if (point_is_believed(point, MODE_UOPS)) {
            form->counted = subject->fitted.ports;
            form->counted.fused = form->prior.ports.fused;
            form->timed[THROUGHPUT] = ports_throughput(&forms->ports, &form->counted);
        }
    }
    if (sample->count && !is_not_of_ports(form, sample))
        form->timed[THROUGHPUT] = sample->mean;
}

size_t adopt_points(Forms *forms, Points *points)
{
    size_t used = 0;

    judge_points(points, (Tolerance){.absolute = 0.1});
    estimate_from_points(points, 1);
    for (size_t i = 0; i < points->nsubjects; i++) {
        const Subject *subject = &points->subjects[i];
        Form *form = forms_find(forms, subject->opcode->name);
        if (!form)
            continue;
        used += subject->npoints;
        if (form->fixed || form->class->id != subject->class->id) {
            form->unheeded |= subject_moved(subject, LATENCY) || subject_moved(subject, THROUGHPUT);
            continue;
        }
        adopt_latency(form, subject);
        adopt_ports(forms, form, subject);
        if (isnan(form->timed[THROUGHPUT]))
            limit_throughput(form, subject);
        form_adopt_timing(forms, form, LATENCY);
        form_adopt_timing(forms, form, THROUGHPUT);
    }
    return points->count - used;
}
