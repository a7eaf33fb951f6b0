#include "interruption.h"

#include "command.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/xattr.h>

/* x86-64's numbers. */
enum { READ = 0, WRITE = 1, CLOSE = 3, PREAD = 17, READV = 19, WRITEV = 20, SENDFILE = 40 };
enum { SENDTO = 44, RECVFROM = 45, SENDMSG = 46, RECVMSG = 47, SIGTIMEDWAIT = 128 };
enum { IO_GETEVENTS = 208, SEMTIMEDOP = 220, EPOLL_WAIT = 232, EPOLL_PWAIT = 281 };
enum { GETRANDOM = 318, COPY_FILE_RANGE = 326, EPOLL_PWAIT2 = 441 };

enum { WORD = 8, LONGEST_TRANSFER = 0x7ffff000 };
/* Words of a struct msghdr. */
enum { MESSAGE_PARTS = 2, MESSAGE_NPARTS = 3, MESSAGE_CONTROL = 4 };

/* The kernel's own errors. The second restarts the call, or gives EINTR if a handler runs. */
enum { ERESTARTSYS = 512, ERESTARTNOHAND = 514 };

typedef enum { FILE_OTHER, FILE_PIPE, FILE_STREAM, FILE_ENDLESS } FileKind;

/* As devices.txt of the kernel numbers them. */
static FileKind device_kind(unsigned family, unsigned unit)
{
    enum { MEMORY = 1, ZERO = 5, URANDOM = 9, TTY = 4, PTMX = 5, FIRST_PTS = 136, LAST_PTS = 143 };

    if (family == MEMORY)
        return unit >= ZERO && unit <= URANDOM ? FILE_ENDLESS : FILE_OTHER;
    return family == TTY || family == PTMX || (family >= FIRST_PTS && family <= LAST_PTS)
               ? FILE_PIPE
               : FILE_OTHER;
}

static FileKind file_kind(const Thread *thread, uint64_t fd)
{
    char path[64], protocol[32] = "";
    struct stat file;

    snprintf(path, sizeof path, "/proc/%d/fd/%d", thread->id, (int)fd);
    if (stat(path, &file) != 0)
        return FILE_OTHER;
    if (S_ISCHR(file.st_mode))
        return device_kind(major(file.st_rdev), minor(file.st_rdev));
    if (!S_ISSOCK(file.st_mode))
        return S_ISFIFO(file.st_mode) ? FILE_PIPE : FILE_OTHER;
    getxattr(path, "system.sockprotoname", protocol, sizeof protocol - 1);
    return strstr(protocol, "TCP") || strstr(protocol, "STREAM") ? FILE_STREAM : FILE_OTHER;
}

static bool waits_for_all(const Thread *thread, uint64_t fd, uint64_t flags)
{
    return (flags & (MSG_WAITALL | MSG_PEEK | MSG_OOB)) == MSG_WAITALL &&
           file_kind(thread, fd) == FILE_STREAM;
}

static uint64_t message_word(const Thread *thread, const Registers *call, uint64_t word)
{
    return thread_peek(thread, call->rsi + word * WORD);
}

/* Whether the call gives less than was asked for only because of a signal, an error or an end. */
static bool transfers_all(const Thread *thread, const Registers *call)
{
    switch (call->system_call) {
    case READ:
    case PREAD:
    case READV:
        return file_kind(thread, call->rdi) == FILE_ENDLESS;
    case WRITE:
    case WRITEV:
        return file_kind(thread, call->rdi) != FILE_OTHER;
    case RECVFROM:
        return waits_for_all(thread, call->rdi, call->r10);
    case RECVMSG:
        return waits_for_all(thread, call->rdi, call->rdx) &&
               message_word(thread, call, MESSAGE_CONTROL) == 0;
    case SENDFILE:
        return file_kind(thread, call->rdi) != FILE_PIPE;
    default:
        return true;
    }
}

/* Makes the call one for what is left of the first struct iovec that has anything left. Nothing is
 * written to the program's memory, since no place there is known to be free. */
static uint64_t take_part(const Thread *thread, Registers *call, uint64_t parts, uint64_t count)
{
    for (uint64_t done = call->rax; count > 0; count--, parts += UINT64_C(2) * WORD) {
        const uint64_t size = thread_peek(thread, parts + WORD);

        if (done < size) {
            call->rsi = thread_peek(thread, parts) + done;
            return call->rdx = size - done;
        }
        done -= size;
    }
    return 0;
}

/* Turns a transfer that has returned into one for its next part, and gives the size of that. */
static uint64_t ask_for_rest(const Thread *thread, Registers *call)
{
    const uint64_t done = call->rax;

    switch (call->system_call) {
    case READ:
    case PREAD:
    case WRITE:
    case SENDTO:
    case RECVFROM:
        call->rsi += done;
        return call->rdx -= done;
    case GETRANDOM:
        call->rdi += done;
        return call->rsi -= done;
    case SENDFILE:
        return call->r10 -= done;
    case COPY_FILE_RANGE:
        return call->r8 -= done;
    case READV:
    case WRITEV:
        call->system_call = call->system_call == READV ? READ : WRITE;
        return take_part(thread, call, call->rsi, call->rdx);
    case SENDMSG:
    case RECVMSG:
        call->system_call = call->system_call == SENDMSG ? SENDTO : RECVFROM;
        call->r10 = call->rdx;
        call->r8 = call->r9 = 0;
        return take_part(thread, call, message_word(thread, call, MESSAGE_PARTS),
                         message_word(thread, call, MESSAGE_NPARTS));
    default:
        return 0;
    }
}

static void call_again(Thread *thread, Registers call)
{
    call.rax = (uint64_t)call.system_call;
    call.system_call = -1;
    call.rip -= SYSCALL_SIZE;
    thread->rest.stage = thread_set_registers(thread, &call) ? REST_AHEAD : REST_NONE;
}

static bool go_on_with_transfer(Thread *thread)
{
    Registers call = thread->rest.result;
    const uint64_t size = call.rax < LONGEST_TRANSFER ? ask_for_rest(thread, &call) : 0;

    if (size == 0 || size > INT64_MAX || !transfers_all(thread, &thread->rest.result))
        return false;
    call_again(thread, call);
    return true;
}

static double seconds_at(const Thread *thread, uint64_t timespec)
{
    return timespec == 0 ? 0
                         : (double)thread_peek(thread, timespec) +
                               (double)thread_peek(thread, timespec + WORD) / 1e9;
}

/* Of the calls that would start it afresh; not above 0 if there is none. */
static double timeout_of(const Thread *thread, const Registers *call)
{
    switch (call->system_call) {
    case EPOLL_WAIT:
    case EPOLL_PWAIT:
        return (int)call->r10 / 1e3;
    case EPOLL_PWAIT2:
    case SEMTIMEDOP:
        return seconds_at(thread, call->r10);
    case SIGTIMEDWAIT:
        return seconds_at(thread, call->rdx);
    case IO_GETEVENTS:
        return seconds_at(thread, call->r8);
    default:
        return 0;
    }
}

static void go_on_waiting(Thread *thread)
{
    Registers *call = &thread->rest.result;
    const bool fails = call->system_call == SIGTIMEDWAIT || call->system_call == SEMTIMEDOP;

    if (seconds_now() < thread->rest.deadline) {
        call_again(thread, *call);
    } else {
        call->rax = fails ? (uint64_t)-EAGAIN : 0;
        thread_set_registers(thread, call);
        thread->rest.stage = REST_NONE;
    }
}

/* A wait that has only just begun can start afresh. */
static void restart(Thread *thread, Registers *call)
{
    const double timeout = timeout_of(thread, call);
    ThreadTimes times;

    if (timeout > 0 && thread->asleep_since > 0 && thread_times(thread, &times) &&
        times.turns <= thread->turns_asleep + 1) {
        thread->rest.deadline = thread->asleep_since + timeout;
        go_on_waiting(thread);
    } else {
        call->rax = (uint64_t)-ERESTARTNOHAND;
        thread_set_registers(thread, call);
    }
}

/* SYSCALL leaves its return address in rcx. That is not rip once the kernel has set up a restart or
 * a handler, and rax is then no result. */
void interruption_hide(Thread *thread)
{
    Registers *call = &thread->rest.result;

    if (thread->rest.stage != REST_NONE || !thread_get_registers(thread, call) ||
        call->system_call < 0 || call->rcx != call->rip)
        return;
    thread->rest.deadline = 0;
    if ((int64_t)call->rax == -EINTR && call->system_call != CLOSE)
        restart(thread, call);
    else if ((int64_t)call->rax > 0)
        go_on_with_transfer(thread);
}

/* Whatever signal cut this part short is reported before the next one starts. */
void interruption_go_on(Thread *thread)
{
    Rest *rest = &thread->rest;
    Registers part;

    if (rest->stage == REST_AHEAD || !thread_get_registers(thread, &part)) {
        rest->stage = REST_RUNNING;
        return;
    }
    const int64_t got = (int64_t)part.rax;
    const bool is_cut = got == -EINTR || got == -ERESTARTSYS;

    if (rest->deadline > 0 && is_cut) {
        go_on_waiting(thread);
        return;
    }
    if (rest->deadline > 0)
        rest->result.rax = part.rax;
    else if (got > 0)
        rest->result.rax += part.rax;
    if (rest->deadline > 0 || !(is_cut || got > 0) || !go_on_with_transfer(thread))
        interruption_give_up(thread);
}

void interruption_give_up(Thread *thread)
{
    if (thread->rest.stage != REST_NONE)
        thread_set_registers(thread, &thread->rest.result);
    thread->rest.stage = REST_NONE;
}
