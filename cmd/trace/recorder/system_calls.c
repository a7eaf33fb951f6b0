/* The few system calls that we must see: those that change code, signal handlers, threads and
 * programs. The program makes all others by itself. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for CLONE_VM and MREMAP_FIXED */
#include "log.h"
#include "services.h"

#include <asm/prctl.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/rseq.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { ARCH_ENABLE_SHADOW_STACK = 0x5001 };

/* Each returns whether the guest still waits. */
typedef bool Server(Guest *guest, const uint64_t call[CALL_WORDS]);

/* The guest makes the call by itself, so that it can block and be interrupted. */
static bool pass(Guest *guest)
{
    guest_resume(guest, space_stub(guest->space, stub_ordinary_call));
    return false;
}

static bool answer(Guest *guest, int64_t result)
{
    Context *context = guest->context;

    if (guest_is_released(guest))
        return false;
    context->registers[RAX] = (uint64_t)result;
    context->registers[RCX] = context->pc += SYSCALL_SIZE;
    context->registers[R11] = context->flags;
    return true;
}

static bool give_up(Guest *guest, const char *cause, int error)
{
    guest_give_up(guest, cause, error);
    return false;
}

static bool overlaps(uint64_t start, uint64_t size, uint64_t other, uint64_t other_size)
{
    return start - other < other_size || other - start < size;
}

static bool change_memory(Guest *guest, const uint64_t call[CALL_WORDS])
{
    const uint64_t start = call[1], size = (call[2] + PAGE - 1) / PAGE * PAGE;

    if (call[0] == SYS_mmap && !(call[4] & MAP_FIXED))
        return pass(guest);
    if (overlaps(start, size, guest->space->cache.address, CACHE_SIZE) ||
        overlaps(start, size, guest->context->self, CONTEXT_SIZE))
        return give_up(guest, "it changes the memory that holds its translated code", 0);
    guest_perform(guest, call);
    space_forget(guest->space, start, size);
    if (call[0] == SYS_mremap && (call[4] & MREMAP_FIXED))
        space_forget(guest->space, call[5], call[3]);
    return true;
}

static bool detach_memory(Guest *guest, const uint64_t call[CALL_WORDS])
{
    guest_perform(guest, call);
    space_forget(guest->space, call[1], PAGE);
    return true;
}

/* We know a thread by its id, and it finds our memory by a number. */
static bool leaves_namespaces(Guest *guest, uint64_t flags)
{
    if (flags & (CLONE_NEWPID | CLONE_NEWIPC))
        guest_give_up(guest, "it enters another namespace", 0);
    return guest_is_released(guest);
}

static bool change_namespace(Guest *guest, const uint64_t call[CALL_WORDS])
{
    const uint64_t kinds = call[0] == SYS_unshare ? call[1] : call[2] ? call[2] : UINT64_MAX;

    return !leaves_namespaces(guest, kinds) && pass(guest);
}

static bool start_child(Guest *guest, const uint64_t call[CALL_WORDS])
{
    uint64_t flags = call[0] == SYS_clone   ? call[1]
                     : call[0] == SYS_vfork ? CLONE_VM | CLONE_VFORK
                                            : 0;

    if (call[0] == SYS_clone3)
        space_read(guest->space, call[1], &flags, sizeof flags);
    if (!leaves_namespaces(guest, flags))
        children_start(guest, call, flags);
    return true;
}

static bool end(Guest *guest, const uint64_t call[CALL_WORDS])
{
    memcpy(guest->context->call, call, sizeof guest->context->call);
    guest_order(guest,
                call[0] == SYS_exit && !guest->is_unmapped_by_parent ? ORDER_EXIT : ORDER_CALL);
    guest_release(guest);
    return false;
}

/* Under ptrace(2) such a program would run without its rights. */
static bool gains_rights(Guest *guest, const struct stat *file, uint64_t path)
{
    static const char attribute[] = "security.capability";

    if (((file->st_mode & S_ISUID) && file->st_uid != geteuid()) ||
        ((file->st_mode & S_ISGID) && file->st_gid != getegid()))
        return true;
    memcpy(guest->context->scratch, attribute, sizeof attribute);
    return GUEST_CALL(guest, SYS_getxattr, path, guest_scratch(guest)) > 0;
}

static bool run_program(Guest *guest, const uint64_t call[CALL_WORDS])
{
    const bool is_at = call[0] == SYS_execveat;
    const uint64_t path = call[is_at ? 2 : 1];
    const int64_t found = GUEST_CALL(guest, SYS_newfstatat, is_at ? call[1] : (uint64_t)AT_FDCWD,
                                     path, guest_scratch(guest), is_at ? call[5] : 0);
    struct stat file;
    Tracee tracee;

    memcpy(&file, guest->context->scratch, sizeof file);
    if (found == -ENOENT)
        return answer(guest, found);
    if (found == 0 && gains_rights(guest, &file, path))
        return give_up(guest, "it runs a program that has rights of its own", 0);
    if (guest_is_released(guest) || !tracee_attach(&tracee, guest))
        return give_up(guest, "ptrace cannot follow it into another program", errno);

    const int64_t result = tracee_call(&tracee, call);

    if (!tracee.has_new_program) {
        tracee_detach(&tracee);
        return answer(guest, result);
    }
    guest_release_process(guest);
    tracee.mask = guest->context->mask;
    guest->has_moved = program_enter(guest->run, &tracee, guest);
    return false;
}

static bool control_segments(Guest *guest, const uint64_t call[CALL_WORDS])
{
    uint64_t *const bases = guest->segments;

    switch ((int)call[1]) {
    case ARCH_SET_FS:
        if (guest_perform(guest, call) == 0)
            bases[SEGMENT_FS] = call[2];
        return true;
    case ARCH_SET_GS:
        bases[SEGMENT_GS] = call[2];
        return answer(guest, 0);
    case ARCH_GET_GS:
        return answer(guest, space_write(guest->space, call[2], &bases[SEGMENT_GS], sizeof *bases)
                                 ? 0
                                 : -EFAULT);
    case ARCH_ENABLE_SHADOW_STACK: /* as on a CPU that has none: calls are jumps here */
        return answer(guest, -EOPNOTSUPP);
    default:
        return pass(guest);
    }
}

static bool register_sequences(Guest *guest, const uint64_t call[CALL_WORDS])
{
    if (guest_perform(guest, call) == 0) {
        guest->has_sequences = !(call[3] & RSEQ_FLAG_UNREGISTER);
        guest->context->sequence =
            guest->has_sequences ? call[1] + offsetof(struct rseq, rseq_cs) : guest_scratch(guest);
    }
    return true;
}

/* The filter would judge the stub's calls too. Without one, the call only asks what is supported.
 */
static bool filter_calls(Guest *guest, const uint64_t call[CALL_WORDS])
{
    const int what = (int)call[1];
    const bool filters = call[0] == SYS_prctl
                             ? what == PR_SET_SECCOMP && (call[2] == SECCOMP_MODE_STRICT || call[3])
                             : (what == SECCOMP_SET_MODE_STRICT && call[2] == 0) ||
                                   (what == SECCOMP_SET_MODE_FILTER && call[3]);

    return filters ? give_up(guest, "it filters its system calls", 0) : pass(guest);
}

static Server *const servers[] = {
    [SYS_mmap] = change_memory,
    [SYS_munmap] = change_memory,
    [SYS_mremap] = change_memory,
    [SYS_mprotect] = change_memory,
    [SYS_pkey_mprotect] = change_memory,
    [SYS_shmdt] = detach_memory,
    [SYS_rt_sigaction] = signals_set_action,
    [SYS_rt_sigreturn] = signals_return,
    [SYS_clone] = start_child,
    [SYS_clone3] = start_child,
    [SYS_fork] = start_child,
    [SYS_vfork] = start_child,
    [SYS_unshare] = change_namespace,
    [SYS_setns] = change_namespace,
    [SYS_execve] = run_program,
    [SYS_execveat] = run_program,
    [SYS_exit] = end,
    [SYS_exit_group] = end,
    [SYS_arch_prctl] = control_segments,
    [SYS_rseq] = register_sequences,
    [SYS_prctl] = filter_calls,
    [SYS_seccomp] = filter_calls,
};

void system_calls_mark_special(const Space *space)
{
    for (size_t i = 0; i < COUNT(servers); i++)
        space->cache.memory[CACHE_SPECIAL + i] = servers[i] != NULL;
}

bool system_calls_serve(Guest *guest)
{
    const uint64_t *r = guest->context->registers;
    const uint64_t call[CALL_WORDS] = {(uint32_t)r[RAX], r[RDI], r[RSI], r[RDX],
                                       r[R10],           r[R8],  r[R9]};

    log_drain(guest);
    if (guest_is_released(guest))
        return false;
    return call[0] < COUNT(servers) && servers[call[0]] ? servers[call[0]](guest, call)
                                                        : pass(guest);
}
