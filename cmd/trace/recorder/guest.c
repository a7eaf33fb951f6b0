#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for syscall() and CPU sets */
#include "guest.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <unistd.h>

/* To wake a sleeping CPU takes several times as long as most answers do, so both sides spin first.
 * That is wasted when they share a CPU; after some waits in vain, they spin only now and then. */
enum { SPINS = 1500, MOST_SLOW_ANSWERS = 4, RETRY_PERIOD = 128 };
enum { STACK_SIZE = 1 << 19 };

Guest *guest_open(Run *run)
{
    Shared shared;

    if (!shared_open(&shared, CONTEXT_SIZE))
        return NULL;

    Guest *guest = xcalloc(1, sizeof *guest);

    *guest = (Guest){run, run->guests, shared, shared.memory, .log_start = CONTEXT_STACK};
    guest->context->turn = (uint32_t)getpid();
    guest->context->log = guest->log_start;
    guest->context->has_own_mxcsr = true;
    return run->guests = guest;
}

void guest_enter_space(Guest *guest, Space *space)
{
    if (guest->space && --guest->space->users == 0)
        space_close(guest->space);
    guest->space = space;
    if (space)
        space->users++;
}

void guest_close(Guest *guest)
{
    Guest **link = &guest->run->guests;

    guest_release(guest);
    while (*link != guest)
        link = &(*link)->next;
    *link = guest->next;
    if (!guest->run->guests)
        pthread_cond_signal(&guest->run->has_no_guests);
    guest_enter_space(guest, NULL);
    shmdt(guest->shared.memory);
    free(guest);
}

/* Has the kernel take our id out of `turn` if this thread dies. */
static void own_turn(Guest *guest)
{
    _Atomic uint32_t *turn = &guest->context->turn;

    guest->robust_entry.next = &guest->robust_head.list;
    guest->robust_head = (struct robust_list_head){
        {&guest->robust_entry}, (long)((uintptr_t)turn - (uintptr_t)&guest->robust_entry), NULL};
    syscall(SYS_set_robust_list, &guest->robust_head, sizeof guest->robust_head);
    if (!guest_is_released(guest))
        *turn ^= (uint32_t)(getpid() ^ gettid());
}

static void *serve_and_close(void *argument)
{
    Guest *guest = argument;
    Run *run = guest->run;

    pthread_mutex_lock(&run->lock);
    own_turn(guest);
    run->serve(guest);
    syscall(SYS_set_robust_list, NULL, sizeof guest->robust_head);
    guest_close(guest);
    pthread_mutex_unlock(&run->lock);
    return NULL;
}

bool guest_start(Guest *guest)
{
    pthread_attr_t attributes;
    pthread_t thread;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);

    const int error = pthread_create(&thread, &attributes, serve_and_close, guest);

    pthread_attr_destroy(&attributes);
    if (error != 0)
        guest_close(guest);
    errno = error;
    return error == 0;
}

bool guest_is_released(const Guest *guest)
{
    return (guest->context->turn & TURN_SERVER) == 0;
}

static bool must_wait(uint32_t turn)
{
    return !(turn & TURN_ASKED) && (turn & TURN_SERVER);
}

static void spin(Guest *guest)
{
    Context *context = guest->context;

    for (uint32_t i = context->spins; i > 0 && must_wait(context->turn); i--)
        __builtin_ia32_pause();

    const bool is_slow = atomic_exchange(&context->has_slept, false) || context->spins == 0 ||
                         must_wait(context->turn);

    guest->slow_answers = is_slow ? guest->slow_answers + 1 : 0;
    context->spins = guest->slow_answers % RETRY_PERIOD < MOST_SLOW_ANSWERS ? SPINS : 0;
}

/* Nothing tells us of a thread that is killed, so we look for it each second. */
bool guest_await(Guest *guest)
{
    _Atomic uint32_t *turn = &guest->context->turn;

    pthread_mutex_unlock(&guest->run->lock);
    spin(guest);
    for (uint32_t seen; must_wait(seen = *turn);) {
        if (syscall(SYS_futex, turn, FUTEX_WAIT, seen, &(struct timespec){.tv_sec = 1}) == 0 ||
            errno != ETIMEDOUT)
            continue;
        pthread_mutex_lock(&guest->run->lock);
        if (guest->id != 0 && syscall(SYS_tkill, guest->id, 0) != 0 && errno == ESRCH)
            guest_release(guest);
        pthread_mutex_unlock(&guest->run->lock);
    }
    pthread_mutex_lock(&guest->run->lock);
    return !guest_is_released(guest);
}

static void clear_in_turn(Guest *guest, uint32_t bits)
{
    guest->context->turn &= ~bits;
    syscall(SYS_futex, &guest->context->turn, FUTEX_WAKE, INT_MAX);
}

void guest_order(Guest *guest, unsigned order)
{
    if (guest_is_released(guest))
        return;
    guest->context->order = order;
    clear_in_turn(guest, TURN_ASKED);
}

static int64_t order_call(Guest *guest, unsigned order, const uint64_t call[CALL_WORDS])
{
    if (guest_is_released(guest))
        return -ESRCH;
    memcpy(guest->context->call, call, sizeof guest->context->call);
    guest_order(guest, order);
    return guest_await(guest) ? guest->context->result : -ESRCH;
}

int64_t guest_call(Guest *guest, const uint64_t call[CALL_WORDS])
{
    return order_call(guest, ORDER_CALL, call);
}

int64_t guest_perform(Guest *guest, const uint64_t call[CALL_WORDS])
{
    return order_call(guest, ORDER_PERFORM, call);
}

void guest_resume(Guest *guest, uint64_t address)
{
    if (guest_is_released(guest))
        return;
    guest->context->resume = address;
    guest_order(guest, ORDER_RESUME);
}

void guest_release(Guest *guest)
{
    memset(guest->context->room, 0, sizeof guest->context->room);
    clear_in_turn(guest, TURN_SERVER);
}

void guest_release_process(Guest *guest)
{
    for (Guest *other = guest->run->guests; other; other = other->next)
        if (other->process == guest->process)
            guest_release(other);
}

void guest_release_all(Run *run)
{
    for (Guest *guest = run->guests; guest; guest = guest->next)
        guest_release(guest);
}

void guest_give_up(Guest *guest, const char *cause, int error)
{
    if (guest_is_released(guest))
        return;
    if (cause != guest->run->last_cause)
        warn_at(NOWHERE, "process %d goes on unrecorded, because %s%s%s", (int)guest->process,
                cause, error ? ": " : "", error ? strerror(error) : "");
    guest->run->last_cause = cause;
    guest->run->is_partial = true;
    guest_release_process(guest);
}
