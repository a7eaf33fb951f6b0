/* The addresses and integer arithmetic of AArch64 instructions, from the fields of their words. */
#include "describe.h"

#ifdef __aarch64__
#include "../run/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/prctl.h>

enum { SP = 31, CONDITION_EQ = 0 };

uint8_t host_register_number(const char *name)
{
    const char *digits = name + 1 + (name[0] == 'P' && name[1] == 'N');
    const uint8_t number = (uint8_t)(strtoul(digits, NULL, 10) % GENERAL_REGISTERS);

    if (strcmp(name, "NZCV") == 0)
        return FLAGS_REGISTER;
    if (strcmp(name, "FP") == 0 || strcmp(name, "LR") == 0)
        return name[0] == 'F' ? 29 : 30;
    if (strcmp(name, "SP") == 0 || strcmp(name, "WSP") == 0)
        return SP;
    if (!name[0] || !isdigit((unsigned char)*digits))
        return NO_REGISTER;
    return strchr("XW", name[0]) ? number
           : name[0] == 'P'      ? FIRST_MASK + number % 16
                                 : FIRST_VECTOR + number;
}

/* The tables do not mark addresses here. Their registers then count as reads too, which is safe. */
bool host_is_address(const Description *description, size_t operand)
{
    (void)description, (void)operand;
    return false;
}

bool host_condition_holds(unsigned condition, Flags flags)
{
    const bool at_least = flags.negative == flags.overflow;
    const bool holds[] = {flags.zero,
                          flags.carry,
                          flags.negative,
                          flags.overflow,
                          flags.carry && !flags.zero,
                          at_least,
                          at_least && !flags.zero};

    return condition / 2 == COUNT(holds) || holds[condition / 2] != (condition & 1);
}

static uint32_t bits(uint32_t word, unsigned high, unsigned low)
{
    return word >> low & ((2U << (high - low)) - 1);
}

static int64_t signed_bits(uint32_t word, unsigned high, unsigned low)
{
    return (int64_t)bits(word, high, low) - ((int64_t)bits(word, high, high) << (high - low + 1));
}

/* Register 31 is the stack pointer in some fields, and zero in the others. */
static uint8_t or_stack(uint32_t word, unsigned low)
{
    return (uint8_t)bits(word, low + 4, low);
}

static uint8_t or_zero(uint32_t word, unsigned low)
{
    return or_stack(word, low) == SP ? NO_REGISTER : or_stack(word, low);
}

static int64_t vector_bytes(void)
{
    const int length = prctl(PR_SVE_GET_VL);

    return length < 0 ? 16 : length & PR_SVE_VL_LEN_MASK;
}

static void describe_addition(Step *step, uint32_t word, uint8_t left, Sum right, bool to_stack)
{
    const int64_t sign = bits(word, 30, 30) ? -1 : 1;
    const bool sets_flags = bits(word, 29, 29);
    Sum result = sum_of_register(left, sign * right.constant);

    if (right.nterms > 0)
        result = sum_plus(result, right.terms[0].reg, sign * right.terms[0].factor);
    step_assign(step, to_stack && !sets_flags ? or_stack(word, 0) : or_zero(word, 0), result);
    if (sets_flags)
        step->comparison =
            (Comparison){word >> 31 ? 64 : 32, sign > 0, sum_of_register(left, 0), right};
}

static Sum scaled(uint8_t reg, unsigned shift)
{
    return sum_plus((Sum){0}, reg, (int64_t)(1ULL << shift));
}

/* lsl, sbfiz and sxtw, where they keep at least 32 bits. */
static void describe_bitfield(Step *step, uint32_t word)
{
    const unsigned size = word >> 31 ? 64 : 32, rotation = bits(word, 21, 16);
    const unsigned top = bits(word, 15, 10);

    if (rotation == 0 ? top >= 31 : top < rotation && (top >= 31 || top + 1 == rotation))
        step_assign(step, or_zero(word, 0), scaled(or_zero(word, 5), (size - rotation) % size));
}

static void describe_arithmetic(const Description *description, uint32_t word)
{
    Step *step = description->step;
    const uint8_t result = or_zero(word, 0), second = or_zero(word, 16);

    if ((word & 0x1f800000) == 0x11000000) /* add and sub of an immediate */
        describe_addition(step, word, or_stack(word, 5),
                          sum_of_constant(bits(word, 21, 10) << 12 * bits(word, 22, 22)), true);
    else if ((word & 0x1fe00000) == 0x0b000000) /* of a register that is shifted left */
        describe_addition(step, word, or_zero(word, 5), scaled(second, bits(word, 15, 10)), false);
    else if ((word & 0x1fe04000) == 0x0b204000) /* of one that is extended from 32 or 64 bits */
        describe_addition(step, word, or_stack(word, 5), scaled(second, bits(word, 12, 10)), true);
    else if ((word & 0x7fe0ffe0) == 0x2a0003e0) /* mov */
        step_assign(step, result, scaled(second, 0));
    else if ((word & 0x7fe00000) == 0x52800000) /* movz, not shifted */
        step_assign(step, result, sum_of_constant(bits(word, 20, 5)));
    else if (opcode_is(description, "[SU]BFM[WX]ri"))
        describe_bitfield(step, word);
    else if (opcode_is(description, "INC[BHWD]_XPiI"))
        step_assign(step, result,
                    sum_of_register(result, (vector_bytes() >> bits(word, 23, 22)) *
                                                (bits(word, 19, 16) + 1)));
    else if (opcode_is(description, "WHILEL[OT]_P*"))
        step->comparison = (Comparison){bits(word, 12, 12) ? 64 : 32, false,
                                        scaled(or_zero(word, 5), 0), scaled(second, 0)};
    step->selects = opcode_is(description, "CSEL*");
}

static Access *add_access(const Description *description, uint32_t word, int64_t offset,
                          unsigned width)
{
    const uint32_t flags = description->insn.opcode->flags;
    Step *step = description->step;
    Access *access = &step->accesses[step->naccesses++];

    *access = (Access){.address = sum_of_register(or_stack(word, 5), offset),
                       .width = (uint16_t)width,
                       .vector_index = NO_REGISTER,
                       .loads = flags & OPCODE_LOAD,
                       .stores = flags & OPCODE_STORE,
                       .vector = bits(word, 26, 26)};
    return access;
}

/* An access that just moves the register in the field at `low`. */
static Access *add_move(const Description *description, uint32_t word, int64_t offset,
                        unsigned width, unsigned low)
{
    Step *step = description->step;
    Access *access = add_access(description, word, offset, width);

    if (access->vector)
        return access;
    access->stores_a_sum = true;
    access->stored = scaled(or_zero(word, low), 0);
    if (!access->stores)
        step_assign(step, or_zero(word, low), scaled((uint8_t)(LOADED + step->naccesses - 1), 0));
    return access;
}

static void write_back(Step *step, uint32_t word, Sum change)
{
    step_assign(step, or_stack(word, 5), sum_plus(change, or_stack(word, 5), 1));
}

/* Offsets and their modes: 1 is post-indexed, 3 pre-indexed. */
static void describe_offset_access(const Description *description, uint32_t word, bool is_pair)
{
    const bool vector = bits(word, 26, 26);
    const unsigned size = bits(word, 31, 30);
    const unsigned shift =
        is_pair ? 2 + (vector ? size : size / 2) : size + (vector && bits(word, 23, 23) ? 4 : 0);
    const unsigned width = 1U << shift;

    if (!is_pair && bits(word, 24, 24)) {
        add_move(description, word, bits(word, 21, 10) << shift, width, 0);
    } else if (!is_pair && bits(word, 21, 21)) {
        Access *access = add_move(description, word, 0, width, 0);
        access->address =
            sum_plus(access->address, or_zero(word, 16), bits(word, 12, 12) ? width : 1);
    } else {
        const unsigned mode = is_pair ? bits(word, 24, 23) : bits(word, 11, 10);
        const int64_t change =
            is_pair ? signed_bits(word, 21, 15) * width : signed_bits(word, 20, 12);
        const int64_t offset = mode == 1 ? 0 : change;

        add_move(description, word, offset, width, 0);
        if (is_pair)
            add_move(description, word, offset + width, width, 10);
        if (mode & 1)
            write_back(description->step, word, sum_of_constant(change));
    }
}

static void describe_access(const Description *description, uint32_t word)
{
    const char *text = buf_text(&description->describer->decoded.text);
    const char *address = strrchr(text, '[');
    Step *step = description->step;

    if (!(description->insn.opcode->flags & (OPCODE_LOAD | OPCODE_STORE)) || !address ||
        (address[1] != 'x' && address[1] != 's') || opcode_is(description, "PRF*"))
        return;
    if ((word & 0x3a000000) == 0x28000000) {
        describe_offset_access(description, word, true);
    } else if ((word & 0x3b000000) == 0x39000000 || (word & 0x3b200000) == 0x38000000 ||
               (word & 0x3b200c00) == 0x38200800) {
        describe_offset_access(description, word, false);
    } else if ((word & 0xbe000000) == 0x0c000000) { /* structures of up to four vectors */
        const char *change = strchr(address, '#');

        add_access(description, word, 0, change ? (unsigned)strtoul(change + 1, NULL, 10) : 64);
        if (bits(word, 23, 23))
            write_back(step, word,
                       change ? sum_of_constant(step->accesses[0].width)
                              : scaled(or_zero(word, 16), 0));
    } else if ((word & 0x9e000000) == 0x84000000) { /* SVE */
        const char *shift = strstr(address, "lsl #");
        Access *access = add_access(description, word, 0, (unsigned)vector_bytes());

        if (strstr(address, ", x"))
            access->address =
                sum_plus(access->address, or_zero(word, 16), shift ? 1 << (shift[5] & 7) : 1);
        else if (strstr(address, ", z"))
            access->vector_index = FIRST_VECTOR + or_stack(word, 16);
    } else { /* exclusive, ordered and atomic */
        add_access(description, word, 0, 16)->must_align = true;
    }
}

static void describe_branch(const Description *description, uint32_t word)
{
    Step *step = description->step;

    if (opcode_is(description, "Bcc BCcc")) {
        step->condition = (uint8_t)bits(word, 3, 0);
        step->conditions = 0x3fff;
        return;
    }
    step->condition = (uint8_t)(CONDITION_EQ + bits(word, 24, 24));
    step->conditions = 3U << CONDITION_EQ;
    step->tested = or_stack(word, 0);
    if (opcode_is(description, "TB*"))
        step->tested_bits = 1ULL << (bits(word, 31, 31) << 5 | bits(word, 23, 19));
    else
        step->tested_bits = word >> 31 ? UINT64_MAX : UINT32_MAX;
}

static void describe_page(const Description *description)
{
    Step *step = description->step;
    const uint64_t linked = step->address + (uint64_t)description->insn.operands[1].value * PAGE;
    const uint64_t address =
        description->symbols[1] ? description->symbols[1] : linked_address(linked);

    step->fixups[0] = (Fixup){.size = 4, .relative = true, .address = address / PAGE * PAGE};
    step_assign(step, register_at(description, 0),
                sum_of_constant((int64_t)step->fixups[0].address));
}

const char *host_describe(Description *description)
{
    const char *text = buf_text(&description->describer->decoded.text);
    Step *step = description->step;
    uint32_t word;

    memcpy(&word, step->bytes, sizeof word);
    if (opcode_is(description, "SVC HVC SMC"))
        return "is a system call";
    if (opcode_is(description, "ADR LDR[WXSDQ]l LDRSWl"))
        return "addresses data among the code, which is not in the region";
    if (step->flow == FLOW_BRANCH) {
        if (!opcode_is(description, "Bcc BCcc [CT]BZ[WX] [CT]BNZ[WX]"))
            return "is a kind of branch that cannot be followed";
        describe_branch(description, word);
    }
    if (opcode_is(description, "ADRP"))
        describe_page(description);
    describe_access(description, word);
    describe_arithmetic(description, word);
    step->vector_level = (word & 0x1e000000) == 0x04000000;
    if (text[0] == 'f' && !opcode_is(description, "FMOV*"))
        step->reals = strstr(text, " d") || strstr(text, ".2d") || strstr(text, ".d")
                          ? REALS_DOUBLE
                          : REALS_SINGLE;
    return NULL;
}
#endif
