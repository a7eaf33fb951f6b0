/* 64-bit RISC-V: instruction lengths, ISA strings, and the vector type that vsetvli sets. */
#include "fixed.h"

#include "lib/isa/field.h"
#include "lib/text.h"

#include <ctype.h>
#include <stdlib.h>

enum { RD = 0x1f << 7, RS1 = 0x1f << 15, RA = 1, KEY_BITS = 0x707f, COMPRESSED_KEY_BITS = 0xe003 };

static const FlowRule flows[] = {
    {"JALR", FLOW_RETURN, RD | RS1, RA << 15},
    {"C_JR", FLOW_RETURN, RD, RA << 7},
    {"JAL JALR", FLOW_JUMP, RD, 0},
    {"C_J C_JR CM_JT", FLOW_JUMP, 0, 0},
    {"JAL JALR C_JALR CM_JALT", FLOW_CALL, 0, 0},
    {"CM_POPRET CM_POPRETZ QC_CM_POPRET QC_CM_POPRETZ MRET MNRET SRET DRET", FLOW_RETURN, 0, 0},
    {"EBREAK C_EBREAK UNIMP C_UNIMP", FLOW_TRAP, 0, 0},
    {"ADDI", FLOW_NOP, UINT32_MAX, 0x13},
    {"C_NOP", FLOW_NOP, 0, 0},
};

typedef struct {
    Fixed *fixed;
    Map enabled; /* a name that is switched off again keeps its entry, with a NULL value */
    Table extensions;
    Arena arena;
} Riscv;

/* What a name implies, directly or not; NULL if it is unknown. */
static char *implied_by(Riscv *riscv, const char *name)
{
    return table_value(&riscv->extensions, name, &riscv->arena);
}

/* An object from a newer toolchain may name extensions that we lack, so this only warns. */
static void enable(Riscv *riscv, const char *name)
{
    char *implied = implied_by(riscv, name);

    if (!implied) {
        SCOPED(buf_free) Buf nearest = {0};
        table_suggest(&riscv->extensions, name, &nearest);
        warn_at(NOWHERE, "ignoring the unknown RISC-V extension \"%s\"%s", name,
                buf_text(&nearest));
        return;
    }
    for (; name; name = next_word(&implied, " "))
        map_add(&riscv->enabled, TEXT_KEY(name))->value = riscv;
}

/* Whatever implies the extension goes with it. */
static void disable(Riscv *riscv, const char *name)
{
    for (size_t i = 0; i < riscv->enabled.count; i++) {
        MapEntry *entry = &riscv->enabled.entries[i];
        char *implied = implied_by(riscv, entry->key);
        for (const char *other = entry->key; other;
             other = implied ? next_word(&implied, " ") : NULL)
            if (strcmp(other, name) == 0)
                entry->value = NULL;
    }
}

static char *skip_version(char *text)
{
    static const char digits[] = "0123456789";
    const size_t major = strspn(text, digits);
    const bool minor = major && text[major] == 'p' && isdigit((unsigned char)text[major + 1]);
    return minor ? text + major + 1 + strspn(text + major + 1, digits) : text + major;
}

/* A name with perhaps a version, as in zba1p0; zvl128b and rva23u64 have digits of their own. */
static void enable_word(Riscv *riscv, char *word)
{
    if (!implied_by(riscv, word))
        for (char *end = word + 1; *end; end++)
            if (!*skip_version(end)) {
                *end = '\0';
                break;
            }
    enable(riscv, word);
}

/* Single letters with their versions, up to a longer name: imafdc, i2p1, gczba. */
static void enable_letters(Riscv *riscv, char *letters)
{
    static const char *const general[] = {"i", "m", "a", "d", "zicsr", "zifencei"};

    for (; *letters && !strchr("sxz", *letters); letters = skip_version(letters + 1)) {
        if (*letters != 'g')
            enable(riscv, (char[]){*letters, '\0'});
        for (size_t i = 0; *letters == 'g' && i < COUNT(general); i++)
            enable(riscv, general[i]);
    }
    if (*letters)
        enable_word(riscv, letters);
}

/* An ISA string, a profile or a CPU, with more extensions after underscores. */
static void enable_isa(Riscv *riscv, char *isa)
{
    const char *whole = arena_strdup(&riscv->arena, isa);
    char *first = next_word(&isa, "_");

    if (first && past_prefix(first, "rv64"))
        enable_letters(riscv, first + 4);
    else if (first && past_prefix(first, "rv32"))
        die("%s: 32-bit RISC-V is not supported", whole);
    else if (first && strcmp(first, "rva23") == 0)
        enable(riscv, "rva23s64");
    else if (first && implied_by(riscv, first))
        enable(riscv, first);
    else
        die("\"%s\" is not an ISA string such as rv64gcv_zba, a RISC-V profile or a CPU", whole);
    for (char *part; (part = next_word(&isa, "_"));)
        enable_letters(riscv, part);
}

/* A list of ISA strings and of changes, +NAME or -NAME. Changes alone apply to the default. */
static void read_features(Riscv *riscv, const char *features)
{
    char *rest = arena_strdup(&riscv->arena, features);

    for (char *c = rest; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    if (strchr("+-", rest[strspn(rest, ", ")]))
        enable(riscv, "default");
    for (char *item; (item = next_word(&rest, ", "));) {
        const char *experimental = past_prefix(item + 1, "experimental-");
        const char *name = experimental ? experimental : item + 1;

        if (*item == '+')
            enable(riscv, name);
        else if (*item == '-')
            disable(riscv, name);
        else
            enable_isa(riscv, item);
    }
}

static void *open_riscv(const char *features)
{
    Riscv *riscv = xcalloc(1, sizeof *riscv);

    table_open(&riscv->extensions, "riscv64", "extensions", "name\timplies");
    read_features(riscv, features ? features : "");
    riscv->fixed = fixed_open("riscv64", flows, COUNT(flows), &riscv->enabled);
    return riscv;
}

static size_t length_of(uint8_t first)
{
    if ((first & 0x03) != 0x03)
        return 2;
    if ((first & 0x1f) != 0x1f)
        return 4;
    if ((first & 0x3f) != 0x3f)
        return 6;
    return (first & 0x7f) != 0x7f ? 8 : 2;
}

/* The vector type is in bits 20 and up: three for LMUL, then three for SEW. */
static void write_hints(const uint8_t *bytes, Buf *hints)
{
    static const char *const lmuls[] = {"M1", "M2", "M4", "M8", NULL, "MF8", "MF4", "MF2"};
    const unsigned type = (unsigned)(bytes[2] >> 4 | bytes[3] << 4);
    const unsigned lmul = type & 7, sew = type >> 3 & 7;

    if (lmuls[lmul] && sew < 4)
        buf_printf(hints, "lmul=%s sew=E%u", lmuls[lmul], 8U << sew);
}

static bool decode_riscv(void *decoder, const Code *code, Decoded *out)
{
    const Riscv *riscv = decoder;
    const size_t size = code->size ? length_of(code->bytes[0]) : 2;
    const char *opcode =
        fixed_decode(riscv->fixed, code, size, size == 2 ? COMPRESSED_KEY_BITS : KEY_BITS, out);

    if (opcode && !code->brief &&
        (strcmp(opcode, "VSETVLI") == 0 || strcmp(opcode, "VSETIVLI") == 0))
        write_hints(code->bytes, &out->hints);
    return opcode != NULL;
}

static void close_riscv(void *decoder)
{
    Riscv *riscv = decoder;

    fixed_close(riscv->fixed);
    map_free(&riscv->enabled);
    table_close(&riscv->extensions);
    arena_free(&riscv->arena);
    free(riscv);
}

const Decoder riscv_decoder = {open_riscv, decode_riscv, close_riscv};
