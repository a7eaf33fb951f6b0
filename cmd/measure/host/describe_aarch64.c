/* What running an AArch64 instruction takes, beyond its semantics. */
#include "description.h"

#ifdef __aarch64__
#include "memory.h"

#include <sys/prctl.h>

enum { CONDITION_EQ = 0, STRUCTURE_BYTES = 64, PAIR_BYTES = 16 };

/* The floating-point opcodes that have an operand of 64-bit elements. */
static const char WITH_DOUBLES[] = "*64 *[fi]64* *_D *_D_* *Dto* *toD* *Dr* *D[HS]r "
                                   "FCVT[LN]v[24]i32 FCVTXNv* FCVTZ[SU]d FJCVTZS";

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

unsigned host_vector_bytes(void)
{
    const int length = prctl(PR_SVE_GET_VL);

    return length < 0 ? 16 : (unsigned)length & PR_SVE_VL_LEN_MASK;
}

/* The tables have no width for SVE, for some structures, and for ordered and atomic accesses. */
static void describe_accesses(Step *step)
{
    Access *access = step->does.accesses;

    if (step->does.naccesses == 0 || access->width > 0)
        return;
    step->must_align = !step->is_vector;
    access->width = step->vector_level ? (uint16_t)host_vector_bytes()
                    : step->is_vector  ? STRUCTURE_BYTES
                                       : PAIR_BYTES;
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
    step->tested = (uint8_t)bits(word, 4, 0);
    if (opcode_is(description, "TB*"))
        step->tested_bits = 1ULL << (bits(word, 31, 31) << 5 | bits(word, 23, 19));
    else
        step->tested_bits = word >> 31 ? UINT64_MAX : UINT32_MAX;
}

void host_relocate(Description *description)
{
    Step *step = description->step;
    int64_t *pages = &description->insn.operands[1].value;

    if (!opcode_is(description, "ADRP"))
        return;
    const uint64_t address = description->symbols[1]
                                 ? description->symbols[1]
                                 : linked_address(step->address + (uint64_t)*pages * PAGE);

    step->fixups[step->nfixups++] = (Fixup){.relative = true, .address = address / PAGE * PAGE};
    *pages = (int64_t)(address / PAGE - step->address / PAGE);
}

const char *host_describe(Description *description)
{
    Step *step = description->step;
    uint32_t word;

    memcpy(&word, step->bytes, sizeof word);
    if (opcode_is(description, "ADR LDR[WXSDQ]l LDRSWl"))
        return "addresses data among the code, which is not in the region";
    if (step->flow == FLOW_BRANCH) {
        if (!opcode_is(description, "Bcc BCcc [CT]BZ[WX] [CT]BNZ[WX]"))
            return "is a kind of branch that cannot be followed";
        describe_branch(description, word);
    }
    step->selects = opcode_is(description, "CSEL*");
    step->vector_level = (word & 0x1e000000) == 0x04000000;
    describe_accesses(step);
    if (opcode_is(description, "F*") && !opcode_is(description, "FMOV*"))
        step->reals = opcode_is(description, WITH_DOUBLES) ? REALS_DOUBLE : REALS_SINGLE;
    return NULL;
}
#endif
