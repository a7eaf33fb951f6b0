/* Writes and runs x86-64 code. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the names of a context's registers */
#include "host.h"

#ifdef __x86_64__
#include "memory.h"

#include <asm/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

const Host host = {
    .arch = "x86_64",
    .stack_pointer = 4,
    .first_argument = 7,
    .second_argument = 6,
    .third_argument = 2,
    .carry_is_borrow = true,
    .jump = BYTES("\xe9\0\0\0\0"),
    .short_jump = BYTES("\xeb\x00"),
    .leave = BYTES("\xff\x25\0\0\0\0"), /* jmp *0(%rip) */
    .trap = BYTES("\xcc"),              /* int3 */
    .trap_advance = 1,
    .entry = BYTES(""),
    .fence = BYTES("\x0f\xae\xe8"),      /* lfence */
    .chain_link = BYTES("\x48\x01\xd0"), /* add %rdx, %rax */
    .filler = BYTES("\x31\xc0"),         /* xor %eax, %eax */
    /* dec %edi; jnz. Some cores take no time for the 64-bit form, and this must take a cycle. */
    .count_down = BYTES("\xff\xcf\x0f\x85\0\0\0\0"),
    .branch_size = 6,
};

/* A branch with a one-byte offset ends in its opcode and that byte, whatever its prefixes. */
static bool is_short(const uint8_t *code, size_t size)
{
    return size < 5 || (code[size - 5] != 0xe8 && code[size - 5] != 0xe9 &&
                        (size < 6 || code[size - 6] != 0x0f));
}

void host_set_condition(const Step *step, uint8_t *code, unsigned condition)
{
    uint8_t *opcode = code + step->size - (is_short(code, step->size) ? 2 : 5);

    *opcode = (uint8_t)((*opcode & 0xf0U) | condition);
}

bool host_set_target(uint8_t *code, size_t size, const uint8_t *target)
{
    const int32_t offset = (int32_t)(target - (code + size));

    if (!is_short(code, size)) {
        memcpy(code + size - sizeof offset, &offset, sizeof offset);
        return true;
    }
    if (offset < INT8_MIN || offset > INT8_MAX)
        return false;
    code[size - 1] = (uint8_t)offset;
    return true;
}

void host_apply_fixup(const Step *step, const Fixup *fixup, uint8_t *code)
{
    const uint64_t value = fixup->address - (fixup->relative ? (uintptr_t)code + step->size : 0);

    memcpy(code + fixup->offset, &value, sizeof(uint32_t));
}

_Static_assert(offsetof(Registers, general) == 2048 && offsetof(Registers, vector_level) == 2304 &&
                   offsetof(Registers, x87_depth) == 2312 &&
                   offsetof(Registers, keeps_denormals) == 2320,
               "host_run has these offsets");

__attribute__((used, visibility("hidden"))) bool host_has_avx;

/* 0x1f80 and 0x37f are the default MXCSR and x87 control word; 0x9fc0 adds flush-to-zero and
 * denormals-are-zero. 0x5b is x87's stack fault, invalid operation, denormal, overflow and
 * underflow.
 *
 * The controls are written only if they differ. On a Zen 5 writing both can cost 300 cycles for one
 * caller and not for the next, depending on where the linker has put them, which skews the gauges.
 */
__asm__("    .pushsection .text\n"
        "    .lcomm saved_stack, 8\n"
        "    .lcomm saved_code, 8\n"
        "    .globl host_run, host_return\n"
        "    .hidden host_return\n"
        "    .p2align 6\n"
        "host_run:\n"
        "    .irp r, rbx, rbp, r12, r13, r14, r15\n"
        "    push %\\r\n"
        "    .endr\n"
        "    push $0x9fc0\n"
        "    cmpb $0, 2320(%rdi)\n"
        "    je 0f\n"
        "    movl $0x1f80, (%rsp)\n"
        "0:  stmxcsr 4(%rsp)\n"
        "    mov 4(%rsp), %eax\n"
        "    and $~0x3f, %eax\n"
        "    cmp (%rsp), %eax\n"
        "    je 0f\n"
        "    ldmxcsr (%rsp)\n"
        "0:  mov %rsp, saved_stack(%rip)\n"
        "    mov %rsi, saved_code(%rip)\n"
        "    mov 2312(%rdi), %rcx\n"
        "    jmp 2f\n"
        "1:  fld1\n"
        "2:  dec %rcx\n"
        "    jns 1b\n"
        "    mov 2304(%rdi), %rax\n"
        "    cmp $1, %eax\n"
        "    jae 3f\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "    movups 64 * \\n(%rdi), %xmm\\n\n"
        "    .endr\n"
        "    jmp 5f\n"
        "3:  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "    vmovups 64 * \\n(%rdi), %ymm\\n\n"
        "    .endr\n"
        "    je 5f\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "    kxnorq %k0, %k0, %k\\n\n"
        "    .endr\n"
        "    cmp $2, %eax\n"
        "    ja 4f\n"
        "    .irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31\n"
        "    vmovups 64 * \\n(%rdi), %ymm\\n\n"
        "    .endr\n"
        "    jmp 5f\n"
        "4:  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,"
        "         22, 23, 24, 25, 26, 27, 28, 29, 30, 31\n"
        "    vmovups 64 * \\n(%rdi), %zmm\\n\n"
        "    .endr\n"
        "5:  mov 2048(%rdi), %rax\n"
        "    mov 2056(%rdi), %rcx\n"
        "    mov 2064(%rdi), %rdx\n"
        "    mov 2072(%rdi), %rbx\n"
        "    mov 2080(%rdi), %rsp\n"
        "    mov 2088(%rdi), %rbp\n"
        "    mov 2096(%rdi), %rsi\n"
        "    .irp n, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "    mov 2048 + 8 * \\n(%rdi), %r\\n\n"
        "    .endr\n"
        "    mov 2104(%rdi), %rdi\n"
        "    lfence\n"
        "    jmp *saved_code(%rip)\n"
        "host_return:\n"
        "    lfence\n"
        "    mov saved_stack(%rip), %rsp\n"
        "    cld\n"
        "    cmpb $0, host_has_avx(%rip)\n"
        "    je 6f\n"
        "    vzeroupper\n"
        "6:  fnstsw %ax\n"
        "    emms\n"
        "    fnstcw (%rsp)\n"
        "    cmpw $0x37f, (%rsp)\n"
        "    je 7f\n"
        "    movw $0x37f, (%rsp)\n"
        "    fldcw (%rsp)\n"
        "7:  test $0x5b, %al\n"
        "    setz %al\n"
        "    .irp r, rcx, r15, r14, r13, r12, rbp, rbx\n"
        "    pop %\\r\n"
        "    .endr\n"
        "    ret\n"
        "    .popsection\n");

/* Tile instructions are illegal until the kernel allows them and the tiles have a shape. The C
 * library needs FS, so the code under test has GS in its place. */
void host_prepare_thread(void)
{
    enum { TILE_DATA = 18, TILES = 8, ROWS = 16, ROW_BYTES = 64 };
    struct {
        uint8_t palette, reserved[15];
        uint16_t row_bytes[16];
        uint8_t rows[16];
    } shapes = {.palette = 1};

    host_has_avx = host_vector_level() > 0;
    syscall(SYS_arch_prctl, ARCH_SET_GS, (unsigned long)THREAD_POINTER);
    if (syscall(SYS_arch_prctl, ARCH_REQ_XCOMP_PERM, (unsigned long)TILE_DATA) != 0)
        return;
    for (size_t i = 0; i < TILES; i++) {
        shapes.row_bytes[i] = ROW_BYTES;
        shapes.rows[i] = ROWS;
    }
    __asm__ volatile("ldtilecfg %0" : : "m"(shapes));
}

unsigned host_vector_level(void)
{
    return __builtin_cpu_supports("avx512vl") ? 3 : __builtin_cpu_supports("avx") != 0;
}

bool host_is_wide(void)
{
    return __builtin_cpu_supports("avx2");
}

void host_read_context(const void *context, Snapshot *snapshot)
{
    static const int order[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                REG_R12, REG_R13, REG_R14, REG_R15};
    const greg_t *saved = ((const ucontext_t *)context)->uc_mcontext.gregs;
    const greg_t flags = saved[REG_EFL];

    *snapshot = (Snapshot){.pc = (uint64_t)saved[REG_RIP],
                           .flags = {.carry = flags & 1,
                                     .parity = flags >> 2 & 1,
                                     .zero = flags >> 6 & 1,
                                     .negative = flags >> 7 & 1,
                                     .overflow = flags >> 11 & 1}};
    for (size_t i = 0; i < COUNT(order); i++)
        snapshot->general[i] = (uint64_t)saved[order[i]];
}

void host_write_context(void *context, const Snapshot *snapshot)
{
    greg_t *saved = ((ucontext_t *)context)->uc_mcontext.gregs;

    saved[REG_RIP] = (greg_t)snapshot->pc;
    saved[REG_RSP] = (greg_t)snapshot->general[host.stack_pointer];
}
#endif
