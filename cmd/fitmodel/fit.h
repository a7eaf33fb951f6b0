/* The stages of a fit, in their order. Each works on Form.fitted. */
#ifndef FITMODEL_FIT_H
#define FITMODEL_FIT_H

#include "forms.h"
#include "lib/fit/points/points.h"

typedef struct {
    Insn insn;
    Form *form;
    const char *notation, *prefixes, *bytes;
} Instruction;

typedef struct {
    Instruction *instructions;
    size_t count;
    double measured; /* cycles of one pass, while it repeats */
    Form *subject;   /* the opcode that it is made to time, or NULL */
    bool spent;      /* it has told what it can */
} Block;

/* It owns the blocks. Start from {0}. */
typedef struct {
    Block *items;
    size_t count;
    size_t nskipped; /* without a time, or with an instruction that the CPU lacks */
    Arena arena;
} Blocks;

/* A CPU's model, with or without its fitted rows. */
typedef struct {
    const char *cpu; /* as -m takes it */
    bool fitted;
} Parent;

/* Reads every table of the input: blocks go to `blocks`, and the rest to `points`. */
void timings_read(Input *input, const Forms *forms, Blocks *blocks, Points *points);
void timings_free(Blocks *blocks);

/* Sets Form.timed from the points that can be believed. Returns how many could not be judged. */
size_t adopt_points(Forms *forms, Points *points);
/* Sets Form.timed from the blocks that time one opcode, and marks them as spent. */
void gather_evidence(Parent parent, Forms *forms, Blocks *blocks);
/* Gives each form its own timings, or else what those of its kin suggest. */
void generalise(Forms *forms, Quantity quantity);
/* Moves forms that were never timed alone to the ports that best explain the remaining blocks. */
void fit_mixes(Parent parent, Forms *forms, Blocks *blocks);
/* Memory and masked forms take over what is known of their plain ones. */
void follow_plain_forms(Forms *forms);
/* Whether the plain form, and not a vote, is to settle this quantity. */
bool follows_plain_form(const Form *form, Quantity quantity);

/* Appends the rows of a patch that turn each form's prior into what was fitted. */
void write_rows(const Forms *forms, Buf *text);

/* Blocks for simulate to run under trial rows, so that the fit sees every effect that the core has.
 * Its files have no names, so nothing is left behind. */
typedef struct {
    FILE *stream;
    size_t count;
} Trial;

Trial trial_open(Block *const blocks[], size_t count);
void trial_close(Trial *trial);
/* The cycles of each block, or NaN, with these rows of a patch on the parent. The caller frees
 * them. */
double *trial_predict(const Trial *trial, Parent parent, const char *rows);

#endif
