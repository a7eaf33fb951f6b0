#include "x86.h"

enum { NO_INDEX = 4, STACK_POINTER = 4, R12 = 12 };

typedef struct {
    const X86Tables *tables;
    const uint8_t *bytes;
    X86Address address;
    unsigned reg, rm; /* the low three bits of each */
    X86Insn *insn;    /* its size is where the next immediate lies */
} Reader;

static void add(X86Insn *insn, X86Operand operand)
{
    insn->operands[insn->noperands++] = operand;
}

static void add_register(X86Insn *insn, const X86Entry *reg)
{
    add(insn, (X86Operand){.reg = reg});
}

static X86Operand number(int64_t value)
{
    return (X86Operand){.is_number = true, .number = value};
}

static X86Operand read_number(const uint8_t *bytes, size_t offset, size_t size, bool is_signed)
{
    if (size == 0)
        return number(0);
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)bytes[offset + i] << 8 * i;
    const uint64_t sign = (uint64_t)is_signed << (8 * size - 1);
    X86Operand operand = number((int64_t)((value ^ sign) - sign));
    operand.offset = (uint8_t)offset;
    return operand;
}

/* A list's length is a power of two, and it repeats where the field's high bits are ignored. */
static const X86Entry *pick(const X86List *list, unsigned value)
{
    return &list->entries[value & (list->count - 1)];
}

static bool add_listed(X86Insn *insn, const X86List *list, unsigned value)
{
    const X86Entry *entry = pick(list, value);
    add(insn, entry->is_number ? number(entry->number) : (X86Operand){.reg = entry});
    return entry->allowed;
}

static void add_segment(const Reader *r)
{
    const X86Segment segment = r->insn->head.segment;
    add_register(r->insn,
                 segment == X86_NO_SEGMENT ? NULL : &r->tables->segments->entries[segment]);
}

static const X86Entry *index_register(const Reader *r, const X86Source *source,
                                      const X86List *registers)
{
    const X86Address *address = &r->address;
    const unsigned index = address->index, base = address->base;

    if (!address->has_sib)
        return NULL;
    if (source->from == X86_FROM_VSIB)
        return pick(source->list, index | (r->insn->head.vvvv & 16) << 1);
    if (index != NO_INDEX)
        return &registers->entries[index];
    /* LLVM shows a SIB byte that nothing called for as the index RIZ. */
    const bool base_needs_sib = !address->has_base || base == STACK_POINTER || base == R12;
    if (source->from == X86_FROM_SIBMEM || (address->scale == 1 && base_needs_sib))
        return NULL;
    return &registers->entries[X86_ADDRESS_NO_INDEX];
}

static bool add_address(const Reader *r, const X86Source *source)
{
    X86Insn *insn = r->insn;
    const X86Address *address = &r->address;
    const X86List *registers =
        insn->head.address_size ? r->tables->address32 : r->tables->address64;
    const size_t size = address->displacement_size;
    X86Operand displacement =
        read_number(r->bytes, insn->head.size + address->size - size, size, true);

    if (size == 1)
        displacement.number *= insn->form->disp8_scale;
    displacement.is_relative = !address->has_base && !address->has_sib;
    if (address->has_base)
        add_register(insn, &registers->entries[address->base]);
    else
        add_register(insn, address->has_sib ? NULL : &registers->entries[X86_ADDRESS_POINTER]);
    add(insn, number(address->scale));
    add_register(insn, index_register(r, source, registers));
    add(insn, displacement);
    add_segment(r);
    return address->has_sib || source->from != X86_FROM_VSIB;
}

static void add_immediate(const Reader *r, const X86Source *source)
{
    X86Insn *insn = r->insn;
    X86Operand operand =
        read_number(r->bytes, insn->size, source->size, source->from != X86_FROM_UNSIGNED);
    insn->size += source->size;
    operand.is_relative = source->from == X86_FROM_RELATIVE;
    if (operand.is_relative) {
        insn->has_target = true;
        insn->target = (uint64_t)operand.number;
    }
    add(insn, operand);
}

static bool add_source(const Reader *r, const X86Source *source)
{
    X86Insn *insn = r->insn;
    const X86Head *head = &insn->head;

    switch (source->from) {
    case X86_FROM_FIXED:
        return add_listed(insn, source->list, 0);
    case X86_FROM_REG:
        return add_listed(insn, source->list, head->reg | r->reg);
    case X86_FROM_RM:
        return add_listed(insn, source->list, head->rm | r->rm);
    case X86_FROM_VVVV:
        return add_listed(insn, source->list, head->vvvv);
    case X86_FROM_AAA:
        return add_listed(insn, source->list, head->aaa);
    case X86_FROM_SCC:
        return add_listed(insn, source->list, head->aaa | (head->vvvv & 16) >> 1);
    case X86_FROM_LL:
        return add_listed(insn, source->list, head->vector_length);
    case X86_FROM_IS4:
        return add_listed(insn, source->list, r->bytes[insn->size++] >> 4);
    case X86_FROM_VSIB:
    case X86_FROM_MEM:
    case X86_FROM_SIBMEM:
        return add_address(r, source);
    case X86_FROM_SEGMENT:
        add_segment(r);
        break;
    case X86_FROM_NIBBLE: /* the other half of the byte of is4 */
        add(insn, number(r->bytes[insn->size - 1] & 15));
        break;
    case X86_FROM_UNSIGNED:
    case X86_FROM_SIGNED:
    case X86_FROM_RELATIVE:
        add_immediate(r, source);
        break;
    }
    return true;
}

/* False if a field names no register, or must be zero and is not. */
static bool read_operands(const X86Tables *tables, const uint8_t *bytes, uint64_t address,
                          X86Insn *insn)
{
    const X86Head *head = &insn->head;
    const X86Form *form = insn->form;
    const uint8_t *modrm = bytes + head->size;
    /* Without ModRM, a register may be named by the end of the opcode byte. */
    Reader reader = {tables,
                     bytes,
                     {.size = form->has_modrm},
                     *modrm >> 3 & 7U,
                     (form->has_modrm ? *modrm : head->key.opcode) & 7,
                     insn};

    if (form->has_modrm && *modrm >> 6 != 3)
        reader.address = x86_read_address(head, modrm);
    insn->size = head->size + reader.address.size + (head->key.scheme == X86_3DNOW);
    insn->has_target = false;
    insn->target = 0;
    insn->noperands = 0;
    for (size_t i = 0; i < form->nsources; i++)
        if (!add_source(&reader, &form->sources[i]))
            return false;
    if (insn->has_target)
        insn->target += address + insn->size;
    return (head->vvvv & form->unused_vvvv) == 0;
}

bool x86_read(X86Tables *tables, const Code *code, X86Insn *insn)
{
    const uint8_t *bytes = code->bytes;
    uint8_t padded[X86_WINDOW];

    if (code->size == 0)
        return false;
    if (code->size < X86_WINDOW)
        bytes = memcpy(memset(padded, 0, sizeof padded), bytes, code->size);
    x86_read_head(bytes, &insn->head);
    insn->form = x86_form(tables, insn->head.key, insn->head.context);
    return insn->form && read_operands(tables, bytes, code->address, insn) &&
           insn->size <= code->size && insn->size <= X86_LONGEST;
}
