/* The names that models and patches may set; uopkit-patch(5) says what each means. */
#ifndef LIB_PARAMS_H
#define LIB_PARAMS_H

#include "run_params.h"

enum { A_REGISTER = -1 }; /* in place of a greatest value: it is set by a register's name */

/* Numbers that describe a processor: X(constant, name, least, greatest). They default to 0,
 * but for PARAM_DEFAULTS. */
#define PROCESSOR_PARAMS(X)                                                                        \
    X(PARAM_DISPATCH_WIDTH, "dispatch_width", 1, 64)                                               \
    X(PARAM_MICRO_OP_BUFFER, "micro_op_buffer", 0, 16384) /* 0 or 1: the core is in-order */       \
    X(PARAM_WRITES_IN_ANY_ORDER, "writes_in_any_order", 0, 1)                                      \
    X(PARAM_REORDER_BUFFER, "reorder_buffer", 0, 16384) /* 0: as micro_op_buffer */                \
    X(PARAM_RETIRE_WIDTH, "retire_width", 0, 16384)     /* 0: no limit */                          \
    X(PARAM_DISPATCH_SPLITS, "dispatch_splits", 0, 1)                                              \
    X(PARAM_LOOP_BUFFER, "loop_buffer", 0, 16384)                                                  \
    X(PARAM_LOAD_LATENCY, "load_latency", 0, 10000)                                                \
    X(PARAM_MISPREDICT_PENALTY, "mispredict_penalty", 0, 10000)                                    \
    X(PARAM_DECODE_WIDTH, "decode_width", 0, 16) /* 0: the front end is no limit */                \
    X(PARAM_DECODE_UOPS, "decode_uops", 0, 64)                                                     \
    X(PARAM_LAST_DECODER_HOLDS, "last_decoder_holds", 0, 1)                                        \
    X(PARAM_MICROCODE_SWITCH, "microcode_switch", 0, 1000)                                         \
    X(PARAM_FETCH_BYTES, "fetch_bytes", 0, 64)                                                     \
    X(PARAM_PREDECODE_WIDTH, "predecode_width", 0, 64)                                             \
    X(PARAM_UOP_CACHE, "uop_cache", 0, 1000000)                                                    \
    X(PARAM_UOP_CACHE_WIDTH, "uop_cache_width", 0, 64)                                             \
    X(PARAM_UOP_CACHE_LINE, "uop_cache_line", 0, 256)                                              \
    X(PARAM_UOP_CACHE_PIPES, "uop_cache_pipes", 0, 8)                                              \
    X(PARAM_UOP_CACHE_BURST, "uop_cache_burst", 0, 1000)                                           \
    X(PARAM_JUMP_BOUNDARY, "jump_boundary", 0, 256)                                                \
    X(PARAM_LOOP_COPIES, "loop_copies", 0, 64)                                                     \
    X(PARAM_LOOP_BUFFER_LINE, "loop_buffer_line", 0, 256)                                          \
    X(PARAM_TAKEN_BRANCHES, "taken_branches", 0, 64)                                               \
    X(PARAM_TARGET_SWITCH, "target_switch", 0, 1000)                                               \
    X(PARAM_SUSTAINED_WIDTH, "sustained_width", 0, 64)                                             \
    X(PARAM_ISSUE_DELAY, "issue_delay", 0, 16)                                                     \
    X(PARAM_PORT_ROUNDS, "port_rounds", 0, 1)                                                      \
    X(PARAM_COUNT_DELAY, "count_delay", 0, 4)                                                      \
    X(PARAM_UNCOUNT_DELAY, "uncount_delay", 0, 4)                                                  \
    X(PARAM_RESULT_BUSES, "result_buses", 0, 1)                                                    \
    X(PARAM_MOVE_SLOTS, "move_slots", 0, 16)                                                       \
    X(PARAM_MOVE_SLOTS_LINGER, "move_slots_linger", 0, 1)                                          \
    X(PARAM_MEMORY_DEPENDENCIES, "memory_dependencies", 0, 1)                                      \
    X(PARAM_FORWARDING_STALL, "forwarding_stall", 0, 10000)                                        \
    X(PARAM_CACHE_LOADS, "cache_loads", 0, 64)                                                     \
    X(PARAM_CACHE_WIDE_LOADS, "cache_wide_loads", 0, 64)                                           \
    X(PARAM_CACHE_LOAD_BYTES, "cache_load_bytes", 0, 64)                                           \
    X(PARAM_CACHE_STORES, "cache_stores", 0, 64)                                                   \
    X(PARAM_CACHE_STORE_BYTES, "cache_store_bytes", 0, 64)                                         \
    X(PARAM_STORE_LINE, "store_line", 0, 4096)                                                     \
    X(PARAM_LOAD_BOUNDARY, "load_boundary", 0, 256)                                                \
    X(PARAM_STORE_BOUNDARY, "store_boundary", 0, 256)                                              \
    X(PARAM_CONFLICT_LOAD, "conflict_load", 0, 1000)                                               \
    X(PARAM_CONFLICT_STORE, "conflict_store", 0, 1000)                                             \
    X(PARAM_STORE_SHARE, "store_share", 0, 100)                                                    \
    X(PARAM_ACCESS_DRAG, "access_drag", 0, 100)                                                    \
    X(PARAM_FLAGS_REGISTER, "flags_register", 0, A_REGISTER)                                       \
    X(PARAM_REGISTER_STACK, "register_stack", 0, A_REGISTER)                                       \
    X(PARAM_UPPER_MERGE, "upper_merge", 0, 1)                                                      \
    X(PARAM_UPPER_SWITCH, "upper_switch", 0, 10000)                                                \
    X(PARAM_VECTOR_BITS, "vector_bits", 128, 65536)                                                \
    X(PARAM_STACK_POINTER, "stack_pointer", 0, A_REGISTER)                                         \
    X(PARAM_INTEGER_RESULT, "integer_result", 0, A_REGISTER)                                       \
    X(PARAM_VECTOR_RESULT, "vector_result", 0, A_REGISTER)                                         \
    /* llvm-mca's settings, for which simulate -o is shorthand. A size of 0 keeps the model's. */  \
    X(PARAM_DISPATCH_SLOTS, "dispatch_slots", 0, 32767)                                            \
    X(PARAM_PHYSICAL_REGISTERS, "physical_registers", 0, 32767)                                    \
    X(PARAM_LOAD_QUEUE_SIZE, "load_queue_size", 0, 32767)                                          \
    X(PARAM_STORE_QUEUE_SIZE, "store_queue_size", 0, 32767)                                        \
    X(PARAM_UOP_QUEUE, "uop_queue", 0, 32767)                                                      \
    X(PARAM_UOP_QUEUE_FILL, "uop_queue_fill", 0, 32767)                                            \
    X(PARAM_CALL_LATENCY, "call_latency", 0, 32767)                                                \
    X(PARAM_MAY_ALIAS, "may_alias", 0, 1)                                                          \
    X(PARAM_HOOKS, "hooks", 0, 1)                                                                  \
    RUN_PARAMS(X)

#define AS_DEFAULT(constant, name, least, greatest, value) , [constant] = (value)
#define PARAM_DEFAULTS                                                                             \
    {                                                                                              \
        [PARAM_DISPATCH_WIDTH] = 1, [PARAM_CALL_LATENCY] = -1, [PARAM_HOOKS] = 1,                  \
        [PARAM_VECTOR_BITS] = 128 RUN_PARAMS(AS_DEFAULT)                                           \
    }

/* The first four are what a branch tests. The others name pairs, whose second instruction must use
 * the result of the first. */
#define CONDITIONS "equal unsigned signed other zero crypto address literal"
enum { CONDITIONS_ON_FLAGS = 0xf };

enum { TICKS = 12 }; /* in a cycle, for times that are averages */

/* What patches say of instructions, for the simulator's effects: X(constant, name, form, words).
 * They default to 0. trait.c has the forms; the enums below follow the order of the words. */
#define OPCODE_TRAITS(X)                                                                           \
    X(TRAIT_IDIOM, "idiom", FORM_IDIOM, "")                                                        \
    X(TRAIT_FIT, "fit", FORM_CHOICE, "all faster latency ports nothing")                           \
    X(TRAIT_RENAME_WIDTH, "rename_width", FORM_CYCLES, "")                                         \
    X(TRAIT_ELIMINATED, "eliminated", FORM_CHOICE, "no yes")                                       \
    X(TRAIT_MOVE_POOL, "move_pool", FORM_CHOICE, "none integer vector")                            \
    X(TRAIT_READS_RESULT, "reads_result", FORM_CHOICE, "no yes merges")                            \
    X(TRAIT_ACCUMULATOR, "accumulator", FORM_CYCLES, "")                                           \
    X(TRAIT_ACCUMULATOR_LATENCY, "accumulator_latency", FORM_CYCLES, "")                           \
    X(TRAIT_BACK_TO_BACK, "back_to_back", FORM_CYCLES, "")                                         \
    X(TRAIT_DOMAIN, "domain", FORM_CHOICE, "none integer float")                                   \
    X(TRAIT_BYPASS, "bypass", FORM_TICKS, "")                                                      \
    X(TRAIT_UPPER_HALVES, "upper_halves", FORM_CHOICE, "unchanged written cleared")                \
    X(TRAIT_ON_STACK, "on_stack", FORM_SET,                                                        \
      "reads reads-second updates copies pops pops-two pushes writes swaps")                       \
    X(TRAIT_READS_FLAGS, "reads_flags", FORM_CHOICE, "all carry others")                           \
    X(TRAIT_WRITES_FLAGS, "writes_flags", FORM_CHOICE, "all carry others")                         \
    X(TRAIT_STACK_STEP, "stack_step", FORM_STEP, "")                                               \
    X(TRAIT_MICRO_FUSION, "micro_fusion", FORM_CHOICE, "none decode pairs whole")                  \
    X(TRAIT_INDEXED, "indexed", FORM_CHOICE, "no yes")                                             \
    X(TRAIT_CONDITION, "condition", FORM_SET, CONDITIONS)                                          \
    X(TRAIT_FUSES_WITH, "fuses_with", FORM_SET, CONDITIONS)                                        \
    X(TRAIT_PREDECODE_STALL, "predecode_stall", FORM_CYCLES, "")                                   \
    X(TRAIT_DECODER, "decoder", FORM_SET, "first last")                                            \
    X(TRAIT_TAKEN_CYCLES, "taken_cycles", FORM_TICKS, "")                                          \
    X(TRAIT_PREFETCH, "prefetch", FORM_CHOICE, "no yes")                                           \
    X(TRAIT_WIDTH, "width", FORM_WIDTH, "")                                                        \
    X(TRAIT_ADDRESS, "address", FORM_TEXT, "")                                                     \
    X(TRAIT_UPDATES_BASE, "updates_base", FORM_CHOICE, "no yes")                                   \
    X(TRAIT_COMPUTES, "computes", FORM_TEXT, "")                                                   \
    X(TRAIT_MASKS, "masks", FORM_CHOICE, "no yes")                                                 \
    X(TRAIT_FORWARDING, "forwarding", FORM_TICKS, "")                                              \
    X(TRAIT_LATE_FORWARDING, "late_forwarding", FORM_CYCLES, "")                                   \
    X(TRAIT_MEMORY_RENAMING, "memory_renaming", FORM_CHOICE, "no yes predicted")                   \
    X(TRAIT_POINTER_CHASE, "pointer_chase", FORM_SET, "gives takes")                               \
    X(TRAIT_FLOPS, "flops", FORM_WIDTH, "")                                                        \
    X(TRAIT_LANES, "lanes", FORM_WIDTH, "")                                                        \
    X(TRAIT_SCALABLE_LANES, "scalable_lanes", FORM_WIDTH, "")                                      \
    X(TRAIT_COMBINES, "combines", FORM_CHOICE,                                                     \
      "no sum product and or xor min max keeps-op1 adds-to-op1 adds-to-op2 adds-to-op3")           \
    X(TRAIT_GATHERS, "gathers", FORM_CHOICE, "no yes")                                             \
    X(TRAIT_ATOMIC, "atomic", FORM_CYCLES, "")

enum { FIT_ALL, FIT_FASTER, FIT_LATENCY, FIT_PORTS, FIT_NOTHING };
enum { RESULT_UNREAD, RESULT_READ, RESULT_MERGED };
enum { POOL_NONE, POOL_INTEGER, POOL_VECTOR };
enum { DECODER_FIRST = 1 << 0, DECODER_LAST = 1 << 1 };
enum { FLAGS_ALL, FLAGS_CARRY, FLAGS_OTHERS };
enum { FUSION_NONE, FUSION_DECODE, FUSION_PAIRS, FUSION_WHOLE };
enum { RENAMING_NONE, RENAMING_EXACT, RENAMING_PREDICTED };
enum { COMBINES_SUM = 1, COMBINES_KEEPS_OP1 = 8, COMBINES_ADDS_TO_OP1 };
enum { UPPER_UNCHANGED, UPPER_WRITTEN, UPPER_CLEARED };
enum {
    STACK_READS = 1 << 0, /* the top */
    STACK_READS_SECOND = 1 << 1,
    STACK_UPDATES = 1 << 2, /* the register that it names */
    STACK_COPIES = 1 << 3,  /* to that register, without reading it */
    STACK_POPS = 1 << 4,
    STACK_POPS_TWO = 1 << 5,
    STACK_PUSHES = 1 << 6,
    STACK_WRITES = 1 << 7, /* the top, after any pop */
    STACK_SWAPS = 1 << 8,
};
enum { CHASE_GIVES = 1 << 0, CHASE_TAKES = 1 << 1 };

/* What a resource is for; a set. */
#define RESOURCE_ROLES                                                                             \
    "load store indexed-store stack-sync pipelined label assigned slow-wakeup alternating"
enum {
    ROLE_LOAD = 1 << 0,
    ROLE_STORE = 1 << 1,
    ROLE_INDEXED_STORE = 1 << 2,
    ROLE_STACK_SYNC = 1 << 3,
    ROLE_PIPELINED = 1 << 4,
    ROLE_LABEL = 1 << 5,
    ROLE_ASSIGNED = 1 << 6,
    ROLE_SLOW_WAKEUP = 1 << 7,
    ROLE_ALTERNATING = 1 << 8,
};

#define AS_CONSTANT(constant, ...) constant,
typedef enum { PROCESSOR_PARAMS(AS_CONSTANT) PARAM_COUNT } Param;
typedef enum { OPCODE_TRAITS(AS_CONSTANT) TRAIT_COUNT } Trait;

#endif
