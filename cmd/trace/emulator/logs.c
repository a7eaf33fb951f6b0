/* QEMU tells of no signal, and shows no stack pointer. So a handler starts where a block cannot
 * follow the last, and a call ends with the return to its own return address or to an older one. */
#include "emulation.h"

#include <signal.h>
#include <stdlib.h>

#define ADDRESS_MASK (UINT64_MAX >> WORD_VALUE_SHIFT)

enum { RETURN_REACH = 256 /* frames that one return may skip */, DEEPEST = 1 << 20 };

typedef struct Log {
    bool is_open;
    uint64_t thread;
    Passage passage;       /* it is written when the next begins, since its accesses follow it */
    const Piece *previous; /* NULL if anything may come next */
    uint64_t base;         /* the first of two registers */
    bool has_base, is_in_exec;
    bool is_repeating; /* the words are of a further repeat of the last instruction */
    unsigned handlers;
    /* For the counted function. */
    uint64_t *returns;
    size_t depth, capacity, call_depth;
    bool is_in_call;
} Log;

static void end_passage(Emulation *run, Log *log)
{
    if (!log->passage.piece)
        return;
    blocks_put(run, &log->passage);
    run->instructions += log->passage.piece->translation->count;
    log->passage.piece = NULL;
}

static bool can_follow(const Piece *last, uint64_t address)
{
    /* QEMU runs an instruction again after a write to code, and an atomic one that it must retry.
     */
    if (address >= last->translation->address && address <= last->after)
        return true;
    return last->flow != FLOW_NEXT && last->flow != FLOW_NOP && last->flow != FLOW_TRAP &&
           (!last->has_target || address == last->target);
}

static void follow_calls(Emulation *run, Log *log, const Piece *piece)
{
    const Flow flow = log->previous ? log->previous->flow : FLOW_NEXT;

    if (flow == FLOW_CALL && log->depth < DEEPEST) {
        RESERVE(log->returns, log->capacity, log->depth + 1);
        log->returns[log->depth++] = log->previous->after;
    }
    for (size_t i = 1; flow == FLOW_RETURN && i <= log->depth && i <= RETURN_REACH; i++) {
        if (log->returns[log->depth - i] == piece->translation->address) {
            log->depth -= i;
            break;
        }
    }
    if (log->is_in_call && log->depth < log->call_depth) {
        stream_put_mark(&run->stream, MARK_CALL_ENDS);
        log->is_in_call = false;
    }
    if (piece->is_entry && !log->is_in_call) {
        stream_put_mark(&run->stream, MARK_CALL_BEGINS);
        log->is_in_call = run->finder.was_called = true;
        log->call_depth = log->depth;
    }
}

/* QEMU runs each repeat of a string instruction as a block. */
static void begin_passage(Emulation *run, Log *log, Piece *piece)
{
    Passage *passage = &log->passage;

    passage->in_element = 0;
    log->is_repeating = passage->piece && passage->piece->repeats &&
                        piece->translation->address == passage->piece->last;
    if (log->is_repeating)
        return;
    end_passage(run, log);
    if (log->previous && !can_follow(log->previous, piece->translation->address)) {
        stream_put_mark(&run->stream, MARK_HANDLER);
        log->handlers++;
    }
    if (run->finder.nearest.word)
        follow_calls(run, log, piece);
    log->previous = passage->piece = piece;
    log->is_in_exec = false;
    passage->count = 0;
}

static void take_register(Emulation *run, Log *log, size_t site, uint64_t value)
{
    Passage *passage = &log->passage;
    const Unseen *unseen = passage->piece->sites[site].unseen;
    uint64_t registers[REGISTER_COUNT];

    log->has_base = !log->has_base;
    if (log->has_base)
        log->base = value;
    if (log->has_base || !unseen ||
        (passage->count > 0 && passage->touches[passage->count - 1].site == site))
        return;
    run->gathers += unseen->width == 0;
    registers[unseen->index] = value;
    registers[unseen->base] = log->base;
    if (unseen->width > 0)
        passage_touch(passage, site, sum_value(&unseen->address, registers) & ADDRESS_MASK,
                      unseen->width, unseen->stores);
}

static void close_log(Emulation *run, Log *log)
{
    stream_turn_to(&run->stream, log->thread);
    end_passage(run, log);
    if (log->is_in_call)
        stream_put_mark(&run->stream, MARK_CALL_ENDS);
    stream_put_mark(&run->stream, MARK_EXIT);
    run->ran_another_program |= log->is_in_exec;
    free(log->passage.touches);
    free(log->returns);
    *log = (Log){0};
}

/* Returns whether the thread goes on. */
static bool take_system_call(Emulation *run, Log *log, int64_t number)
{
    end_passage(run, log);
    stream_put_numbered(&run->stream, MARK_SYSTEM_CALL, (uint64_t)number);
    log->is_in_exec = number == run->program.arch->execve;
    if (number == run->program.arch->rt_sigreturn) {
        log->previous = NULL;
        if (log->handlers > 0 && log->handlers--)
            stream_put_mark(&run->stream, MARK_RESUME);
    }
    return number != run->program.arch->exit;
}

static Piece *piece_at(Emulation *run, uint64_t offset)
{
    Translation *translation = (Translation *)&run->channel->records[offset / sizeof offset];

    return translation->known ? run->pieces[translation->known - 1] : pieces_add(run, translation);
}

static bool take_word(Emulation *run, Log *log, uint64_t word)
{
    const uint64_t value = word >> WORD_VALUE_SHIFT;
    const WordKind kind = word & WORD_KIND_MASK;
    const Piece *piece = log->passage.piece;
    size_t site = word >> WORD_SITE_SHIFT & (TRANSLATION_LIMIT - 1);

    if (kind == WORD_SYSTEM_CALL)
        return take_system_call(run, log, (int64_t)value);
    if (kind == WORD_BLOCK) {
        begin_passage(run, log, piece_at(run, value));
    } else if (piece && site < piece->translation->count) {
        site = log->is_repeating ? piece->translation->count - 1 : site;
        if (kind == WORD_REGISTER)
            take_register(run, log, site, value);
        else
            passage_touch(&log->passage, site, value, 1U << (word >> WORD_SIZE_SHIFT & 7),
                          word & WORD_STORES);
    }
    return true;
}

static void open_log(Emulation *run, Log *log, int process)
{
    const MapEntry *entry = map_add(&run->processes, VALUE_KEY(process));

    *log = (Log){.is_open = true, .thread = run->nthreads++};
    stream_turn_to(&run->stream, log->thread);
    if (entry != run->processes.entries)
        stream_put_numbered(&run->stream, MARK_PROCESS, (uint64_t)(entry - run->processes.entries));
}

static bool read_ring(Emulation *run, size_t number)
{
    Ring *ring = &run->channel->rings[number];
    const uint64_t *words = run->channel->words[number];
    const uint64_t end = ring->written;
    Log *log = &run->logs[number];
    bool goes_on = true;

    if (ring->read == end)
        return false;
    if (!log->is_open)
        open_log(run, log, ring->process);
    stream_turn_to(&run->stream, log->thread);
    for (uint64_t at = ring->read; at < end && goes_on; at++)
        goes_on = take_word(run, log, words[at % RING_WORDS]);
    ring->read = end;
    if (!goes_on) {
        close_log(run, log);
        ring->process = 0;
    }
    return true;
}

bool logs_read(Emulation *run)
{
    const size_t count = run->channel->rings_used;
    bool has_news = false;

    while (run->nlogs < count)
        PUSH(run->logs, run->nlogs, (Log){0});
    for (size_t i = 0; i < count; i++)
        has_news |= read_ring(run, i);
    return has_news;
}

bool logs_end(Emulation *run, bool all)
{
    bool remain = false;

    for (size_t i = 0; i < run->nlogs; i++) {
        Ring *ring = &run->channel->rings[i];
        const bool is_gone = run->logs[i].is_open && kill(ring->process, 0) != 0;

        if (is_gone)
            read_ring(run, i);
        if (!run->logs[i].is_open)
            continue;
        remain |= !is_gone && !run->logs[i].is_in_exec;
        if (is_gone || all)
            close_log(run, &run->logs[i]);
        if (is_gone)
            ring->process = 0;
    }
    return remain;
}
