/* What each variable of a path is for: which are pointers and which are indices, and which branch
 * ends the loop by what means. */
#ifndef MEASURE_ROLES_H
#define MEASURE_ROLES_H

#include "values.h"

enum { NO_POINTER = FLAGS_REGISTER };

typedef enum {
    ROLE_DATA,    /* any ordinary value will do */
    ROLE_TESTED,  /* a branch depends on it, so it is the same in every trip */
    ROLE_INDEX,   /* it gets into an address, so it is small */
    ROLE_OFFSET,  /* a steady part of an address, which starts at 0 */
    ROLE_STRIDE,  /* it is added to a pointer in every trip */
    ROLE_POINTER, /* the start of a stream if it is steady, else the address of a node */
} Role;

/* The accesses whose addresses differ only by a constant or by an index. */
typedef struct {
    Form address; /* of the access that gets aligned */
    int rank;     /* how much that access needs it */
    bool stores;
    VariableId pointer; /* set so that the stream starts at its place; or NO_POINTER */
} Stream;

typedef enum {
    EXIT_NONE,   /* copies need none */
    EXIT_COUNT,  /* a stepping variable reaches a bound */
    EXIT_VALUE,  /* what a load finds is compared */
    EXIT_ZERO,   /* it depends on loads in some other way: zeros may end it */
    EXIT_SHRINK, /* it depends on a register that may run out of bits */
} ExitKind;

typedef struct {
    const Values *values;
    Role *roles;       /* of each variable */
    uint64_t *strides; /* of each ROLE_STRIDE: bytes per unit */
    bool *decides;     /* the exit depends on it */
    Stream *streams;
    size_t nstreams, streams_capacity;
    uint64_t node_size;
    Reals reals;
    ExitKind exit_kind;
    size_t exit; /* its step */
} Roles;

/* Takes the loop's best exit but `rank`. False if it has no more; free the roles in either case. */
bool roles_find(Roles *roles, const Values *values, size_t rank);
void roles_free(Roles *roles);

/* left - right or left + right of a branch's comparison, or a form without terms. */
Form compared_form(const StepValues *branch);
/* Whether the branch compares steady forms whose distance changes. */
bool branch_counts(const Values *values, const StepValues *branch);

#endif
