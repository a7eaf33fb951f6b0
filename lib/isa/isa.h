/* What LLVM knows of an architecture: registers and opcodes, and the notation for instructions.
 * An Isa owns everything that it returns, and reads an opcode's row when it is first asked for. */
#ifndef LIB_ISA_H
#define LIB_ISA_H

#include "lib/isa/field.h"

enum { OPERAND_LIMIT = 16 };

typedef uint16_t RegId; /* below isa_register_count(); 0 is %noreg */

typedef struct {
    const RegId *ids;
    size_t count;
} RegList;

/* Whether an explicit or implicit write to a register also zeroes the rest of its supers. */
typedef enum {
    CLEARS_NEVER,
    CLEARS_ALWAYS,
    CLEARS_BY_OPCODE, /* if the opcode has OPCODE_CLEARS */
} Clears;

typedef struct {
    const char *name;
    RegList subs, supers; /* transitive, without the register itself */
    Clears clears;
    bool constant; /* hard-wired, so it carries no dependency */
} Register;

enum {
    OPCODE_LOAD = 1 << 0,
    OPCODE_STORE = 1 << 1,
    OPCODE_SIDE_EFFECTS = 1 << 2,
    OPCODE_CALL = 1 << 3,
    OPCODE_RETURN = 1 << 4,
    OPCODE_BRANCH = 1 << 5,
    OPCODE_INDIRECT = 1 << 6,       /* a branch to a computed address */
    OPCODE_NO_FALLTHROUGH = 1 << 7, /* a branch with it is unconditional */
    OPCODE_VARIADIC = 1 << 8,
    OPCODE_VARIADIC_DEFS = 1 << 9,
    OPCODE_LOAD_BARRIER = 1 << 10,
    OPCODE_STORE_BARRIER = 1 << 11,
    OPCODE_CLEARS = 1 << 12,
    OPCODE_PSEUDO = 1 << 13,
};

/* What an opcode expects of an operand. */
typedef struct {
    bool is_register;
    bool is_memory; /* part of an address, where LLVM says so (x86) */
    bool is_target; /* relative to the program counter */
    int8_t tied_to; /* the result that must be the same register, or -1 */
} OperandInfo;

typedef struct {
    const char *name;
    size_t number;  /* 0, 1, 2... in the order in which this Isa was first asked for them */
    uint32_t flags; /* OPCODE_* */
    uint16_t class_id;
    uint8_t noperands;
    uint8_t ndefs;        /* the first operands are results */
    uint8_t first_memory; /* the first operand with is_memory, or OPERAND_LIMIT */
    OperandInfo operands[OPERAND_LIMIT];
    RegList implicit_uses, implicit_defs; /* in LLVM's order */
    RegId hidden_def;           /* the implicit def that llvm-mca's stack engine drops, or 0 */
    const char *class_by_hints; /* a rule, or "" */
} Opcode;

typedef enum { OPERAND_REG, OPERAND_IMM, OPERAND_FLOAT, OPERAND_SYMBOL } OperandKind;

typedef struct {
    OperandKind kind;
    RegId reg;     /* 0 unless it is a register */
    int64_t value; /* an immediate; for a symbol, a hash of its spelling */
} Operand;

enum { PREFIX_LOCK = 1 << 0, PREFIX_REP = 1 << 1 };

typedef struct {
    const Opcode *opcode;
    uint8_t prefixes; /* PREFIX_* */
    uint8_t noperands;
    Operand operands[OPERAND_LIMIT];
} Insn;

typedef struct Isa Isa;

/* "x86_64", "aarch64" or "riscv64" for a triple or an architecture's name; NULL for others. */
const char *arch_of_triple(const char *triple);

Isa *isa_open(const char *arch);
void isa_close(Isa *isa);
const char *isa_name(const Isa *isa);

size_t isa_register_count(Isa *isa);
const Register *isa_register(Isa *isa, RegId id);
/* A name of `length` bytes, which may be %noreg; a failure's cause is appended to `why`, unless
 * that is NULL. */
bool isa_parse_register(Isa *isa, const char *name, size_t length, RegId *id, Buf *why);
/* The same for a name in a model or a patch, where an unknown one is fatal. */
RegId isa_need_register(Isa *isa, RowPlace from, const char *name);
/* The registers named in a field of a model file, which is cut up. */
RegList isa_register_list(Isa *isa, const Cursor *row, char *names);
/* The table of opcodes, to walk over their names and classes: the first two fields. */
const Table *isa_opcode_table(const Isa *isa);
/* NULL if there is no such opcode. */
const Opcode *isa_find_opcode(Isa *isa, const char *name);
const Opcode *isa_find_opcode_n(Isa *isa, const char *name, size_t length);
/* Appends the nearest opcodes, as nearest_suggest() does. */
void isa_suggest_opcode(Isa *isa, const char *name, Buf *message);

/* Parses "ADD64rr RAX RAX R13", which ends at a NUL or ';', and the words of the `prefixes`
 * column. On failure it appends the cause to `why`, with the nearest names for an unknown one;
 * insn->opcode is then set if at least that was known. */
bool insn_parse(Isa *isa, const char *text, const char *prefixes, Insn *insn, Buf *why);

#endif
