/* The stages of an estimate, in their order. Each runs for the latencies and then for the ports. */
#ifndef FIT_STAGES_H
#define FIT_STAGES_H

#include "estimate.h"

enum { WIDTHS = 3 }; /* up to 128 bits, 256 and 512 */

/* What a model's timed opcodes show together. A throughput tells how many ports there are and not
 * which, so a change takes those that most opcodes of the width use. */
typedef struct {
    const Model *model;
    int dispatch_width;
    double shares[WIDTHS][RESOURCE_LIMIT];
} Habits;

/* objections.c: sets the objection of each point whose snippet times something else than it seems
 * to. For a throughput that takes the fitted latency, which tells whether a snippet waited. */
void object_to_points(Subject *subject, Quantity quantity);

/* support.c: sets `outrun`. Needs the samples of all subjects. */
void weigh_against_kin(Subject *subject, Quantity quantity);

/* throughput.c: learns from the subjects of the first one's model, which come first. */
void habits_learn(Habits *habits, const Subject subjects[], size_t count);
/* Sets the ports of `fitted`, or else says in `unmended` why none fit. */
void fit_ports(Subject *subject, const Habits *habits);

/* support.c: doubts the points of each subject whose `fitted` is more likely noise. */
void drop_unsupported(Subject class[], size_t count, Quantity quantity);

/* operands.c: sets the results and the advances of a cost, to suit its longest latency. */
void fit_operands(const Subject *subject, Cost *cost);

/* harm.c: takes back a fit that would break a point which the model has right, or narrows it by a
 * condition to the operands for which it holds. */
void keep_if_harmless(Subject *subject, Quantity quantity);
/* By how much `trial` is nearer to the believed points than `base`, in cycles. It is -INFINITY if
 * it takes one of them away from its figure, and beyond its tolerance. */
double subject_gain(const Subject *subject, const Cost *base, const Cost *trial);

#endif
