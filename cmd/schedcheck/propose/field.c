#include "field.h"

#include "cmd/schedcheck/model/pressure.h"
#include "fit.h"

#include <math.h>
#include <string.h>

const char *const field_names[FIELD_COUNT] = {"latency", "uops", "resources"};

enum { QUORUM = 3 }; /* points, for a latency that is not whole */

bool costs_equal(Field field, const Costs *a, const Costs *b)
{
    return field == FIELD_LATENCY ? a->latency == b->latency
           : field == FIELD_UOPS  ? a->uops == b->uops
                                  : !memcmp(a->cycles, b->cycles, sizeof a->cycles);
}

void field_copy(Field field, Costs *to, const Costs *from)
{
    if (field == FIELD_LATENCY)
        to->latency = from->latency;
    else if (field == FIELD_UOPS)
        to->uops = from->uops;
    else
        memcpy(to->cycles, from->cycles, sizeof to->cycles);
}

Mode field_mode(Field field)
{
    return field == FIELD_LATENCY ? MODE_LATENCY
           : field == FIELD_UOPS  ? MODE_UOPS
                                  : MODE_THROUGHPUT;
}

bool field_has_counts(Field field, const Samples *samples)
{
    return field == FIELD_RESOURCES && samples_have_ports(samples);
}

double costs_value(const FieldFit *fit, const Costs *costs)
{
    const ClassEntry *entry = fit->evidence->entry;

    if (fit->field != FIELD_RESOURCES)
        return fit->field == FIELD_LATENCY ? costs->latency : costs->uops;
    if (costs->uops == entry->costs.uops && costs_equal(FIELD_RESOURCES, costs, &entry->costs))
        return entry->rthroughput;
    const double busiest = rthroughput_of_cycles(entry->model, costs->cycles);
    return busiest > 0 ? busiest : (double)costs->uops / entry->model->params[PARAM_DISPATCH_WIDTH];
}

double costs_misfit(const FieldFit *fit, const Costs *costs, const Samples *samples)
{
    const Mode mode = field_mode(fit->field);
    double misfit = 0;

    if (samples_have(samples, mode))
        misfit += fabs(costs_value(fit, costs) - samples->values[mode].mean);
    if (field_has_counts(fit->field, samples))
        misfit += ports_misfit(fit->evidence->entry->model, samples->counters, samples->counts,
                               costs->cycles);
    return misfit;
}

/* `leeway` widens the slack to that fraction of the measurement. */
static bool explains_value(const FieldFit *fit, const Costs *costs, const Samples *samples,
                           double leeway)
{
    const Sample *sample = &samples->values[field_mode(fit->field)];

    return !samples_have(samples, field_mode(fit->field)) ||
           fabs(costs_value(fit, costs) - sample->mean) <=
               fmax(sample_slack(sample), leeway * sample->mean);
}

/* `stretch` multiplies the slack. */
static bool explains_counts(const FieldFit *fit, const Costs *costs, const Samples *samples,
                            double stretch)
{
    return !field_has_counts(fit->field, samples) ||
           ports_misfit(fit->evidence->entry->model, samples->counters, samples->counts,
                        costs->cycles) <= stretch * ports_slack(samples);
}

bool costs_explain(const FieldFit *fit, const Costs *costs, const Samples *samples)
{
    return explains_value(fit, costs, samples, 0) && explains_counts(fit, costs, samples, 1);
}

bool costs_come_near(const FieldFit *fit, const Costs *costs, const Samples *samples)
{
    return explains_value(fit, costs, samples, NEAR_ENOUGH) &&
           explains_counts(fit, costs, samples, 2);
}

/* Counters settle the ports that they see; a throughput may then move only the others. */
static void fit_resources(const FieldFit *fit, const Samples *samples, Costs *costs)
{
    const Model *model = fit->evidence->entry->model;
    const Sample *throughput = &samples->values[MODE_THROUGHPUT];

    if (!explains_counts(fit, costs, samples, 1))
        fit_ports(model, samples->counters, samples->counts, costs->cycles);
    if (!explains_value(fit, costs, samples, 0))
        fit_throughput(fit->evidence->entry, throughput->mean, sample_slack(throughput),
                       samples_have_ports(samples) ? counted_resources(model, samples->counters)
                                                   : 0,
                       costs->cycles);
}

/* The nearest whole cycle. Some chains alternate between two latencies, though: if the opcode's
 * repeats or most of its class agree on an average that no whole cycle explains, that average.
 * Below one cycle there is no chain to average. */
static double fit_latency(const FieldFit *fit, const Sample *own)
{
    const double whole = round(fmin(own->mean, CYCLE_LIMIT)), slack = sample_slack(own);
    size_t near = 0, all = 0;
    double sum = 0;

    if (fabs(own->mean - whole) <= slack || own->mean < 1 || own->mean > CYCLE_LIMIT)
        return whole;
    for (size_t i = 0; i < fit->evidence->count; i++) {
        const Samples *other = &fit->evidence->opcodes[i];
        const Sample *sample = &other->values[MODE_LATENCY];
        const size_t count = samples_have(other, MODE_LATENCY) ? sample->count : 0;
        all += count;
        if (fabs(sample->mean - own->mean) <= slack) {
            near += count;
            sum += sample->mean * (double)count;
        }
    }
    const bool shared = near >= QUORUM && 2 * near > all;
    const double average = shared ? sum / (double)near : own->mean;
    if (!(shared || sample_repeats(own)) || fabs(average - whole) <= slack)
        return whole;
    return round(100 * average) / 100;
}

Costs costs_fit(const FieldFit *fit, const Samples *samples)
{
    const ClassEntry *entry = fit->evidence->entry;
    Costs costs = entry->costs;

    if (fit->field == FIELD_LATENCY)
        costs.latency = fit_latency(fit, &samples->values[MODE_LATENCY]);
    else if (fit->field == FIELD_UOPS)
        costs.uops = (int)lround(fmin(samples->values[MODE_UOPS].mean, UOP_LIMIT));
    else
        fit_resources(fit, samples, &costs);
    records_name_resources(entry->records, entry->model, entry->class, costs.cycles);
    return costs;
}
