/* Memory: allocation that dies when it fails, growing arrays, arenas and string buffers. */
#ifndef LIB_MEM_H
#define LIB_MEM_H

#include "lib/diag.h"

#include <stddef.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define NON_NULL __attribute__((returns_nonnull))

void *xcalloc(size_t count, size_t size) NON_NULL;
void *xrealloc(void *old, size_t count, size_t size) NON_NULL;
char *xstrdup(const char *text) NON_NULL;
void *heap_copy(const void *data, size_t size) NON_NULL;

/* Makes room for `need` elements in a heap array of size_t `capacity`; new ones are not zeroed. */
#define RESERVE(array, capacity, need)                                                             \
    ((array) = reserve((array), &(capacity), (need), sizeof *(array)))
void *grow_array(void *array, size_t *capacity, size_t need, size_t size) NON_NULL;

static inline void *reserve(void *array, size_t *capacity, size_t need, size_t size)
{
    return array && need <= *capacity ? array : grow_array(array, capacity, need, size);
}

/* Appends a value to a heap array that starts as NULL and only grows this way, so that its count
 * tells its capacity. The value is worked out after the array has moved, and must not add to it. */
#define PUSH(array, count, ...)                                                                    \
    ((array) = room_for_one((array), (count), sizeof *(array)), (array)[count] = (__VA_ARGS__),    \
     (void)(count)++)
void *room_for_one(void *array, size_t count, size_t size) NON_NULL;

/* Objects that are freed together. Start from {0}. */
typedef struct {
    struct ArenaBlock *blocks;
    size_t used, size; /* of the newest block */
} Arena;

/* Zeroed, and aligned for any type up to 8 bytes. */
void *arena_alloc(Arena *arena, size_t count, size_t size) NON_NULL;
/* A copy of `size` bytes with a NUL after it, so it serves for text and for arrays. */
void *arena_copy(Arena *arena, const void *data, size_t size) NON_NULL;
char *arena_strdup(Arena *arena, const char *text) NON_NULL;
char *arena_printf(Arena *arena, const char *fmt, ...) PRINTF_LIKE(2, 3) NON_NULL;
/* As PUSH, for an array in an arena. */
#define ARENA_PUSH(arena, array, count, ...)                                                       \
    ((array) = room_in_arena(arena, array, count, sizeof *(array)),                                \
     (array)[count] = (__VA_ARGS__), (void)(count)++)
void *room_in_arena(Arena *arena, void *array, size_t count, size_t size) NON_NULL;
/* Forgets every object but keeps the newest block, for an arena that is reused per record. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

/* A growing string. Start from {0}. */
typedef struct {
    char *data;
    size_t length, capacity;
} Buf;

/* These are inline because the decoders call them for every word that they print. */
static inline void buf_add(Buf *buf, const void *data, size_t size)
{
    RESERVE(buf->data, buf->capacity, buf->length + size + 1);
    if (size)
        memcpy(buf->data + buf->length, data, size);
    buf->length += size;
    buf->data[buf->length] = '\0';
}

static inline void buf_puts(Buf *buf, const char *text)
{
    buf_add(buf, text, strlen(text));
}

static inline void buf_putc(Buf *buf, char c)
{
    buf_add(buf, &c, 1);
}

/* The text so far, valid until the next change; "" for an empty buffer. */
static inline const char *buf_text(const Buf *buf)
{
    return buf->length ? buf->data : "";
}

static inline void buf_clear(Buf *buf)
{
    buf->length = 0;
}

void buf_printf(Buf *buf, const char *fmt, ...) PRINTF_LIKE(2, 3);
/* Replaces the text, which must not be among the arguments, and returns it. */
const char *buf_format(Buf *buf, const char *fmt, ...) PRINTF_LIKE(2, 3) NON_NULL;
void buf_free(Buf *buf);

/* Local variables that are freed when their block is left: `SCOPED(buf_free) Buf name = {0};`, and
 * `OWNED int *counts = xcalloc(...);` for heap memory. */
#define SCOPED(release) __attribute__((cleanup(release)))
#define OWNED SCOPED(free_pointer_at)
void free_pointer_at(const void *variable);

#endif
