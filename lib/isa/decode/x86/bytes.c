#include "x86.h"

enum {
    NO_REX = 16, /* in a legacy register field: 4 to 7 are then AH to BH */
    RM_SIB = 4,
    RM_NO_BASE = 5,
};

static unsigned bits(unsigned byte, unsigned lowest, unsigned count)
{
    return byte >> lowest & ((1U << count) - 1);
}

static bool read_legacy_prefix(uint8_t byte, X86Head *head)
{
    switch (byte) {
    case 0x26:
    case 0x2e:
    case 0x36:
    case 0x3e:
        head->segment = (X86Segment)bits(byte, 3, 2);
        return true;
    case 0x64:
    case 0x65:
        head->segment = byte == 0x64 ? X86_FS : X86_GS;
        return true;
    case 0x66:
        return head->operand_size = true;
    case 0x67:
        return head->address_size = true;
    case 0xf0:
        return head->lock = true;
    case 0xf2:
    case 0xf3:
        head->repeat = byte == 0xf3 ? X86_REP : X86_REPNE;
        return true;
    default:
        return false;
    }
}

/* Returns the REX prefix, or 0. One that another prefix follows has no effect. */
static unsigned read_prefixes(const uint8_t *bytes, X86Head *head)
{
    unsigned rex = 0;
    for (; head->size < X86_LONGEST; head->size++) {
        const uint8_t byte = bytes[head->size];
        if (byte >> 4 == 4)
            rex = byte;
        else if (read_legacy_prefix(byte, head))
            rex = 0;
        else
            break;
    }
    return rex;
}

/* `rxb` ends in R, X and B, as REX does; they become bit `position` of their fields. */
static void extend(X86Head *head, unsigned rxb, unsigned position)
{
    head->reg |= bits(rxb, 2, 1) << position;
    head->index |= bits(rxb, 1, 1) << position;
    head->base |= bits(rxb, 0, 1) << position;
    head->rm = head->base;
}

static void apply_rex(X86Head *head, unsigned rex)
{
    extend(head, rex, 3);
    head->context |= (unsigned)head->repeat << X86_AT_SIMD_PREFIX | bits(rex, 3, 1) << X86_AT_WIDE |
                     (unsigned)head->operand_size << X86_AT_OPERAND_SIZE |
                     bits(rex, 0, 1) << X86_AT_EXTENDED_RM;
}

/* Each reader of a scheme starts at its first byte, and returns how many precede the opcode. */
static size_t read_escapes(const uint8_t *bytes, X86Head *head)
{
    if (bytes[0] != 0x0f)
        return 0;
    head->key.map = bytes[1] == 0x38 ? 2 : bytes[1] == 0x3a ? 3 : 1;
    return head->key.map == 1 ? 1 : 2;
}

static size_t read_legacy(const uint8_t *bytes, unsigned rex, X86Head *head)
{
    apply_rex(head, rex);
    if (!rex)
        head->reg = head->rm = NO_REX;
    if (bytes[0] == 0x0f && bytes[1] == 0x0f)
        head->key.scheme = X86_3DNOW;
    return read_escapes(bytes, head);
}

static size_t read_rex2(const uint8_t *bytes, X86Head *head)
{
    head->key = (X86Key){X86_REX2, bits(bytes[1], 7, 1), 0};
    extend(head, bits(bytes[1], 4, 3), 4);
    apply_rex(head, bytes[1]);
    return 2 + (head->key.map == 0 ? read_escapes(bytes + 2, head) : 0);
}

/* The byte that VEX, XOP and EVEX share: W, vvvv, one other bit, and the SIMD prefix. */
static void apply_vex(X86Head *head, unsigned byte, unsigned vector_length)
{
    head->vvvv = bits(~byte, 3, 4);
    head->vector_length = vector_length;
    head->context |= bits(byte, 7, 1) << X86_AT_WIDE | bits(byte, 0, 2) << X86_AT_SIMD_PREFIX |
                     vector_length << X86_AT_VECTOR_LENGTH;
}

static size_t read_short_vex(const uint8_t *bytes, X86Head *head)
{
    head->key = (X86Key){X86_VEX, 1, 0};
    head->reg = bits(bytes[1] ^ 0xffU, 7, 1) << 3;
    apply_vex(head, bytes[1] & 0x7fU, bits(bytes[1], 2, 1));
    return 2;
}

static size_t read_vex(const uint8_t *bytes, X86Scheme scheme, X86Head *head)
{
    head->key = (X86Key){scheme, bits(bytes[1], 0, 5), 0};
    extend(head, bits(bytes[1] ^ 0xffU, 5, 3), 3);
    apply_vex(head, bytes[2], bits(bytes[2], 2, 1));
    return 3;
}

static size_t read_evex(const uint8_t *bytes, X86Head *head)
{
    const unsigned inverted = bytes[1] ^ 0xffU, last = bytes[3];
    const unsigned b4 = bits(bytes[1], 3, 1), x4 = !bits(bytes[2], 2, 1);

    head->key = (X86Key){X86_EVEX, bits(bytes[1], 0, 3), 0};
    extend(head, bits(inverted, 5, 3), 3);
    /* The fifth bit of a vector register is X, and of a general one B4: the list decides. */
    head->rm |= bits(inverted, 6, 1) << 4 | b4 << 5;
    head->reg |= bits(inverted, 4, 1) << 4;
    head->base |= b4 << 4;
    head->index |= x4 << 4;
    apply_vex(head, bytes[2], bits(last, 5, 2));
    head->vvvv |= bits(~last, 3, 1) << 4;
    head->aaa = bits(last, 0, 3);
    head->context |= x4 << X86_AT_EVEX_X4 | bits(last, 4, 1) << X86_AT_EVEX_B |
                     bits(last, 7, 1) << X86_AT_EVEX_Z |
                     (unsigned)(head->aaa != 0) << X86_AT_MASKED |
                     bits(last, 2, 1) << X86_AT_NO_FLAGS;
    return 4;
}

static size_t read_scheme(const uint8_t *bytes, unsigned rex, X86Head *head)
{
    switch (bytes[0]) {
    case 0x62:
        return read_evex(bytes, head);
    case 0xc4:
        return read_vex(bytes, X86_VEX, head);
    case 0xc5:
        return read_short_vex(bytes, head);
    case 0xd5:
        return read_rex2(bytes, head);
    case 0x8f:
        if (bits(bytes[1], 3, 3) != 0) /* otherwise it is POP */
            return read_vex(bytes, X86_XOP, head);
        break;
    default:
        break;
    }
    return read_legacy(bytes, rex, head);
}

void x86_read_head(const uint8_t *bytes, X86Head *head)
{
    *head = (X86Head){.segment = X86_NO_SEGMENT};
    const unsigned rex = read_prefixes(bytes, head);
    head->size += read_scheme(bytes + head->size, rex, head);
    head->key.opcode = bytes[head->size++];

    /* If there is no ModRM, no row's mask has these bits. */
    const uint8_t *modrm = bytes + head->size;
    head->context |= bits(*modrm, 0, 6) | (unsigned)(*modrm >> 6 == 3) << X86_AT_REGISTER_FORM |
                     (unsigned)head->address_size << X86_AT_ADDRESS_SIZE;
    if (head->key.scheme == X86_3DNOW) /* its opcode comes last */
        head->key.opcode = modrm[*modrm >> 6 == 3 ? 1 : x86_read_address(head, modrm).size];
}

X86Address x86_read_address(const X86Head *head, const uint8_t *modrm)
{
    const unsigned mod = bits(*modrm, 6, 2);
    X86Address address = {.base = bits(*modrm, 0, 3), .scale = 1};

    address.has_sib = address.base == RM_SIB;
    if (address.has_sib) {
        address.base = bits(modrm[1], 0, 3);
        address.index = bits(modrm[1], 3, 3);
        address.scale = 1U << bits(modrm[1], 6, 2);
    }
    /* LLVM takes R21 and R29 in a SIB byte for a base even without a displacement. */
    address.has_base =
        mod != 0 || address.base != RM_NO_BASE || (address.has_sib && head->base >= 16);
    address.base |= head->base;
    address.index |= head->index;
    address.displacement_size = mod == 2 || !address.has_base ? 4 : mod;
    address.size = 1 + (size_t)address.has_sib + address.displacement_size;
    return address;
}
