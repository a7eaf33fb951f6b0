/* The program's threads. Each is served by a thread of ours, which it asks through its context.
 *
 * One lock guards the whole Run. Ours hold it all the time, except while they wait for theirs. */
#ifndef RECORDER_GUEST_H
#define RECORDER_GUEST_H

#include "identity.h"
#include "space.h"

#include "cmd/trace/record/recording.h"
#include "cmd/trace/stream.h"

#include <linux/futex.h>
#include <pthread.h>

typedef struct Guest Guest;

typedef struct {
    Stream *stream;  /* one of these two gets the blocks */
    Recording *call; /* has the first call as a burst, or no burst if that could not be kept */
    bool is_call_over;
    SymbolFinder *finder; /* NULL unless a function is counted */
    const Cpuid *cpuid;   /* NULL for the host's own */
    pthread_mutex_t lock;
    pthread_cond_t has_no_guests;
    void (*serve)(Guest *guest);
    Guest *guests;
    uint64_t nthreads, nspaces;
    Blocks blocks;
    bool is_partial;          /* some of the command ran unrecorded */
    const char *last_cause;   /* of that, so that a row of the same is told once */
    const char *cut_short_by; /* why all of it was released before it ended, or NULL */
    uint64_t instructions;    /* so far */
} Run;

struct Guest {
    Run *run;
    Guest *next;
    Shared shared;
    Context *context;
    Space *space;
    pid_t id, process;
    uint64_t number;                  /* in the stream */
    uint64_t stream_space;            /* the space that the stream has it in */
    uint64_t segments[SEGMENT_COUNT]; /* their bases, as the program has set them */
    uint64_t log_start;               /* of the records that are not yet written */
    bool is_new;                      /* it has not yet asked */
    bool shares_memory;               /* with the thread that started it, */
    bool is_unmapped_by_parent;       /* which then removes its context */
    bool has_sequences;               /* it has called rseq(2) */
    bool has_moved;                   /* another Guest stands for it, after an exec */
    bool knows_subnormal;             /* the stream has a mark for the flag that is set now */
    unsigned handlers;                /* of signals, that have not returned */
    unsigned outer_handlers;          /* those when the counted call began */
    uint64_t call_stack;              /* the stack pointer then; 0 outside a call */
    unsigned slow_answers;
    struct robust_list_head robust_head;
    struct robust_list robust_entry;
};

/* NULL on failure, with errno. The caller maps `shared` into the process, and sets `self`. */
Guest *guest_open(Run *run);
/* Leaves any that it was in. A space is closed when its last guest has left. */
void guest_enter_space(Guest *guest, Space *space);
/* Starts our thread, which calls the run's `serve` and then closes the guest. If there can be no
 * thread, it closes the guest at once, and returns false with errno. */
bool guest_start(Guest *guest);
void guest_close(Guest *guest);

/* Waits until it asks. False if it has ended, or has been released. */
bool guest_await(Guest *guest);
bool guest_is_released(const Guest *guest);

/* These answer a guest that asks. After the first two, it asks again. Those return what the system
 * call does, or -ESRCH if guest_await() fails. */
int64_t guest_call(Guest *guest, const uint64_t call[CALL_WORDS]);
int64_t guest_perform(Guest *guest, const uint64_t call[CALL_WORDS]);
void guest_resume(Guest *guest, uint64_t address);
void guest_order(Guest *guest, unsigned order);
#define GUEST_CALL(guest, ...) guest_call(guest, (const uint64_t[CALL_WORDS]){__VA_ARGS__})

static inline bool is_error(int64_t result)
{
    return result < 0 && result >= -4095;
}

/* The address at which the guest sees its `scratch`. */
static inline uint64_t guest_scratch(const Guest *guest)
{
    return guest->context->self + offsetof(Context, scratch);
}

/* A released thread soon goes on in the program's own code. */
void guest_release(Guest *guest);
void guest_release_process(Guest *guest);
void guest_release_all(Run *run);
/* Releases the guest's process, and warns that it "goes on unrecorded, because" of that. */
void guest_give_up(Guest *guest, const char *cause, int error);

#endif
