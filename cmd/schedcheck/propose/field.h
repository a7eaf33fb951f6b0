/* The fields that a patch sets: whether a value explains an opcode's evidence, and which would. */
#ifndef SCHEDCHECK_FIELD_H
#define SCHEDCHECK_FIELD_H

#include "evidence.h"

extern const char *const field_names[FIELD_COUNT];

/* What one field of one class should be. */
typedef struct {
    const Evidence *evidence;
    Field field;
} FieldFit;

/* The mode whose `value` measures the field. */
Mode field_mode(Field field);
/* Whether port counts bear on it too. */
bool field_has_counts(Field field, const Samples *samples);
void field_copy(Field field, Costs *to, const Costs *from);
bool costs_equal(Field field, const Costs *a, const Costs *b);

/* The field as the mode measures it: for resources, their throughput. */
double costs_value(const FieldFit *fit, const Costs *costs);
/* How far the costs lie from the evidence, in cycles or micro-ops. */
double costs_misfit(const FieldFit *fit, const Costs *costs, const Samples *samples);
/* Within the noise. */
bool costs_explain(const FieldFit *fit, const Costs *costs, const Samples *samples);
/* Less well than that, but well enough to replace a value that is further off. */
bool costs_come_near(const FieldFit *fit, const Costs *costs, const Samples *samples);
/* The class's costs, with the field as near to the evidence as it can be set. */
Costs costs_fit(const FieldFit *fit, const Samples *samples);

#endif
