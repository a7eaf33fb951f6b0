/* What snippets needs of an architecture: how to encode an opcode with chosen registers, and a few
 * instructions to set registers and to carry a dependency from one to another. */
#ifndef SNIPPETS_TARGET_H
#define SNIPPETS_TARGET_H

#include "lib/isa/extensions.h"
#include "lib/isa/reader.h"
#include "lib/model/model.h"

typedef enum {
    FILE_GENERAL,
    FILE_VECTOR,
    FILE_MASK,
    FILE_MMX,
    FILE_X87,
    FILE_FLAGS,
    FILE_COUNT
} File;

/* A whole register, such as RAX for AL. */
typedef struct {
    File file;
    unsigned number;
} Unit;

/* The whole registers that a register is part of: several for a tuple. */
typedef struct {
    File file;
    uint32_t numbers; /* 0 if it is in none of the files */
} Units;

/* The CPU that snippets are written for. It owns the encodings of its forms. */
typedef struct {
    const struct Target *target;
    Model *model; /* LLVM's */
    Extensions *extensions;
    InsnReader reader; /* it borrows the model's Isa, and has no facts */
    Units *units;      /* for each RegId */
    Map encodings;     /* opcode -> Form.encoding */
    Arena arena;
} Machine;

enum { FIELD_LIMIT = 8, CHOICE_LIMIT = 32, NO_FIELD = -1, PORT_LIMIT = 32, PORT_NAME_SIZE = 16 };
/* From this place on, loads too keep clear of the lines that the lower ones use. Their offsets
 * differ in the low ten bits, by which a core may pair a load with a store. */
enum { BLOCKER_PLACE = 40 };

/* What a register must hold. */
typedef enum {
    HOLDS_DATA,
    HOLDS_ADDRESS, /* of the scratch memory */
    HOLDS_ZERO,    /* the indices of a gather */
    HOLDS_INDEX,   /* 0 too, in a general register */
    HOLDS_ONES,    /* a mask */
} Holds;

typedef enum { DATA_SINGLES, DATA_DOUBLES, DATA_HALVES, DATA_ONE } Data;

/* Other operands for the same opcode. The usual ones are a plain address, a small integer dividend,
 * and reals with all their digits. */
typedef enum { USUAL, INDEXED, HARD_DATA, EASY_DATA, VARIETIES } Variety;

/* Vector code of two dialects must not be mixed: the core would switch its state, or its ports. */
typedef enum { ANY_DIALECT, DIALECT_SSE, DIALECT_AVX, DIALECT_512, DIALECTS } Dialect;

/* Bits of the encoding that choose a register. Tied operands share a field. */
typedef struct {
    RegId choices[CHOICE_LIMIT]; /* for each value; 0 where it is not to be used */
    Holds holds;
} Field;

/* A place where a value enters or leaves the instruction. */
typedef struct {
    char name[PORT_NAME_SIZE]; /* op2, or an implicit register's */
    int field;                 /* or NO_FIELD */
    Units fixed;               /* its file in any case; its numbers if it has no field */
    bool is_result;
    Holds holds;
} Port;

/* One way to encode an opcode, and what LLVM's tables do not say of it. */
typedef struct {
    Machine *machine;
    const Opcode *opcode;
    const Opcode *decoded; /* itself, or the opcode whose bytes and operands it shares */
    size_t nfields;
    Field fields[FIELD_LIMIT];
    int field_of[OPERAND_LIMIT]; /* or NO_FIELD */
    RegId fixed[OPERAND_LIMIT];  /* a register that the encoding does not let us choose, or 0 */

    Variety variety;
    Dialect dialect;
    Data data;             /* for its vectors and memory */
    unsigned vector_bytes; /* of its widest register, if the set-up depends on that */
    bool depends_on_data;
    bool merges_flags; /* it may keep the old flags, so it waits for them */
    bool clears_mask;  /* as a gather does */
    bool on_stack_top; /* x87: it reads and writes ST0 without naming it */
    int stack_growth;  /* x87 */

    void *encoding; /* the target's own */

    Port ports[PORT_LIMIT]; /* these follow from the rest */
    size_t nports;
} Form;

typedef struct Target {
    const char *arch, *triple;
    const Decoder *decoder;
    /* The whole registers of each file by number: a format with %u, or names between spaces. */
    const char *names[FILE_COUNT];
    uint32_t usable[FILE_COUNT]; /* a bit for each that a snippet may choose */
    uint32_t reserved;           /* general registers that nothing may change, or time */
    unsigned scratch;            /* the general register that points to memory */
    /* Opcodes with side effects are left out, since most are for the kernel, unless `harmless`. The
     * `unfit` need operands that we do not set up, or would wreck the harness. */
    const char *harmless, *unfit;

    void (*list_encodings)(Machine *machine);
    /* Fills in a form that has its machine and opcode. False if that has no encoding, or cannot be
     * timed as a row of copies. */
    bool (*find_form)(Form *form);
    /* Adapts a usual form to its variety; false if that would show nothing. It may be NULL. */
    bool (*vary)(Form *form);

    /* The rest append machine code. `values` has one for each field; stores move by `place`. */
    void (*encode)(const Form *form, const unsigned values[], unsigned place, Buf *code);
    void (*begin)(const Form *form, Buf *code); /* NULL if nothing needs saving */
    /* Does nothing, but keeps the end of the set-up from passing for a part of the snippet. */
    void (*separate)(Buf *code);
    void (*end)(const Form *form, Buf *code);
    /* Depends on no other register, so it also breaks a dependency. */
    void (*set)(const Form *form, Unit unit, Holds holds, Buf *code);
    /* One of the two is a general register. Between two of them it is an exclusive or. It takes
     * one cycle on every core if both are general registers or flags. */
    void (*carry)(const Form *form, Unit from, Unit to, Buf *code);
    /* Undoes the form's stack_growth. */
    void (*balance)(const Form *form, Buf *code);
} Target;

extern const Target x86_target, aarch64_target;

/* Appends `size` bytes, the lowest first. */
static inline void put_number(Buf *code, uint64_t number, size_t size)
{
    for (size_t i = 0; i < size; i++)
        buf_putc(code, (char)(number >> 8 * i));
}

/* Decodes the first instruction into machine->reader.decoded. */
static inline bool machine_decode(Machine *machine, const char *bytes, size_t size)
{
    InsnReader *reader = &machine->reader;

    return reader->decoder->decode(
        reader->state, &(Code){(const uint8_t *)bytes, size, .address = 0}, &reader->decoded);
}

#endif
