/* LLVM has a latency for each result and an advance for each read, and the time from a read to a
 * result is their difference. A multiply-add that takes 4 cycles from its factors and 2 from its
 * accumulator has the latency 4, and reads the accumulator 2 cycles late. */
#include "stages.h"

/* The whole cycles that a believed point of one pair of operands gives, or -1. */
static int pair_cycles(const Point *point)
{
    const Chain chain = point->snippet.chain;

    return point_is_believed(point, MODE_LATENCY) && point->probe.kind == PROBE_PAIR &&
                   chain.reads <= ALL_READS && chain.results < 1 << RESULT_LIMIT &&
                   fabs(point->net - round(point->net)) <= 0.15 + 0.04 * point->net &&
                   point->net < CYCLE_LIMIT
               ? (int)lround(point->net)
               : -1;
}

/* The most cycles from one of these main reads to one of these results, or -1. */
static int slowest_pair(const Subject *subject, uint64_t reads, uint64_t results)
{
    int slowest = -1;

    for (EACH_POINT(point, subject)) {
        const Chain chain = point->snippet.chain;
        if (chain.reads & reads & point->snippet.main_reads && chain.results & results &&
            pair_cycles(point) > slowest)
            slowest = pair_cycles(point);
    }
    return slowest;
}

/* An advance makes one read faster to all results, so it cannot help a read that is slow to some
 * other one. Those reads share a result's latency, which is their median: a quotient that comes 14
 * and 15 cycles after the divisor and the dividend, and 18 after its upper half, takes 15. */
static int measured_result(const Subject *subject, size_t result, int slowest)
{
    double cycles[READ_LIMIT];
    size_t count = 0;

    for (size_t read = 0; read < READ_LIMIT; read++) {
        const int own = slowest_pair(subject, UINT64_C(1) << read, UINT64_C(1) << result);
        if (own >= 0 && slowest_pair(subject, UINT64_C(1) << read, UINT64_MAX) >= 0.9 * slowest)
            cycles[count++] = own;
    }
    return count ? (int)median_of(cycles, count)
                 : slowest_pair(subject, UINT64_MAX, UINT64_C(1) << result);
}

static void fit_results(const Subject *subject, Cost *cost)
{
    const int slowest = slowest_pair(subject, UINT64_MAX, UINT64_MAX);
    Latencies results = {0};
    bool differs = false;

    if (slowest != lround(cost->latency) || subject->class->nlatencies > RESULT_LIMIT)
        return;
    for (size_t i = 0; i < RESULT_LIMIT; i++) {
        const int measured = measured_result(subject, i, slowest);
        const int present = cost_result(subject->class, cost, i);
        if (measured < 0 && i >= subject->class->nlatencies) {
            results.cycles[i] = (int16_t)present;
            continue;
        }
        results.cycles[i] = (int16_t)(measured < 0 ? present : measured);
        results.count = (int16_t)(i + 1);
        differs |= results.cycles[i] != present;
    }
    if (differs)
        cost->results = results;
}

/* A read is as late as the result that it reaches last allows. */
static void fit_read(const Subject *subject, Cost *cost, size_t read)
{
    int advance = CYCLE_LIMIT, present = 0;

    for (EACH_POINT(point, subject)) {
        const Chain chain = point->snippet.chain;
        const int cycles = chain.reads == UINT64_C(1) << read ? pair_cycles(point) : -1;
        if (cycles < 0)
            continue;
        const size_t result = (size_t)__builtin_ctzll(chain.results);
        const int slack = cost_result(subject->class, cost, result) - cycles;
        if (slack < advance) {
            advance = slack;
            present = advance_between(subject->class, read, result);
        }
    }
    advance = advance < 0 && present >= 0 ? 0 : advance;
    if (advance != CYCLE_LIMIT && advance != present) {
        cost->advances.known |= (uint16_t)(1 << read);
        cost->advances.cycles[read] = (int16_t)advance;
    }
}

void fit_operands(const Subject *subject, Cost *cost)
{
    cost->results = (Latencies){0};
    cost->advances = (Advances){0};
    fit_results(subject, cost);
    for (size_t read = 0; read < READ_LIMIT; read++)
        fit_read(subject, cost, read);
}
