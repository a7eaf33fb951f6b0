/* The parts of a loop that a compiler may rearrange: its counters and its reductions. In
 *
 *     vaddsd (%rdi,%rax,8), %xmm0, %xmm0    a reduction: nothing else reads the running sum
 *     add    $1, %rax                       a counter
 *     cmp    %rax, %rdx                     the test, which reads only counters
 *     jne    loop
 *
 * an unrolled loop repeats the first line, perhaps with a sum for each copy, and has the others
 * once. */
#ifndef SIMULATE_LOOP_FORM_H
#define SIMULATE_LOOP_FORM_H

#include "analyst.h"

typedef enum { PART_BODY, PART_CONTROL, PART_REDUCTION } LoopPart;

typedef struct {
    uint8_t *parts;   /* a LoopPart for each instruction; the caller frees them */
    bool counted;     /* it has no branch but one that closes it and depends on counters alone */
    int reductions;   /* how many there are */
    size_t slowest;   /* the instruction with the most latency in the slowest of them */
    bool other_chain; /* it has a recurrence that is neither a counter nor a reduction */
    bool forwards;    /* a value passes through memory */
} LoopForm;

LoopForm loop_form(const Plan *plan);

/* These two, of rewrite.c, plan a trial. The first repeats the body; with `split`, each copy has
 * reductions of its own. */
void unroll(Analyst *analyst, const LoopForm *form, int copies, bool split);
/* Replaces each instruction of the body with its counterpart of that kind in the glossary. Returns
 * how many times the work they do; 0 if that cannot be done. */
int vectorise(Analyst *analyst, const LoopForm *form, EntryKind kind);

#endif
