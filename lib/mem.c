#include "lib/mem.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 64 * 1024, ALIGNMENT = 8 };

struct ArenaBlock {
    struct ArenaBlock *next;
    _Alignas(ALIGNMENT) char bytes[];
};

static void *checked(void *memory)
{
    if (!memory)
        die("out of memory");
    return memory;
}

static size_t product(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
        die("out of memory");
    return bytes ? bytes : 1;
}

void *xcalloc(size_t count, size_t size)
{
    return checked(calloc(product(count, size), 1));
}

void *xrealloc(void *old, size_t count, size_t size)
{
    return checked(realloc(old, product(count, size)));
}

char *xstrdup(const char *text)
{
    return checked(strdup(text));
}

void *heap_copy(const void *data, size_t size)
{
    return memcpy(xrealloc(NULL, size, 1), data, size);
}

void *grow_array(void *array, size_t *capacity, size_t need, size_t size)
{
    *capacity = need > 2 * *capacity ? need : 2 * *capacity;
    return xrealloc(array, *capacity, size);
}

void *room_for_one(void *array, size_t count, size_t size)
{
    enum { LEAST = 8 };

    if (count < LEAST)
        return array ? array : xrealloc(NULL, LEAST, size);
    return count & (count - 1) ? array : xrealloc(array, 2 * count, size);
}

void free_pointer_at(const void *variable)
{
    void *memory;

    memcpy(&memory, variable, sizeof memory);
    free(memory);
}

static void *arena_take(Arena *arena, size_t bytes)
{
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->blocks || bytes > arena->size - arena->used) {
        const size_t size = bytes > BLOCK_SIZE ? bytes : BLOCK_SIZE;
        struct ArenaBlock *block = xrealloc(NULL, 1, sizeof *block + size);
        block->next = arena->blocks;
        *arena = (Arena){block, 0, size};
    }
    arena->used += bytes;
    return arena->blocks->bytes + arena->used - bytes;
}

void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    const size_t bytes = product(count, size);
    return memset(arena_take(arena, bytes), 0, bytes);
}

void *room_in_arena(Arena *arena, void *array, size_t count, size_t size)
{
    if (!count)
        return arena_alloc(arena, 1, size);
    return count & (count - 1) ? array
                               : memcpy(arena_alloc(arena, 2 * count, size), array, count * size);
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    char *copy = arena_take(arena, size + 1);
    if (size)
        memcpy(copy, data, size);
    copy[size] = '\0';
    return copy;
}

char *arena_strdup(Arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text));
}

char *arena_printf(Arena *arena, const char *fmt, ...)
{
    va_list args;

    va_start(args, fmt);
    const int length = vsnprintf(NULL, 0, fmt, args);
    va_end(args);
    if (length < 0)
        die("out of memory");
    char *text = arena_alloc(arena, (size_t)length + 1, 1);
    va_start(args, fmt);
    vsnprintf(text, (size_t)length + 1, fmt, args);
    va_end(args);
    return text;
}

void arena_reset(Arena *arena)
{
    while (arena->blocks && arena->blocks->next) {
        struct ArenaBlock *older = arena->blocks->next;
        arena->blocks->next = older->next;
        free(older);
    }
    arena->used = 0;
}

void arena_free(Arena *arena)
{
    arena_reset(arena);
    free(arena->blocks);
    *arena = (Arena){0};
}

PRINTF_LIKE(2, 0) static void buf_vprintf(Buf *buf, const char *fmt, va_list args)
{
    for (size_t need = 64;;) {
        RESERVE(buf->data, buf->capacity, buf->length + need);
        const size_t room = buf->capacity - buf->length;
        va_list copy;
        va_copy(copy, args);
        const int length = vsnprintf(buf->data + buf->length, room, fmt, copy);
        va_end(copy);
        if (length < 0)
            die("out of memory");
        need = (size_t)length + 1;
        if (need <= room) {
            buf->length += (size_t)length;
            return;
        }
    }
}

void buf_printf(Buf *buf, const char *fmt, ...)
{
    va_list args;

    va_start(args, fmt);
    buf_vprintf(buf, fmt, args);
    va_end(args);
}

const char *buf_format(Buf *buf, const char *fmt, ...)
{
    va_list args;

    buf_clear(buf);
    va_start(args, fmt);
    buf_vprintf(buf, fmt, args);
    va_end(args);
    return buf_text(buf);
}

void buf_free(Buf *buf)
{
    free(buf->data);
    *buf = (Buf){0};
}
