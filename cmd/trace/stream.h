/* Writes the stream of a whole run, as uopkit-runs(5) defines it, for any architecture. */
#ifndef TRACE_STREAM_H
#define TRACE_STREAM_H

#include "options.h"

#include "lib/events.h"
#include "lib/tsv.h"

enum {
    STREAM_ROW_SIZE = 1 << 18,   /* a row ends with the event that takes it past this */
    STREAM_EVENT_SIZE = 1 << 18, /* the most that one event may take */
};

typedef struct {
    char *row, *next; /* the events that are not yet written, and their end */
    uint64_t nblocks, last_block;
    uint64_t thread; /* whose events came last */
    int error;       /* errno of the first write that failed; nothing is written after it */

    const char *arch;
    bool in_events; /* the last table that was written is one of events */
    TsvOut tables;  /* into `text`: what must be written before the row */
    char *text;
    size_t text_size;
    Buf accesses; /* of the next instruction */
} Stream;

/* On stdout. The stream must not move until it is closed. */
void stream_begin(Stream *stream, const Options *options, const char *arch);
/* Returns the block's number. It may be called at any time before the block's first event. Its
 * instructions must follow, each after its accesses, which are spelt as "r8", "w4*" or "m1+". */
uint64_t stream_add_block(Stream *stream);
void stream_add_access(Stream *stream, char action, unsigned width, bool is_list, bool is_string);
void stream_add_instruction(Stream *stream, uint64_t address, const uint8_t *bytes, size_t size,
                            const char *file, uint64_t file_address);
/* Whole events that hold only differences, not yet folded. The caller keeps `last_block`. */
void stream_put_differences(Stream *stream, const uint64_t differences[], size_t count);
/* Call it only between events. */
void stream_flush(Stream *stream);
/* `ending` is the value of `ended`. It leaves `error` in errno. */
void stream_end(Stream *stream, const char *ending);

/* Two pairs of columns that a profile has too. `file` is NULL for generated code. */
void put_address_and_bytes(TsvOut *out, uint64_t address, const uint8_t *bytes, size_t size);
void put_file_and_address(TsvOut *out, const char *file, uint64_t file_address);

/* A mark's number, the length of a list, or the folded length of a string. */
static inline void stream_put_number(Stream *stream, uint64_t number)
{
    stream->next = events_put(stream->next, number);
}

/* `last` is this access's own state in this block, and starts from 0. */
static inline void stream_put_address(Stream *stream, uint64_t *last, uint64_t address)
{
    stream_put_number(stream, fold_sign(address - *last));
    *last = address;
}

/* Starts the event that says that a block ran. Its accesses must follow. */
static inline void stream_put_block(Stream *stream, uint64_t block)
{
    if (stream->next - stream->row >= STREAM_ROW_SIZE)
        stream_flush(stream);
    stream_put_address(stream, &stream->last_block, block);
}

static inline void stream_put_mark(Stream *stream, Mark mark)
{
    if (stream->next - stream->row >= STREAM_ROW_SIZE)
        stream_flush(stream);
    *stream->next++ = (char)mark;
}

static inline void stream_put_numbered(Stream *stream, Mark mark, uint64_t number)
{
    stream_put_mark(stream, mark);
    stream_put_number(stream, number);
}

static inline void stream_turn_to(Stream *stream, uint64_t thread)
{
    if (stream->thread != thread)
        stream_put_numbered(stream, MARK_THREAD, stream->thread = thread);
}

#endif
