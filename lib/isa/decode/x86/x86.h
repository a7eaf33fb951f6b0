/* The stages of the x86-64 decoder: fold the prefixes, find the row, read the operands, spell the
 * result. */
#ifndef LIB_X86_H
#define LIB_X86_H

#include "lib/isa/decode/decode.h"
#include "lib/isa/field.h"

/* ---- bytes.c: the part of an instruction that needs no table. Its prefixes, of whichever scheme,
 * are folded with the opcode byte and ModRM into a key, a context, and the register fields. ---- */

enum {
    X86_LONGEST = 15,
    /* Decoding reads no further than this before it compares the length with X86_LONGEST. */
    X86_WINDOW = 64,
};

typedef enum { X86_LEGACY, X86_3DNOW, X86_REX2, X86_VEX, X86_XOP, X86_EVEX, X86_SCHEMES } X86Scheme;

enum { X86_MAPS = 32 };

typedef struct {
    X86Scheme scheme;
    unsigned map, opcode;
} X86Key;

/* Where each part lies in a context. contrib/llvm-export/x86_probe.h has the same layout. */
enum {
    X86_AT_REGISTER_FORM = 6, /* below it are ModRM's reg and rm */
    X86_AT_ADDRESS_SIZE = 7,
    X86_AT_SIMD_PREFIX = 8,
    X86_AT_WIDE = 10,
    X86_AT_OPERAND_SIZE = 11,
    X86_AT_VECTOR_LENGTH = 12,
    X86_AT_EXTENDED_RM = 14,
    X86_AT_EVEX_X4 = 15,
    X86_AT_EVEX_B = 16,
    X86_AT_EVEX_Z = 17,
    X86_AT_MASKED = 18,
    X86_AT_NO_FLAGS = 19,
};

/* As a VEX prefix numbers them. */
typedef enum { X86_NO_REPEAT = 0, X86_REP = 2, X86_REPNE = 3 } X86Repeat;

typedef enum { X86_ES, X86_CS, X86_SS, X86_DS, X86_FS, X86_GS, X86_NO_SEGMENT } X86Segment;

typedef struct {
    X86Key key;
    uint32_t context;
    size_t size; /* up to ModRM, if there is one */
    bool lock, operand_size, address_size;
    X86Repeat repeat;
    X86Segment segment;
    /* Added to the three bits of ModRM or SIB that name a register, and not inverted. `rm` serves
     * when the operand is a register, `base` when it is an address. */
    unsigned reg, rm, base, index;
    unsigned vvvv, aaa, vector_length;
} X86Head;

/* ModRM and what follows it, when they make an address. */
typedef struct {
    size_t size; /* with ModRM */
    size_t displacement_size;
    bool has_sib, has_base;
    unsigned base, index, scale;
} X86Address;

/* `bytes` must have X86_WINDOW readable bytes. */
void x86_read_head(const uint8_t *bytes, X86Head *head);
X86Address x86_read_address(const X86Head *head, const uint8_t *modrm);

/* ---- tables.c: the exported tables. A row is parsed when it is first needed, and the X86Tables
 * own everything that they return. ---- */

enum {
    X86_OPERAND_LIMIT = 16,
    X86_TEMPLATE_LIMIT = 4,
    /* In the lists of address registers, after the general ones. */
    X86_ADDRESS_POINTER = 32,
    X86_ADDRESS_NO_INDEX = 33,
};

/* The five operands of an address. */
enum { X86_BASE, X86_SCALE, X86_INDEX, X86_DISPLACEMENT, X86_SEGMENT, X86_ADDRESS_OPERANDS };

/* A register, a number or a word that the value of a field stands for. */
typedef struct {
    const char *name, *text; /* as LLVM names it, and as an instruction prints it */
    bool allowed, is_number;
    int64_t number;
} X86Entry;

typedef struct {
    size_t count;
    X86Entry entries[];
} X86List;

/* The kinds up to X86_FROM_IS4 are fields that pick from a list. */
typedef enum {
    X86_FROM_FIXED,
    X86_FROM_REG,
    X86_FROM_RM,
    X86_FROM_VVVV,
    X86_FROM_AAA,
    X86_FROM_SCC,
    X86_FROM_LL,
    X86_FROM_IS4,
    X86_FROM_VSIB,
    X86_FROM_MEM,
    X86_FROM_SIBMEM,
    X86_FROM_SEGMENT,
    X86_FROM_NIBBLE,
    X86_FROM_UNSIGNED,
    X86_FROM_SIGNED,
    X86_FROM_RELATIVE,
} X86From;

/* Where one operand comes from, or the five of an address. */
typedef struct {
    X86From from;
    unsigned size; /* of an immediate, in bytes */
    const X86List *list;
} X86Source;

typedef struct {
    const char *opcode;
    Flow flow;
    bool has_modrm;
    bool has_address;
    bool needs_address_size; /* the prefix 67 selects this row */
    int64_t disp8_scale;
    unsigned unused_vvvv; /* the bits of vvvv that no operand reads, which must be 0 */
    size_t nsources;
    X86Source *sources;
    const char *templates[X86_TEMPLATE_LIMIT]; /* once x86_templates() has been asked */
} X86Form;

typedef struct {
    Table encodings, texts, lists;
    bool intel;
    const X86List *address64, *address32, *segments;
    struct X86Rows *rows[X86_SCHEMES][X86_MAPS]; /* for each opcode byte */
    Map lists_by_name;
    Arena arena;
} X86Tables;

extern const char *const x86_scheme_names[X86_SCHEMES]; /* as a key spells them */

/* x86_decoder's own, whose state is an X86Tables. The one feature is "intel", for text in Intel's
 * syntax. */
void *x86_tables_open(const char *features);
void x86_tables_close(void *decoder);
/* NULL if no instruction is encoded so. */
X86Form *x86_form(X86Tables *tables, X86Key key, uint32_t context);
/* The templates to try in turn; NULL ends them. */
const char *const *x86_templates(X86Tables *tables, X86Form *form);
const X86List *x86_list(X86Tables *tables, const char *name, size_t length);

/* ---- operands.c: the operands, in LLVM's order, read from the bytes as the form says ---- */

typedef struct {
    const X86Entry *reg; /* NULL for a number and for an absent register */
    bool is_number;
    bool is_relative; /* to the end of the instruction */
    uint8_t offset;   /* of the number's bytes in the instruction; 0 if it has none */
    int64_t number;   /* with a symbol, what is added to it */
    const char *symbol;
} X86Operand;

/* It borrows from the tables, and its symbols from the relocations. */
typedef struct {
    X86Head head;
    X86Form *form;
    size_t size;
    bool has_target;
    uint64_t target;
    size_t noperands;
    X86Operand operands[X86_OPERAND_LIMIT];
} X86Insn;

/* False if the code does not start with an instruction. */
bool x86_read(X86Tables *tables, const Code *code, X86Insn *insn);

#endif
