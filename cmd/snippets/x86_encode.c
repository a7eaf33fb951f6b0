/* The bytes of an x86-64 form. contrib/llvm-export/ENCODINGS has the key and the context. */
#include "x86_forms.h"

#include "lib/text.h"

/* Odd, so that it picks an upper lane, and not a shift by 1, which has forms of its own. */
enum { IMMEDIATE = 3, LEA_DISPLACEMENT = 8, STORE_DISTANCE = 16, NO_INDEX = 4, TIMES_4 = 2 };

typedef struct {
    uint32_t context;
    unsigned reg, rm, index, scale, vvvv, aaa, is4;
    bool has_index, needs_rex;
} Fields;

static unsigned context_bits(const Fields *fields, unsigned lowest, unsigned count)
{
    return fields->context >> lowest & ((1U << count) - 1);
}

static void put(Buf *code, unsigned byte)
{
    buf_putc(code, (char)byte);
}

static Fields gather_fields(const Form *form, const unsigned values[])
{
    const X86Encoding *encoding = form->encoding;
    Fields fields = {.context = encoding->context, .scale = form->variety == INDEXED ? TIMES_4 : 0};

    fields.reg = context_bits(&fields, 3, 3);
    fields.rm = context_bits(&fields, 0, 3);
    fields.aaa = context_bits(&fields, X86_AT_NO_FLAGS, 1) << 2;
    for (size_t i = 0; i < form->nfields; i++) {
        unsigned *const places[] = {[X86_FROM_REG] = &fields.reg,   [X86_FROM_RM] = &fields.rm,
                                    [X86_FROM_VVVV] = &fields.vvvv, [X86_FROM_AAA] = &fields.aaa,
                                    [X86_FROM_IS4] = &fields.is4,   [X86_FROM_MEM] = &fields.rm,
                                    [X86_FROM_VSIB] = &fields.index};

        *places[encoding->from[i]] = values[i];
        fields.has_index |= encoding->from[i] == X86_FROM_VSIB;
    }
    /* Without REX, the byte registers from 4 on are AH and its like. */
    for (size_t i = 0; i < encoding->row->nsources; i++) {
        const X86Source *source = &encoding->row->sources[i];

        if (source->list && strcmp(source->list->entries->name, "AL") == 0)
            fields.needs_rex |= (source->from == X86_FROM_REG ? fields.reg : fields.rm) >= 4;
    }
    return fields;
}

static unsigned rxb(const Fields *fields)
{
    return fields->reg >> 3 << 2 | fields->index >> 3 << 1 | fields->rm >> 3;
}

static void put_legacy_prefixes(const X86Key *key, const Fields *fields, Buf *code)
{
    const unsigned repeat = context_bits(fields, X86_AT_SIMD_PREFIX, 2);
    const unsigned rex = context_bits(fields, X86_AT_WIDE, 1) << 3 | rxb(fields);

    if (context_bits(fields, X86_AT_OPERAND_SIZE, 1))
        put(code, 0x66);
    if (repeat != X86_NO_REPEAT) /* a row for F2 may test only the lower bit */
        put(code, repeat == X86_REP ? 0xf3 : 0xf2);
    if (rex || fields->needs_rex)
        put(code, 0x40 | rex);
    if (key->map > 0)
        put(code, 0x0f);
    if (key->map > 1)
        put(code, key->map == 2 ? 0x38 : 0x3a);
}

static void put_vector_prefix(const X86Key *key, const Fields *fields, Buf *code)
{
    const unsigned length = context_bits(fields, X86_AT_VECTOR_LENGTH, 2);
    const unsigned wide = context_bits(fields, X86_AT_WIDE, 1);
    const unsigned shared =
        wide << 7 | (~fields->vvvv & 15) << 3 | context_bits(fields, X86_AT_SIMD_PREFIX, 2);
    const unsigned inverted = (~rxb(fields) & 7) << 5;

    if (key->scheme == X86_EVEX) {
        put(code, 0x62);
        put(code, inverted | 0x10 | key->map);
        put(code, shared | 4);
        put(code, context_bits(fields, X86_AT_EVEX_Z, 1) << 7 | length << 5 |
                      context_bits(fields, X86_AT_EVEX_B, 1) << 4 | 8 | fields->aaa);
    } else if (key->scheme == X86_VEX && key->map == 1 && !wide && (rxb(fields) & 3) == 0) {
        put(code, 0xc5);
        put(code, (inverted & 0x80) | shared | length << 2);
    } else {
        put(code, key->scheme == X86_VEX ? 0xc4 : 0x8f);
        put(code, inverted | key->map);
        put(code, shared | length << 2);
    }
}

static void put_address(const X86Form *row, const Fields *fields, unsigned displacement, Buf *code)
{
    const unsigned scale = (unsigned)row->disp8_scale, base = fields->rm & 7;
    const unsigned mod = displacement == 0 && base != 5                             ? 0
                         : displacement % scale == 0 && displacement / scale <= 127 ? 1
                                                                                    : 2;
    const bool has_sib = fields->has_index || base == 4;

    put(code, mod << 6 | (fields->reg & 7) << 3 | (has_sib ? 4 : base));
    if (has_sib)
        put(code,
            fields->scale << 6 | (fields->has_index ? fields->index & 7 : NO_INDEX) << 3 | base);
    put_number(code, mod == 1 ? displacement / scale : displacement, mod == 2 ? 4 : mod);
}

/* Loads all read the line that the set-up has filled. */
static unsigned displacement_of(const Form *form, unsigned place)
{
    if (form->opcode->first_memory == OPERAND_LIMIT)
        return LEA_DISPLACEMENT;
    if (!(form->opcode->flags & OPCODE_STORE) && place < BLOCKER_PLACE)
        return 0;
    return place * (form->vector_bytes ? form->vector_bytes : STORE_DISTANCE);
}

void x86_encode(const Form *form, const unsigned values[], unsigned place, Buf *code)
{
    const X86Encoding *encoding = form->encoding;
    const X86Key *key = &encoding->key;
    const X86Form *row = encoding->row;
    const Fields fields = gather_fields(form, values);
    const bool names_register = !row->has_modrm && form->nfields > 0;

    if (past_prefix(form->opcode->name, "LOCK_"))
        put(code, 0xf0);
    if (context_bits(&fields, X86_AT_ADDRESS_SIZE, 1))
        put(code, 0x67);
    if (key->scheme == X86_LEGACY || key->scheme == X86_3DNOW)
        put_legacy_prefixes(key, &fields, code);
    else
        put_vector_prefix(key, &fields, code);
    if (key->scheme == X86_3DNOW)
        put(code, 0x0f);
    else
        put(code, names_register ? (key->opcode & ~7U) | (fields.rm & 7) : key->opcode);
    if (row->has_address)
        put_address(row, &fields, displacement_of(form, place), code);
    else if (row->has_modrm)
        put(code, 0xc0 | (fields.reg & 7) << 3 | (fields.rm & 7));
    for (const X86Source *source = row->sources; source < row->sources + row->nsources; source++) {
        if (source->from == X86_FROM_IS4)
            put(code, fields.is4 << 4);
        put_number(code, IMMEDIATE, source->size);
    }
    if (key->scheme == X86_3DNOW)
        put(code, key->opcode);
}
