/* The set-up, helpers and breakers of x86-64 snippets. */
#include "x86_forms.h"

#include "lib/isa/patterns.h"

enum { RAX = 0, RDX = 2, RSP = 4, RBP = 5, RDI = 7, LINE = 64, X87_DEPTH = 7 };

#define PUT(code, ...)                                                                             \
    buf_add(code, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

typedef enum { NO_PREFIX, PREFIX_66 } SimdPrefix;

static uint8_t modrm(unsigned mod, unsigned reg, unsigned rm)
{
    return (uint8_t)(mod << 6 | (reg & 7) << 3 | (rm & 7));
}

static uint8_t rex(bool wide, unsigned reg, unsigned rm)
{
    return (uint8_t)(0x40 | (unsigned)wide << 3 | reg >> 3 << 2 | rm >> 3);
}

/* Legacy SSE code must not meet VEX code. */
static bool uses_vex(const Form *form)
{
    return ((const X86Encoding *)form->encoding)->key.scheme >= X86_VEX;
}

static bool uses_x87(const Form *form)
{
    const X86Key *key = &((const X86Encoding *)form->encoding)->key;

    return key->scheme == X86_LEGACY && key->map == 0 && key->opcode >> 3 == 0xd8 >> 3;
}

/* An instruction of map 1, in the form's own kind of encoding. */
typedef struct {
    SimdPrefix prefix;
    uint8_t opcode;
    bool wide, long_vector, from_scratch;
    unsigned reg, vvvv, rm;
} Simd;

static void put_simd(bool vex, Simd simd, Buf *code)
{
    if (vex) {
        PUT(code, 0xc4, (uint8_t)((~(unsigned)rex(false, simd.reg, simd.rm) & 7) << 5 | 1),
            (uint8_t)((unsigned)simd.wide << 7 | (~simd.vvvv & 15) << 3 |
                      (unsigned)simd.long_vector << 2 | simd.prefix));
    } else {
        if (simd.prefix == PREFIX_66)
            PUT(code, 0x66);
        if (simd.wide || simd.reg > 7 || simd.rm > 7)
            PUT(code, rex(simd.wide, simd.reg, simd.rm));
        PUT(code, 0x0f);
    }
    PUT(code, simd.opcode,
        simd.from_scratch ? modrm(0, simd.reg, RDI) : modrm(3, simd.reg, simd.rm));
}

static void put_movabs_rax(uint64_t value, Buf *code)
{
    PUT(code, 0x48, 0xb8);
    put_number(code, value, sizeof value);
}

/* A chain of roots would soon reach 1, which is easy. The number just below 1 is its own root. */
static uint64_t data_pattern(const Form *form)
{
    static const uint64_t above_one[] = {0x3f8003013f800301, 0x3ff0006012345679,
                                         0x3c013c013c013c01, [DATA_ONE] = 1};
    static const uint64_t below_one[] = {0x3f7fffff3f7fffff, 0x3fefffffffffffff,
                                         0x3bff3bff3bff3bff, [DATA_ONE] = 1};
    static const uint64_t one[] = {0x3f8000003f800000, 0x3ff0000000000000,
                                   0x3c003c003c003c00, [DATA_ONE] = 1};

    return (form->variety == EASY_DATA                                    ? one
            : form->depends_on_data && strstr(form->opcode->name, "SQRT") ? below_one
                                                                          : above_one)[form->data];
}

/* Saves what a function must keep, and fills the first line of the scratch memory with data. */
static void begin(const Form *form, Buf *code)
{
    PUT(code, 0x53, 0x55, 0x41, 0x54, 0x41, 0x55, 0x41, 0x56, 0x41, 0x57); /* push */
    PUT(code, 0x48, 0x89, modrm(3, RSP, RBP));                             /* mov %rsp, %rbp */
    put_movabs_rax(data_pattern(form), code);
    for (unsigned at = 0; at < form->vector_bytes || at < 16; at += 8)
        PUT(code, 0x48, 0x89, modrm(1, RAX, RDI), (uint8_t)at);
    for (int i = 0; i < X87_DEPTH && uses_x87(form); i++)
        PUT(code, 0xd9, 0xe8); /* fld1 */
}

static void separate(Buf *code)
{
    PUT(code, 0x0f, 0x1f, 0x00); /* nopl (%rax) */
}

static void end(const Form *form, Buf *code)
{
    if (form->dialect >= DIALECT_AVX)
        PUT(code, 0xc5, 0xf8, 0x77);                                             /* vzeroupper */
    PUT(code, 0x48, 0x89, modrm(3, RBP, RSP), 0x0f, 0x77);                       /* mov; emms */
    PUT(code, 0x41, 0x5f, 0x41, 0x5e, 0x41, 0x5d, 0x41, 0x5c, 0x5d, 0x5b, 0xc3); /* pop; ret */
}

/* Small, so that it serves as a shift count, a bit's offset or a length. */
static void set_general(const Form *form, unsigned number, Holds holds, Buf *code)
{
    enum { DIVIDEND = 100 };
    uint8_t value = holds == HOLDS_INDEX ? 0 : (uint8_t)(5 + 2 * number);

    if (holds == HOLDS_ADDRESS) {
        PUT(code, rex(true, number, RDI), 0x8d, modrm(2, number, RDI), 0, 0x28, 0, 0); /* lea */
        return;
    }
    if (form->variety == HARD_DATA && number == RAX) { /* the most that a signed quotient holds */
        const char *name = form->opcode->name;
        put_movabs_rax(strstr(name, "16")   ? INT16_MAX
                       : strstr(name, "32") ? INT32_MAX
                                            : INT64_MAX,
                       code);
        return;
    }
    if (form->data == DATA_ONE && holds != HOLDS_INDEX)
        value = number == RAX ? DIVIDEND : number != RDX;
    if (number > 7)
        PUT(code, rex(false, 0, number));
    PUT(code, (uint8_t)(0xb8 | (number & 7)), value, 0, 0, 0);
}

static void set_vector(const Form *form, unsigned number, Holds holds, Buf *code)
{
    Simd simd = {PREFIX_66, .reg = number, .vvvv = number, .rm = number};

    if (holds == HOLDS_DATA && form->vector_bytes == LINE) {
        PUT(code, 0x62, number > 7 ? 0x71 : 0xf1, 0x7c, 0x48, 0x10, modrm(0, number, RDI));
        return;
    }
    /* The long pcmpeqd needs AVX2, which a masked move of AVX does not. */
    if (holds == HOLDS_ONES && !form->clears_mask)
        simd = (Simd){.opcode = 0xc2, .reg = number, .vvvv = number, .rm = number}; /* vcmptrueps */
    else if (holds == HOLDS_DATA)
        simd = (Simd){.opcode = 0x10, .from_scratch = true, .reg = number}; /* movups */
    else
        simd.opcode = holds == HOLDS_ZERO ? 0xef : 0x76; /* pxor, pcmpeqd */
    simd.long_vector = form->vector_bytes > 16 && holds != HOLDS_ZERO;
    put_simd(uses_vex(form), simd, code);
    if (simd.opcode == 0xc2)
        PUT(code, 0x0f);
}

static void set(const Form *form, Unit unit, Holds holds, Buf *code)
{
    const unsigned number = unit.number;

    if (unit.file == FILE_GENERAL)
        set_general(form, number, holds, code);
    else if (unit.file == FILE_VECTOR)
        set_vector(form, number, holds, code);
    else if (unit.file == FILE_MASK) /* kxnorq %k0, %k0 */
        put_simd(true, (Simd){.opcode = 0x46, .wide = true, .long_vector = true, .reg = number},
                 code);
    else if (unit.file == FILE_MMX) /* movq */
        put_simd(false, (Simd){.opcode = 0x6f, .from_scratch = true, .reg = number}, code);
    else if (unit.file == FILE_FLAGS) /* test %ebp, %ebp */
        PUT(code, 0x85, modrm(3, RBP, RBP));
}

/* The condition must read a flag that the form writes. */
static uint8_t condition_after(const Form *form)
{
    enum { OVERFLOW = 0, CARRY = 2, ZERO = 4 };

    if (name_matches(form->opcode->name, "ADOX*"))
        return OVERFLOW;
    return name_matches(form->opcode->name, "BT* ADCX* R[OC][LR]* CMC MUL* IMUL*") ? CARRY : ZERO;
}

static void carry(const Form *form, Unit from, Unit to, Buf *code)
{
    const bool leaves = from.file == FILE_GENERAL;
    const Unit other = leaves ? to : from;
    const unsigned general = leaves ? from.number : to.number;

    if (other.file == FILE_GENERAL) /* xor */
        PUT(code, rex(true, from.number, to.number), 0x31, modrm(3, from.number, to.number));
    else if (other.file == FILE_FLAGS && leaves) /* test */
        PUT(code, rex(true, general, general), 0x85, modrm(3, general, general));
    else if (other.file == FILE_FLAGS) /* setcc */
        PUT(code, rex(false, 0, general), 0x0f, 0x90 | condition_after(form), modrm(3, 0, general));
    else if (other.file == FILE_MASK) /* kmovw */
        put_simd(true, (Simd){.opcode = leaves ? 0x92 : 0x93, .reg = to.number, .rm = from.number},
                 code);
    else /* movq */
        put_simd(uses_vex(form),
                 (Simd){other.file == FILE_VECTOR ? PREFIX_66 : NO_PREFIX, leaves ? 0x6e : 0x7e,
                        .wide = true, .reg = other.number, .rm = general},
                 code);
}

static void balance(const Form *form, Buf *code)
{
    if (form->stack_growth > 0)
        PUT(code, 0xdd, 0xd8); /* fstp %st(0) */
    else
        PUT(code, 0xd9, 0xc4); /* fld %st(4) */
}

const Target x86_target = {
    .arch = "x86_64",
    .triple = "x86_64-unknown-linux-gnu",
    .decoder = &x86_decoder,
    .names = {"RAX RCX RDX RBX RSP RBP RSI RDI R8 R9 R10 R11 R12 R13 R14 R15", "ZMM%u", "K%u",
              "MM%u", "ST%u", "EFLAGS"},
    .usable = {0xffff & ~(1U << RSP | 1U << RBP | 1U << RDI), 0xffff, 0xfe, 0xff, 0x7e},
    .reserved = 1U << RSP | 1U << RBP | 1U << RDI,
    .scratch = RDI,
    .harmless =
        "LOCK_* DIV* IDIV* CLC STC CMC CLD ?FENCE PAUSE RDTSC* RDRAND* RDSEED* RDPID64 RD?SBASE* "
        "VZERO* V*COMPRESS* V*EXPAND* VMOVSH2W* VCOMISBF16* V*COMXS* "
        "ENDBR64 *STMXCSR MMX_* *MASKMOVDQU64 CLFLUSH* CLWB CLDEMOTE MOVDIRI* MOVS? STOS? LODS? "
        "SCAS? "
        "CMPS? XTEST SERIALIZE *_F *_F[0-9]* *_F[IPSr]* FCOM32m FCOM64m FCOMP??m FICOM* FLDL* "
        "FLDPI "
        "FSIN FCOS F2XM1 FRNDINT FSCALE FPREM* FNOP FNSTCW16m FNSTSWm WAIT",
    .unfit = "POPF* LEAVE* XLAT *_PREFIX MOV*[0-9]ao* MOV*o[0-9]*a LD_F80m UCOM_FPPr",
    .list_encodings = x86_list_encodings,
    .find_form = x86_find_form,
    .vary = x86_vary,
    .encode = x86_encode,
    .begin = begin,
    .separate = separate,
    .end = end,
    .set = set,
    .carry = carry,
    .balance = balance,
};
