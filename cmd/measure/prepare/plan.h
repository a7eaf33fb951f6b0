/* A path made ready for timing. Each stage fills in its part of the Plan, and the last leaves
 * trials of several lengths, each of which has been rehearsed. */
#ifndef MEASURE_PLAN_H
#define MEASURE_PLAN_H

#include "../host/memory.h"
#include "../run/timer.h"
#include "annotations.h"

enum { STEP_LIMIT = 4096 };

/* A region as one path through its instructions, which repeats. */
typedef struct {
    Step *steps; /* in the order in which they run; borrowed */
    size_t count;
    Annotations annotations;
    bool is_loop; /* its last instruction leads to its first; otherwise it is run as copies */
} Path;

enum { FORM_TERMS = 7, NO_POINTER = FLAGS_REGISTER };

typedef uint32_t VariableId; /* those below REGISTER_COUNT are the registers */

/* Arithmetic wraps. Terms are sorted and the rest is zero, so equal forms have equal bytes. */
typedef struct {
    uint64_t constant;
    uint32_t nterms;
    VariableId variables[FORM_TERMS];
    uint64_t factors[FORM_TERMS];
} Form;

typedef enum {
    FROM_REGISTER,
    FROM_MEMORY,
    FROM_OPERATION, /* one that is not linear */
} Provenance;

typedef enum {
    FIXED,     /* the same in every trip */
    STEPPING,  /* by a fixed amount */
    FOLLOWING, /* a copy, from the trip before, of those two kinds; the forms do without it */
    VARYING,
} Motion;

typedef enum {
    ROLE_DATA,    /* any ordinary value will do */
    ROLE_TESTED,  /* a branch depends on it, so it is the same in every trip */
    ROLE_INDEX,   /* it gets into an address, so it is small */
    ROLE_OFFSET,  /* a steady part of an address, which starts at 0 */
    ROLE_STRIDE,  /* it is added to a pointer in every trip */
    ROLE_POINTER, /* the start of a stream if it is steady, else the address of a node */
} Role;

/* What a variable is given: for a register its value, for a load the data that it finds. */
typedef struct {
    bool exact; /* `value`; otherwise whatever suits its role */
    uint64_t value;
    bool ends; /* in the last trip it is `last` instead */
    uint64_t last;
} Given;

typedef struct {
    Provenance origin;
    Motion motion;
    bool carried; /* `next` is its value in the following trip */
    Form next;
    Form address;     /* of memory */
    const Step *step; /* that loads or computes it */
    size_t ninputs;   /* of an operation */
    const Form *inputs;

    Role role;
    uint64_t stride; /* of a ROLE_STRIDE: bytes per unit */
    Given given;
} Variable;

/* What a branch depends on: a comparison, or if `bits` is 0 just `left` in some way. */
typedef struct {
    uint8_t bits;
    bool adds;
    Form left, right;
} Test;

typedef struct {
    Form addresses[ACCESS_LIMIT];
    Form indices[ACCESS_LIMIT];     /* of a gather */
    VariableId cells[ACCESS_LIMIT]; /* what a load is the first to read, or 0 */
    Test test;
} StepValues;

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
    const Path *path;

    /* values.c */
    Variable *variables;
    size_t nvariables;
    StepValues *steps;

    /* roles.c */
    bool *decides; /* for each variable: the exit depends on it */
    Stream *streams;
    size_t nstreams;
    uint64_t node_size;
    Reals reals;
    ExitKind exit_kind;
    size_t exit; /* its step */

    /* start.c */
    size_t trips; /* intended; EXIT_SHRINK makes as many as it makes */

    /* rehearsal.c */
    uint8_t *code;
    size_t *offsets; /* of each step in it, then of the trap that ends a trip, then of the exit */
    struct Record *record;
    size_t fitted; /* the trips before a rehearsal used too much memory, or SIZE_MAX */

    Trial trials[LENGTH_LIMIT]; /* by falling length */
    size_t ntrials;
    size_t longest; /* the trips that were asked of the first trial */
    Arena arena;
} Plan;

/* What takes a `why` appends the cause to it when it returns false. */
#define REFUSE(why, ...) (buf_printf(why, __VA_ARGS__), false)

/* Discard the plan in either case. Only one can be ready at a time, since they all use the same
 * addresses. */
bool plan_prepare(Plan *plan, Path *path, Buf *why);
/* After the timing: whether the path still runs as it did, though it has changed its memory. */
bool plan_holds(Plan *plan, Buf *why);
void plan_discard(Plan *plan);
/* All of that, around a timing. */
bool time_path(Path *path, Timer *timer, Effort effort, Figure *figure, Buf *why);

/* ---- path.c ---- */

/* Sets is_loop and each step's `taken`. False if it is not one path. */
bool path_follow(Path *path, Buf *why);
/* Copies its bytes to where they will run, and fills in its addresses of data. */
void step_write(const Step *step, uint8_t *code);
/* Refuses with "`text` cause". */
bool blame(Buf *why, const Step *step, const char *cause);

/* ---- values.c ---- */

void values_find(Plan *plan);
/* a + factor * b. False if that has too many terms. */
bool form_add(Form *a, const Form *b, uint64_t factor);
Form form_of_variable(VariableId variable);
/* 0 if it has no such term. */
uint64_t form_factor(const Form *form, VariableId variable);
/* Whether it has no varying term. */
bool form_is_steady(const Plan *plan, const Form *form);
/* What a trip adds to a stepping variable. */
Form values_step(const Plan *plan, VariableId variable);

/* ---- roles.c ---- */

/* Takes the loop's best exit but `rank`. False if it has no more. */
bool roles_find(Plan *plan, size_t rank);
/* left - right or left + right, or a form without terms. */
Form compared_form(const Test *test);
/* Whether a branch compares steady forms whose distance changes. */
bool branch_counts(const Plan *plan, const Test *test);

/* ---- start.c ---- */

/* False if the loop cannot make that many trips. */
bool start_solve(Plan *plan, size_t trips);
void start_registers(const Plan *plan, Registers *registers);
/* Ordinary data of `width` bytes for that role, other than ROLE_POINTER. It depends only on the
 * arguments. Numbers for `reals` are just above 1, so that long products stay in range. */
void ordinary_data(Role role, Reals reals, uint64_t seed, uint8_t *data, size_t width);
uint64_t scramble(uint64_t seed);

/* ---- rehearsal.c ---- */

/* Makes all data zero and untouched. */
void rehearsal_open(Plan *plan);
void rehearsal_close(Plan *plan);
/* Sets the trial's registers, pokes and iterations, for about that many trips. */
bool rehearse(Plan *plan, size_t trips, Trial *trial, Buf *why);
bool has_trap(const Step *step);
/* Where the data sends an inner branch off the path, it is given a condition that has kept to it in
 * every rehearsal. -1 if there is none. */
int steered_condition(const Plan *plan, size_t index);

/* ---- layout.c ---- */

/* Sets the trial's code, in that slot. */
bool layout_write(const Plan *plan, unsigned slot, Trial *trial, Buf *why);

#endif
