/* Writes and runs AArch64 code. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): the names in a context */
#include "host.h"

#ifdef __aarch64__
#include <sys/auxv.h>
#include <ucontext.h>

const Host host = {
    .arch = "aarch64",
    .stack_pointer = 31,
    .first_argument = 0,
    .second_argument = 1,
    .third_argument = 2,
    .jump = BYTES("\x00\x00\x00\x14"),
    .short_jump = BYTES("\x00\x00\x00\x14"),
    /* ldr x16, .+8; ret x16. A return, unlike a jump, may go where there is no landing pad. */
    .leave = BYTES("\x50\x00\x00\x58\x00\x02\x5f\xd6"),
    .trap = BYTES("\x00\x00\x20\xd4"),                       /* brk #0 */
    .entry = BYTES("\x30\x46\x40\xa9"),                      /* ldp x16, x17, [x17] */
    .fence = BYTES("\x9f\x37\x03\xd5\xdf\x3f\x03\xd5"),      /* dsb nsh; isb */
    .chain_link = BYTES("\x21\x00\x02\x8b"),                 /* add x1, x1, x2 */
    .filler = BYTES("\x1f\x20\x03\xd5"),                     /* nop */
    .count_down = BYTES("\x00\x04\x00\xf1\x01\x00\x00\x54"), /* subs x0, x0, #1; b.ne */
    .branch_size = 4,
};

static uint32_t word_at(const uint8_t *code)
{
    uint32_t word;

    memcpy(&word, code, sizeof word);
    return word;
}

static void set_field(uint8_t *code, unsigned low, unsigned width, uint64_t value)
{
    const uint32_t mask = (uint32_t)((1ULL << width) - 1) << low;
    const uint32_t word = (word_at(code) & ~mask) | ((uint32_t)value << low & mask);

    memcpy(code, &word, sizeof word);
}

void host_set_condition(const Step *step, uint8_t *code, unsigned condition)
{
    if (step->tested == NO_REGISTER)
        set_field(code, 0, 4, condition);
    else
        set_field(code, 24, 1, condition);
}

bool host_set_target(uint8_t *code, size_t size, const uint8_t *target)
{
    const bool jumps = (word_at(code) & 0x7c000000) == 0x14000000;
    const bool tests_a_bit = (word_at(code) & 0x7e000000) == 0x36000000;
    const unsigned width = jumps ? 26 : tests_a_bit ? 14 : 19;
    const int64_t offset = (target - code) / (int64_t)size;

    if (offset < -(1LL << (width - 1)) || offset >= 1LL << (width - 1))
        return false;
    set_field(code, jumps ? 0 : 5, width, (uint64_t)offset);
    return true;
}

/* Only adrp has one. */
void host_apply_fixup(const Step *step, const Fixup *fixup, uint8_t *code)
{
    const uint64_t pages = (fixup->address >> 12) - ((uintptr_t)code >> 12);

    (void)step;
    set_field(code, 29, 2, pages);
    set_field(code, 5, 19, pages >> 2);
}

_Static_assert(offsetof(Registers, general) == 2048 && offsetof(Registers, vector_level) == 2304 &&
                   offsetof(Registers, keeps_denormals) == 2320,
               "host_run has these offsets");

/* x16 and x17 carry the jump, and the code's entry then loads them. Bit 24 of FPCR flushes
 * denormals to zero, and 0x2518e3e0 is `ptrue p0.b`. */
__asm__("    .pushsection .bss\n"
        "    .p2align 3\n"
        "saved_stack: .zero 8\n"
        "    .popsection\n"
        "    .pushsection .text\n"
        "    .globl host_run, host_return\n"
        "    .hidden host_return\n"
        "    .p2align 6\n"
        "host_run:\n"
        "    .irp r, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, x30,"
        "            d8, d9, d10, d11, d12, d13, d14, d15\n"
        "    str \\r, [sp, #-16]!\n"
        "    .endr\n"
        "    adrp x2, saved_stack\n"
        "    mov x3, sp\n"
        "    str x3, [x2, :lo12:saved_stack]\n"
        "    ldr x2, [x0, #2320]\n"
        "    eor x2, x2, #1\n"
        "    lsl x2, x2, #24\n"
        "    msr fpcr, x2\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,"
        "            22, 23, 24, 25, 26, 27, 28, 29, 30, 31\n"
        "    ldr q\\n, [x0, #64 * \\n]\n"
        "    .endr\n"
        "    ldr x2, [x0, #2304]\n"
        "    cbz x2, 1f\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "    .inst 0x2518e3e0 + \\n\n"
        "    .endr\n"
        "1:  mov x16, x1\n"
        "    add x17, x0, #2048\n"
        "    ldr x2, [x17, #8 * 31]\n"
        "    mov sp, x2\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 18, 19, 20, 21, 22, 23,"
        "            24, 25, 26, 27, 28, 29, 30\n"
        "    ldr x\\n, [x17, #8 * \\n]\n"
        "    .endr\n"
        "    add x17, x17, #8 * 16\n"
        "    dsb nsh\n"
        "    isb\n"
        "    br x16\n"
        "host_return:\n"
        "    dsb nsh\n"
        "    isb\n"
        "    adrp x2, saved_stack\n"
        "    ldr x2, [x2, :lo12:saved_stack]\n"
        "    mov sp, x2\n"
        "    .irp r, d15, d14, d13, d12, d11, d10, d9, d8,"
        "            x30, x29, x28, x27, x26, x25, x24, x23, x22, x21, x20, x19\n"
        "    ldr \\r, [sp], #16\n"
        "    .endr\n"
        "    mov w0, #1\n"
        "    ret\n"
        "    .popsection\n");

void host_prepare_thread(void) {}

unsigned host_vector_level(void)
{
    return (getauxval(AT_HWCAP) & HWCAP_SVE) != 0;
}

bool host_is_wide(void)
{
    return false;
}

void host_read_context(const void *context, Snapshot *snapshot)
{
    const mcontext_t *saved = &((const ucontext_t *)context)->uc_mcontext;

    *snapshot = (Snapshot){.pc = saved->pc,
                           .flags = {.negative = saved->pstate >> 31 & 1,
                                     .zero = saved->pstate >> 30 & 1,
                                     .carry = saved->pstate >> 29 & 1,
                                     .overflow = saved->pstate >> 28 & 1}};
    memcpy(snapshot->general, saved->regs, sizeof saved->regs);
    snapshot->general[host.stack_pointer] = saved->sp;
}

void host_write_context(void *context, const Snapshot *snapshot)
{
    mcontext_t *saved = &((ucontext_t *)context)->uc_mcontext;

    saved->pc = snapshot->pc;
    saved->sp = snapshot->general[host.stack_pointer];
}
#endif
