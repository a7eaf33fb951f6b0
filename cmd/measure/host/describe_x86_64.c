/* What running an x86-64 instruction takes, beyond its semantics. */
#include "description.h"

#ifdef __x86_64__
#include "lib/isa/decode/x86/x86.h"
#include "lib/text.h"
#include "memory.h"

enum { GATHERED_BYTES = 1024, EVEX_PREFIX = 0x62, FS_PREFIX = 0x64, GS_PREFIX = 0x65 };
enum { X87_CONTROLS = 0x37f, SSE_CONTROLS = 0x9fc0 }; /* as host_run() has them */

unsigned host_vector_bytes(void)
{
    return 0;
}

bool host_condition_holds(unsigned condition, Flags flags)
{
    const bool less = flags.negative != flags.overflow;
    const bool holds[] = {flags.overflow, flags.carry,  flags.zero, flags.carry || flags.zero,
                          flags.negative, flags.parity, less,       less || flags.zero};

    return holds[condition / 2] != (condition & 1);
}

void host_relocate(Description *description)
{
    Step *step = description->step;
    X86Insn insn;

    x86_read(description->describer->reader.state,
             &(Code){step->bytes, step->size, .address = step->address}, &insn);
    for (size_t i = 0; i < insn.noperands && !step->has_target; i++) {
        const X86Operand *operand = &insn.operands[i];
        uint64_t address = description->symbols[i];

        if (!address && operand->is_relative)
            address = linked_address(step->address + step->size + (uint64_t)operand->number);
        if (!address || !operand->offset || operand->offset + 4 > step->size ||
            step->nfixups == COUNT(step->fixups))
            continue;
        step->fixups[step->nfixups++] = (Fixup){operand->offset, operand->is_relative, address};
        description->insn.operands[i].value =
            (int64_t)(address - (operand->is_relative ? step->address + step->size : 0));
    }
}

/* The prefix FS becomes GS, whose base is ours. */
static void move_to_thread(Step *step, Sum *address)
{
    if (address->nterms == 0 || address->terms[address->nterms - 1].reg < FIRST_SEGMENT)
        return;
    address->constant += THREAD_POINTER;
    if (address->terms[--address->nterms].reg == FIRST_SEGMENT)
        *(uint8_t *)memchr(step->bytes, FS_PREFIX, step->size) = GS_PREFIX;
}

static void describe_accesses(const Description *description)
{
    Step *step = description->step;
    Access *access = step->does.accesses;

    if (step->does.naccesses == 0)
        return;
    for (size_t i = 0; i < step->does.naccesses; i++)
        move_to_thread(step, &access[i].address);
    if (opcode_is(description, "FLDCW16m *LDMXCSR"))
        step->control_word = opcode_is(description, "FLDCW16m") ? X87_CONTROLS : SSE_CONTROLS;
    if (access->vector_index != NO_REGISTER)
        access->width = GATHERED_BYTES;
    if (access->width == 0)
        access->width = sizeof(uint64_t);
    step->must_align = opcode_is(description, "VMOVAP* VMOVDQA* VMOVNT*") ||
                       (access->width == 16 && !opcode_is(description, "V* MOVUP* MOVDQU* LDDQU*"));
}

/* The highest number among the operands' registers whose names start so; -1 if there is none. */
static int highest_register(const Description *description, const char *kind)
{
    const Insn *insn = &description->insn;
    int64_t highest = -1, number;

    for (size_t i = 0; i < insn->noperands; i++) {
        const char *name =
            isa_register(description->describer->reader.isa, insn->operands[i].reg)->name;
        const char *digits = past_prefix(name, kind);

        if (digits && parse_int(digits, highest, VECTOR_REGISTERS, &number))
            highest = number;
    }
    return (int)highest;
}

static void describe_vectors(const Description *description)
{
    Step *step = description->step;

    if (highest_register(description, "ZMM") >= 0)
        step->vector_level = WIDEST_VECTORS;
    else if (step->bytes[0] == EVEX_PREFIX || highest_register(description, "K") >= 0)
        step->vector_level = 2;
    else
        step->vector_level = highest_register(description, "YMM") >= 0;

    if (opcode_is(description, "F[!A]* *_F*")) { /* x87 */
        const int deepest = highest_register(description, "ST");

        step->is_vector = true;
        step->x87_depth = (uint8_t)(deepest < 0 ? 2 : deepest + 1);
        step->reals = step->does.facts[FACT_WIDTH] == sizeof(float) ? REALS_SINGLE : REALS_DOUBLE;
    } else if (!opcode_is(description, "*MOV* P* VP* *SHUF* *UNPCK* *XORP* *ORP* *ANDP* *ANDNP*") &&
               step->is_vector) {
        /* Compilers move and shuffle any data with the instructions for singles. */
        step->reals = opcode_is(description, "*[PS]S2*")  ? REALS_SINGLE
                      : opcode_is(description, "*[PS]D*") ? REALS_DOUBLE
                      : opcode_is(description, "*[PS]S*") ? REALS_SINGLE
                                                          : REALS_NONE;
    }
}

const char *host_describe(Description *description)
{
    Step *step = description->step;

    if (description->insn.prefixes & PREFIX_REP &&
        opcode_is(description, "MOVS? STOS? LODS? CMPS? SCAS?"))
        return "repeats for a length that is not known";
    if (step->flow == FLOW_BRANCH) {
        if (!opcode_is(description, "JCC_[14]"))
            return "is a kind of branch that cannot be followed";
        step->condition = description->insn.operands[1].value & 15;
        step->conditions = UINT16_MAX;
    }
    step->selects = opcode_is(description, "CMOV*");
    describe_accesses(description);
    describe_vectors(description);
    return NULL;
}
#endif
