/* The edits to LLVM's .td files that give a model its patches and the proposal. A maintainer moves
 * a whole SchedWrite if most of its opcodes move, else a whole InstRW, and only the rest one by
 * one. An EditPlan owns all of it. */
#ifndef SCHEDCHECK_PLAN_H
#define SCHEDCHECK_PLAN_H

#include "cmd/schedcheck/findings.h"

/* What happens to one opcode. */
typedef struct {
    const char *name;
    bool variant;
    const SchedClass *before, *after; /* in LLVM, and with the patches */
    const Record *record;             /* its InstRW or its default, if that is known */
    const Record *write;              /* the write that gives all of its costs, if there is one */
    Cost old, new;                    /* in whole cycles */
    const char *when; /* a condition on the operands, under which `special` holds; or NULL */
    Cost special;
    bool firm[FIELD_COUNT]; /* or else the field may follow the other opcodes of a write */
    bool settled;           /* it needs no InstRW of its own */
    bool disturbed;         /* an edit to a part of its writes would move it */
} OpcodeEdit;

/* New costs for a write, or for all that is left in an InstRW. */
typedef struct {
    const Record *record;
    const OpcodeEdit *like; /* one of its opcodes */
    size_t nopcodes;
    Cost costs;
} RecordEdit;

typedef struct {
    Model *before, *after;
    Records records;
    OpcodeEdit *opcodes; /* by name */
    size_t nopcodes;
    RecordEdit *edits;
    size_t nedits;
} EditPlan;

/* `model` is one of the findings' catalog. */
void edit_plan_make(EditPlan *plan, const Findings *findings, const Model *model);
void edit_plan_free(EditPlan *plan);

#endif
