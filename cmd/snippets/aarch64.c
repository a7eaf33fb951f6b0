/* AArch64's forms, and the set-up, helpers and breakers of its snippets. */
#include "target.h"

#include "lib/isa/patterns.h"

#include <stdlib.h>

enum { BASE_BIT = 5, OFFSET_BIT = 16, TRIES = 64, ZERO_REGISTER = 31 };

/* Form.encoding: the opcode's first row, a word of it, and where in that each field lies. */
typedef struct {
    uint32_t mask, value;
    const char *operands;
    uint32_t word;
    uint32_t masks[FIELD_LIMIT];
} Encoding;

static void list_encodings(Machine *machine)
{
    enum { MASK = 2, VALUE, WHEN, OPCODE, OPERANDS, COLUMNS = 9 };
    SCOPED(table_close) Table table;
    char *row[COLUMNS];

    table_open(&table, "aarch64", "encodings",
               "key\trank\tmask\tvalue\twhen\topcode\toperands\ttarget\textensions");
    for (Cursor rows = table_scan(&table, ""); cursor_next(&rows, &machine->arena, row, COLUMNS);) {
        Encoding *encoding =
            map_object(&machine->encodings, TEXT_KEY(row[OPCODE]), sizeof *encoding);

        if (!encoding->operands)
            *encoding =
                (Encoding){(uint32_t)strtoul(row[MASK], NULL, 16),
                           (uint32_t)strtoul(row[VALUE], NULL, 16), .operands = row[OPERANDS]};
    }
}

static void put(Buf *code, uint32_t word)
{
    put_number(code, word, sizeof word);
}

static bool decodes_as(const Form *form, uint32_t word, Insn *insn)
{
    const uint8_t bytes[] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16),
                             (uint8_t)(word >> 24)};

    return insn_read(&form->machine->reader, &(Code){.bytes = bytes, .size = 4}, insn) &&
           insn->opcode == form->opcode;
}

/* The value's bits, spread over those of the mask. */
static uint32_t deposit(uint32_t value, uint32_t mask)
{
    uint32_t word = 0;

    for (; mask; mask &= mask - 1, value >>= 1)
        word |= value & 1 ? mask & -mask : 0;
    return word;
}

/* The bits that an operand's template, such as <b4:0|X0>, reads. */
static uint32_t bits_of_template(const char *text)
{
    uint32_t mask = 0;

    for (; *text && !strchr("| ", *text); text++) {
        char *rest;

        if (*text != 'b')
            continue;
        const unsigned long high = strtoul(text + 1, &rest, 10) % 32;
        const unsigned long low = *rest == ':' ? strtoul(rest + 1, NULL, 10) % 32 : high;
        mask |= (uint32_t)((2ULL << high) - (1ULL << low));
    }
    return mask;
}

/* Returns the bits of all the fields. */
static uint32_t find_fields(Form *form, Encoding *encoding)
{
    const char *operands = encoding->operands;
    uint32_t all = 0;

    for (size_t i = 0; i < OPERAND_LIMIT; i++) {
        const uint32_t mask =
            form->opcode->operands[i].is_register ? bits_of_template(operands) : 0;
        size_t field = 0;

        while (field < form->nfields && encoding->masks[field] != mask)
            field++;
        form->field_of[i] = mask && field < FIELD_LIMIT ? (int)field : NO_FIELD;
        if (form->field_of[i] == (int)form->nfields)
            encoding->masks[form->nfields++] = mask;
        all |= mask;
        operands += strcspn(operands, " ");
        operands += *operands == ' ';
    }
    return all;
}

/* Immediates are the smallest that the opcode allows, but not 0, which is often special. */
static bool find_word(Form *form, Encoding *encoding, Insn *insn)
{
    const uint32_t free_bits = ~encoding->mask & ~find_fields(form, encoding);

    for (uint32_t i = 1; i <= TRIES; i++) {
        encoding->word = encoding->value | deposit(i % TRIES, free_bits);
        if (decodes_as(form, encoding->word, insn))
            return true;
    }
    return false;
}

/* A vector of SVE, or a tuple of them. */
static bool is_scalable(const Form *form, RegId reg)
{
    return isa_register(form->machine->model->isa, reg)->name[0] == 'Z';
}

static void list_choices(Form *form, size_t operand)
{
    const Encoding *encoding = form->encoding;
    const uint32_t mask = encoding->masks[form->field_of[operand]];
    Field *field = &form->fields[form->field_of[operand]];
    Insn insn;

    for (uint32_t value = 0; value < CHOICE_LIMIT && value >> __builtin_popcount(mask) == 0;
         value++)
        if (decodes_as(form, (encoding->word & ~mask) | deposit(value, mask), &insn))
            field->choices[value] = insn.operands[operand].reg;
    if (!(form->opcode->flags & (OPCODE_LOAD | OPCODE_STORE)))
        return;
    if (mask == 31U << BASE_BIT)
        field->holds = HOLDS_ADDRESS;
    else if (mask == 31U << OFFSET_BIT && is_scalable(form, field->choices[0]))
        field->holds = HOLDS_ZERO;
}

static bool find_form(Form *form)
{
    const Decoded *decoded = &form->machine->reader.decoded;
    const char *name = form->opcode->name;
    Insn insn;

    form->encoding = map_get(&form->machine->encodings, TEXT_KEY(name));
    if (!form->encoding || !find_word(form, form->encoding, &insn) || decoded->has_target ||
        (decoded->flow != FLOW_NEXT && decoded->flow != FLOW_NOP))
        return false;
    form->vector_bytes = 16;
    form->data = name_matches(name, "*f64* F*Dr* *_D *_D_*")   ? DATA_DOUBLES
                 : name_matches(name, "*f16* F*Hr* *_H *_H_*") ? DATA_HALVES
                                                               : DATA_SINGLES;
    form->depends_on_data = name_matches(name, "*DIV* FSQRT* GLD* SST*");
    for (size_t i = 0; i < form->opcode->noperands; i++) {
        const RegId reg = insn.operands[i].reg;
        const int field = form->field_of[i];

        if (field != NO_FIELD)
            list_choices(form, i);
        else if (!isa_register(form->machine->model->isa, reg)->constant)
            form->fixed[i] = reg;
        if (!is_scalable(form, reg))
            continue;
        if (field != NO_FIELD && form->fields[field].holds == HOLDS_ADDRESS)
            return false; /* a vector of addresses cannot be set up */
        form->vector_bytes = 256;
    }
    return true;
}

static void encode(const Form *form, const unsigned values[], unsigned place, Buf *code)
{
    const Encoding *encoding = form->encoding;
    uint32_t word = encoding->word;

    (void)place;
    for (size_t i = 0; i < form->nfields; i++)
        word = (word & ~encoding->masks[i]) | deposit(values[i], encoding->masks[i]);
    put(code, word);
}

static void separate(Buf *code)
{
    put(code, 0xaa0003e0); /* mov x0, x0 */
}

static void end(const Form *form, Buf *code)
{
    (void)form;
    put(code, 0xd65f03c0); /* ret */
}

static void set(const Form *form, Unit unit, Holds holds, Buf *code)
{
    /* fmov of 1.0625, as a vector of Advanced SIMD and of SVE. */
    static const uint32_t simd[] = {[DATA_SINGLES] = 0x4f03f620, 0x6f03f620, 0x4f03fe20};
    static const uint32_t scalable[] = {[DATA_SINGLES] = 0x25b9ce20, 0x25f9ce20, 0x2579ce20};
    const unsigned number = unit.number;

    if (unit.file == FILE_GENERAL) /* mov from x0, or of a small number */
        put(code, number | (holds == HOLDS_ADDRESS ? 0xaa0003e0
                                                   : 0xd2800000 | (16 + 16 * (number % 2)) << 5));
    else if (unit.file == FILE_VECTOR && holds == HOLDS_ZERO) /* movi */
        put(code, 0x6f00e400 | number);
    else if (unit.file == FILE_VECTOR)
        put(code, (form->vector_bytes > 16 ? scalable : simd)[form->data] | number);
    else if (unit.file == FILE_MASK) /* ptrue */
        put(code, 0x2518e3e0 | number);
    else /* cmp xzr, xzr */
        put(code, 0xeb1f03ff);
}

static void carry(const Form *form, Unit from, Unit to, Buf *code)
{
    const bool leaves = from.file == FILE_GENERAL;
    const File other = leaves ? to.file : from.file;
    const uint32_t registers = from.number << 5 | to.number;

    (void)form;
    if (other == FILE_GENERAL) /* eor */
        put(code, 0xca000000 | to.number << 16 | registers);
    else if (other == FILE_FLAGS) /* cmp with 0; cset */
        put(code, leaves ? 0xf1000000 | from.number << 5 | ZERO_REGISTER : 0x9a9f17e0 | to.number);
    else if (other == FILE_VECTOR) /* fmov */
        put(code, (leaves ? 0x9e670000 : 0x9e660000) | registers);
    else /* whilelo from zero; cntp */
        put(code, leaves ? 0x25201fe0 | from.number << 16 | to.number
                         : 0x25208000 | from.number << 10 | registers);
}

/* Only registers that a function may change are used, so nothing is saved. */
const Target aarch64_target = {
    .arch = "aarch64",
    .triple = "aarch64-unknown-linux-gnu",
    .decoder = &aarch64_decoder,
    .names =
        {[FILE_GENERAL] = "X%u", [FILE_VECTOR] = "Z%u", [FILE_MASK] = "P%u", [FILE_FLAGS] = "NZCV"},
    .usable = {[FILE_GENERAL] = 0x3fffe, [FILE_VECTOR] = 0xffff00ff, [FILE_MASK] = 0xffff},
    .reserved = 1,
    .scratch = 0,
    .harmless = "CAS* SWP* LDADD* LDCLR* LDEOR* LDSET* LD[SU]M[AI][XN]* LDAR? LDAPR* "
                "LDAPUR* STLR? STLUR* LDNP* STNP* LDTR* STTR* NOP PRFM* PRFUMi",
    .unfit = "ADR* CPY* SET* MOPS* MOVPRFX* LDRA[AB]*",
    .list_encodings = list_encodings,
    .find_form = find_form,
    .encode = encode,
    .separate = separate,
    .end = end,
    .set = set,
    .carry = carry,
};
