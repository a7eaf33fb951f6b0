#include "call.h"

#include "cmd/trace/process/stepper.h"
#include "symbols.h"

#include <errno.h>

enum { STEP_LIMIT = 2000000, STACK_REACH = 1 << 16 };

typedef struct {
    Tracer *tracer;
    Stepper stepper;
    SymbolFinder finder;
    const char *function;
    uint64_t entry_stack;
    double budget, start;
    bool has_begun;
} Call;

/* Until a process has the function, it breaks each time that it has loaded libraries. */
static Entries set_breakpoints(Call *call, Thread *thread)
{
    CodeReader *code = call->stepper.code;
    Registers registers;

    if (!thread_get_registers(thread, &registers))
        return (Entries){0};
    maps_read(&code->maps, thread);
    code->mapped_program = 0;

    const Entries entries = symbols_find(&call->finder, &code->maps);

    if ((!thread_set_breakpoint(thread, BREAK_FUNCTION, entries.function) ||
         !thread_set_breakpoint(thread, BREAK_LOADER, entries.function ? 0 : entries.loader)) &&
        errno != ESRCH) {
        fail_at(NOWHERE, "-s needs a hardware breakpoint, and cannot set one: %s", strerror(errno));
        call->has_begun = true;
        tracer_release(call->tracer);
    }
    return entries;
}

static void at_breakpoint(Call *call, Thread *thread)
{
    const Entries entries = set_breakpoints(call, thread);
    Tracer *tracer = call->tracer;
    Registers registers;

    if (entries.function == 0 || !thread_get_registers(thread, &registers))
        return;
    if (registers.rip != entries.function) { /* it has just been loaded, for all threads */
        for (size_t i = 0; i < tracer->nthreads; i++)
            if (tracer->threads[i] != thread && tracer->threads[i]->breakpoints >> 2 * BREAK_LOADER)
                tracer_interrupt(tracer->threads[i]);
        return;
    }
    thread_set_breakpoint(thread, BREAK_FUNCTION, 0);
    call->has_begun = true;
    call->entry_stack = registers.rsp;
    call->start = seconds_now();
    stepper_start(&call->stepper, thread, &registers);
    stepper_prepare(&call->stepper);
    tracer_release(tracer);
}

static void give_up(Call *call, const char *why)
{
    Recording *recording = call->stepper.code->recording;

    fail_at(NOWHERE, "%s had not returned after %zu instructions, %s", call->function,
            recording->nexecuted, why);
    recording->nbursts = 0;
    stepper_stop(&call->stepper);
}

/* The call is over when its return address is off the stack, by a return or by unwinding. A stack
 * far above is another one, such as a signal handler's. */
static void go_on(Call *call, const Event *event)
{
    Stepper *stepper = &call->stepper;
    const size_t steps = stepper->code->recording->nexecuted;

    if (event->kind == EVENT_ENDING || event->kind == EVENT_GONE || event->kind == EVENT_STARTED) {
        warn_at(NOWHERE, "%s did not return: its thread ended, or ran another program",
                call->function);
        stepper_stop(stepper);
    } else if (!stepper_advance(stepper, event)) {
        return;
    } else if (stepper->registers.rsp - call->entry_stack - 1 < STACK_REACH) {
        stepper_stop(stepper);
    } else if (steps >= STEP_LIMIT) {
        give_up(call, "which is the limit; give it less to do");
    } else if (seconds_now() - call->start > call->budget) {
        give_up(call, "when the time that -t allows was up");
    } else if (call->tracer->was_asked_to_quit || call->tracer->has_ended ||
               !stepper_prepare(stepper)) {
        give_up(call, "when tracing had to end");
    } else {
        progress(steps, "instructions");
    }
}

void call_record(Tracer *tracer, CodeReader *code, const char *function, double budget)
{
    Call call = {tracer, {.code = code}, {.nearest.word = function}, function, .budget = budget};
    Buf nearest = {0};

    while (!tracer_is_done(tracer)) {
        const Event event = tracer_wait(tracer, 1);

        if (event.thread && event.thread == call.stepper.thread)
            go_on(&call, &event);
        else if (!tracer->is_releasing && event.kind == EVENT_TRAP)
            at_breakpoint(&call, event.thread);
        else if (!tracer->is_releasing &&
                 (event.kind == EVENT_STARTED || event.kind == EVENT_INTERRUPT))
            set_breakpoints(&call, event.thread);
        tracer_resume(tracer, &event);
    }
    nearest_suggest(&call.finder.nearest, &nearest);
    if (call.stepper.thread)
        give_up(&call, "when tracing had to end");
    else if (!call.has_begun && call.finder.is_defined)
        fail_at(NOWHERE, "%s was never called; the compiler may have inlined it", function);
    else if (!call.has_begun)
        fail_at(NOWHERE, "no program or library that ran has a function %s%s", function,
                buf_text(&nearest));
    buf_free(&nearest);
    symbols_free(&call.finder);
}
