#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for CLONE_VM and SHM_REMAP */
#include "services.h"
#include "subnormals.h"

#include <asm/prctl.h>
#include <errno.h>
#include <sched.h>
#include <sys/shm.h>
#include <sys/syscall.h>

static void inherit(Guest *child, const Guest *parent, uint64_t flags)
{
    const Context *from = parent->context;
    Context *to = child->context;

    memcpy(to->registers, from->registers, sizeof to->registers);
    to->pc = from->pc;
    to->flags = from->flags;
    to->mask = from->mask;
    to->mxcsr = from->mxcsr;
    child->is_new = true;
    child->number = parent->run->nthreads++;
    child->shares_memory = flags & CLONE_VM;
    child->is_unmapped_by_parent = !(flags & CLONE_VM) || (flags & CLONE_VFORK);
    child->has_sequences = parent->has_sequences && !(flags & CLONE_VM);
    to->sequence = child->has_sequences ? from->sequence : guest_scratch(child);
    child->knows_subnormal = parent->knows_subnormal;
    child->segments[SEGMENT_GS] = parent->segments[SEGMENT_GS];
    guest_enter_space(child, parent->space);
    log_open(child);
}

/* Returns the address of the child's context, or an error. */
static int64_t prepare(Guest *parent, uint64_t flags, uint64_t *number)
{
    Guest *child = guest_open(parent->run);

    if (!child)
        return -errno;
    child->is_new = true;

    const int64_t address = GUEST_CALL(parent, SYS_shmat, (uint64_t)child->shared.id);

    if (is_error(address)) {
        guest_close(child);
        return address;
    }
    child->context->self = (uint64_t)address;
    inherit(child, parent, flags);
    *number = child->number;
    return guest_start(child) ? address : -errno;
}

void children_start(Guest *parent, const uint64_t call[CALL_WORDS], uint64_t flags)
{
    uint64_t number = 0;

    subnormals_show(parent, &parent->context->mxcsr);
    if (parent->has_sequences) /* it may point into the cache, which a child replaces */
        space_write(parent->space, parent->context->sequence, &(uint64_t){0}, sizeof(uint64_t));

    const int64_t address = prepare(parent, flags, &number);

    if (is_error(address)) {
        guest_give_up(parent, "it cannot share memory with us for a new thread", (int)-address);
        return;
    }
    parent->context->child = (uint64_t)address;

    const int64_t id = guest_perform(parent, call);

    if (guest_is_released(parent))
        return;
    parent->context->child = 0;
    /* By now the child may have ended, and been closed. */
    for (Guest *child = parent->run->guests; child; child = child->next)
        if (child->number == number && child->is_new && is_error(id))
            guest_release(child);
        else if (child->number == number && child->is_new)
            child->id = (pid_t)id;
    if (is_error(id) || !(flags & CLONE_VM) || (flags & CLONE_VFORK))
        GUEST_CALL(parent, SYS_munmap, (uint64_t)address, CONTEXT_SIZE);
}

/* The child runs the stub while its cache is replaced, which works because both have the same. */
static void give_own_space(Guest *child)
{
    Run *run = child->run;
    Space *space = space_open(child->id, &run->blocks, run->finder, child->space);

    if (!space) {
        guest_give_up(child, "we cannot read its memory", errno);
        return;
    }
    space->number = run->nspaces++;
    guest_enter_space(child, space);

    const int64_t result = GUEST_CALL(child, SYS_shmat, (uint64_t)space->shared.id,
                                      space->cache.address, SHM_EXEC | SHM_REMAP);

    if (is_error(result))
        guest_give_up(child, "it cannot share memory with us", (int)-result);
}

void children_adopt(Guest *child)
{
    child->id = (pid_t)GUEST_CALL(child, SYS_gettid);
    child->process = (pid_t)GUEST_CALL(child, SYS_getpid);
    child->is_new = false;
    GUEST_CALL(child, SYS_arch_prctl, ARCH_GET_FS, guest_scratch(child));
    child->segments[SEGMENT_FS] = child->context->scratch[0];
    if (!child->shares_memory && !guest_is_released(child))
        give_own_space(child);
}
