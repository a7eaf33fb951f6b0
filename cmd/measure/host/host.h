/* All that depends on the architecture that measure runs on. describe_*.c and execute_*.c each
 * implement one half of it, and only those of the host are compiled in. */
#ifndef MEASURE_HOST_H
#define MEASURE_HOST_H

#include "lib/isa/reader.h"
#include "lib/isa/semantics.h"

enum { STEP_BYTES = 15 };

typedef struct {
    bool negative, zero, carry, overflow, parity;
} Flags;

/* A field that holds an address, which must be made to point into our memory. */
typedef struct {
    uint8_t offset;
    bool relative;
    uint64_t address;
} Fixup;

typedef enum { REALS_NONE, REALS_SINGLE, REALS_DOUBLE } Reals;

/* An instruction of the region under test, described without its architecture. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the fields are grouped by subject */
typedef struct {
    const char *text; /* for messages; borrowed */
    uint64_t address;
    uint8_t bytes[STEP_BYTES], size;
    Fixup fixups[2];
    uint8_t nfixups;

    Flow flow;
    bool has_target;
    uint64_t target;
    bool taken;          /* on the region's path */
    uint8_t condition;   /* of a conditional branch; condition ^ 1 is its inverse */
    uint16_t conditions; /* a bit for each condition that its encoding can hold */
    uint8_t tested;      /* the register that it tests in place of the flags, or NO_REGISTER */
    uint64_t tested_bits;

    Semantics does;  /* every access has a width */
    bool must_align; /* its accesses, to their width */
    bool is_vector;  /* their data is for a vector or floating-point register */
    bool selects;    /* the result is one of its sources, as with cmov */

    Reals reals;          /* what it computes with */
    uint8_t vector_level; /* which registers must be set for it; see Registers */
    uint8_t x87_depth;
    uint32_t control_word; /* what it must find, if it loads the controls of arithmetic */
} Step;

enum { WIDEST_VECTORS = 3 };

/* The registers with which code starts. execute_*.c rely on this layout. */
typedef struct {
    uint64_t vectors[VECTOR_REGISTERS][8];
    uint64_t general[GENERAL_REGISTERS];
    /* x86: 0 for XMM, 1 for YMM, 2 adds AVX-512's masks and further registers, 3 is ZMM.
     * AArch64: 1 adds SVE's predicates. Masks and predicates are all true. */
    uint64_t vector_level;
    uint64_t x87_depth;
    uint64_t keeps_denormals;
} Registers;

/* A thread as a signal found it. */
typedef struct {
    uint64_t general[GENERAL_REGISTERS];
    uint64_t pc;
    Flags flags;
} Snapshot;

typedef struct {
    const char *bytes;
    size_t size;
} Bytes;

#define BYTES(literal)                                                                             \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

typedef struct {
    const char *arch; /* as in the arch column; NULL if measure cannot run code here */
    uint8_t stack_pointer, first_argument, second_argument, third_argument;
    bool carry_is_borrow;   /* after a subtraction */
    Bytes jump, short_jump; /* for host_set_target(); the second is the smallest there is */
    Bytes leave;            /* goes to the address that follows it */
    Bytes trap;
    size_t trap_advance; /* how far past a trap its signal finds the program counter */
    Bytes entry;         /* what code must begin with */
    Bytes fence;         /* nothing after it starts until all before it is done */
    Bytes chain_link;    /* waits for the one before it, and takes one cycle on every core */
    Bytes filler;        /* needs a dispatch slot and nothing else */
    Bytes count_down;    /* takes 1 from first_argument, then branches unless it is 0 */
    size_t branch_size;  /* of the branch that ends count_down */
} Host;

extern const Host host;

/* ---- Describing instructions ---- */

typedef struct {
    InsnReader reader;
    Map symbols; /* of the current region, which get their addresses in order of arrival */
} Describer;

void describer_open(Describer *describer);
void describer_close(Describer *describer);
/* Fills in a step from its address and bytes. Its row's `instruction` and `hints` say which fields
 * a linker would have filled. Returns why it cannot be run, or NULL. */
const char *describe(Describer *describer, const char *instruction, const char *hints, Step *step);

bool host_condition_holds(unsigned condition, Flags flags);

/* ---- Writing code, which lies where it will run ---- */

void host_set_condition(const Step *step, uint8_t *code, unsigned condition);
/* Of the direct branch, jump or call of `size` bytes at `code`. False if it is out of reach. */
bool host_set_target(uint8_t *code, size_t size, const uint8_t *target);
void host_apply_fixup(const Step *step, const Fixup *fixup, uint8_t *code);

/* ---- Running it ---- */

/* Sets up the thread-local memory of the code under test, and the right to use all units. */
void host_prepare_thread(void);
/* Sets every register, flushes denormals to zero unless asked not to, and runs the code between two
 * fences. False if x87 arithmetic met something that ordinary code does not, such as an empty
 * stack. */
bool host_run(const Registers *registers, const uint8_t *code);
extern const char host_return[]; /* where that code must go when it is done */
/* The highest vector_level that this CPU has. */
unsigned host_vector_level(void);
/* Whether the core, if it is not shared, surely dispatches four fillers in a cycle. */
bool host_is_wide(void);

/* `context` is a signal handler's third argument. */
void host_read_context(const void *context, Snapshot *snapshot);
/* Sets the program counter and the stack pointer. */
void host_write_context(void *context, const Snapshot *snapshot);

#endif
