#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for SHM_EXEC */
#include "log.h"
#include "services.h"

#include <errno.h>
#include <sys/shm.h>
#include <sys/syscall.h>

enum { CODE_64_BIT = 0x33 };

/* The program has no system call that we know of, so its first instruction is one for a moment. */
static bool map_into(Tracee *tracee, Guest *guest)
{
    static const uint8_t system_call[] = {0x0f, 0x05};
    Space *space = guest->space;
    uint8_t first[sizeof system_call];

    tracee->system_call = tracee->registers.rip;
    if (!space_read(space, tracee->system_call, first, sizeof first) ||
        !space_write(space, tracee->system_call, system_call, sizeof system_call))
        return false;

    const int64_t cache = TRACEE_CALL(tracee, SYS_shmat, (uint64_t)space->shared.id, 0, SHM_EXEC);
    const int64_t context = TRACEE_CALL(tracee, SYS_shmat, (uint64_t)guest->shared.id);

    space_write(space, tracee->system_call, first, sizeof first);
    space->cache.address = (uint64_t)cache;
    guest->context->self = (uint64_t)context;
    tracee->system_call = space_stub(space, stub_ordinary_call);
    errno = (int)-(is_error(cache) ? cache : context);
    return !is_error(cache) && !is_error(context);
}

static bool set_up(Run *run, Tracee *tracee, const Guest *before)
{
    Space *space = space_open(tracee->id, &run->blocks, run->finder, NULL);
    Guest *guest = space ? guest_open(run) : NULL;

    if (!guest) {
        if (space)
            space_close(space);
        return false;
    }
    guest_enter_space(guest, space);
    if (!map_into(tracee, guest)) {
        guest_close(guest);
        return false;
    }
    space->number = run->nspaces++;
    stack_fix(tracee, guest);
    log_open(guest);
    guest->id = guest->process = tracee->id;
    guest->number = before ? before->number : run->nthreads++;
    guest->stream_space = before ? UINT64_MAX : 0;
    guest->context->pc = tracee->registers.rip;
    guest->context->sequence = guest_scratch(guest);
    if (!guest_start(guest))
        return false;
    tracee->registers.rip = space_stub(space, stub_arrive);
    tracee->registers.gs_base = guest->context->self;
    return true;
}

bool program_enter(Run *run, Tracee *tracee, const Guest *before)
{
    const bool is_64_bit = tracee->registers.cs == CODE_64_BIT;
    const bool is_entered = is_64_bit && set_up(run, tracee, before);

    if (!is_entered && !tracee->is_gone) {
        warn_at(NOWHERE, "process %d goes on unrecorded, because %s%s", (int)tracee->id,
                is_64_bit ? "we cannot get into its program: " : "its program is not for x86-64",
                is_64_bit ? strerror(errno) : "");
        run->is_partial = true;
    }
    tracee_detach(tracee);
    return is_entered;
}
