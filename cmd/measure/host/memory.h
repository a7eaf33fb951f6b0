/* The memory of the code under test. It lies at fixed, low addresses, so that 32-bit registers and
 * absolute addresses can point into it. Its size is the limit on that code's memory. */
#ifndef MEASURE_MEMORY_H
#define MEASURE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    LINE = 64,
    PAGE = 4096,
    MEGABYTE = 1 << 20,

    /* The data of a program that is not position-independent keeps its addresses. */
    DATA_START = 1 * MEGABYTE,
    THREAD_POINTER = 32 * MEGABYTE + PAGE / 2, /* thread-local data lies on both sides */
    LINKED_START = 64 * MEGABYTE,              /* what linked code addresses relative to itself */
    SYMBOLS_START = 97 * MEGABYTE,             /* what an object file names by a symbol */
    STREAMS_START = 160 * MEGABYTE,            /* what registers point to */
    NODES_START = 224 * MEGABYTE,              /* what pointers in memory point to */
    DATA_END = 256 * MEGABYTE,

    /* Each piece of code has a slot of its own. */
    CODE_START = DATA_END + MEGABYTE,
    SLOT_SIZE = 4 * MEGABYTE,
};

enum { LENGTH_LIMIT = 4 }; /* one piece of code is timed at this many lengths, at most */
typedef enum {
    SLOT_CHAIN,
    SLOT_SHORT_CHAIN,
    SLOT_ONE_TRIP,
    SLOT_BRANCHES,
    SLOT_FILLERS,
    SLOT_REHEARSAL,
    SLOT_FIRST_LENGTH
} Slot;

/* Arrays that start at the same place in their pages would make loads wait for unrelated stores. */
static inline uint64_t symbol_address(size_t number)
{
    return SYMBOLS_START + number % 256 * (17 * PAGE + 5 * LINE);
}

static inline uint64_t linked_address(uint64_t address)
{
    return LINKED_START + address % (32ULL * MEGABYTE);
}

static inline void *memory_at(uint64_t address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* Makes all data zero. Children share it with their parent. */
void data_reset(void);
/* Zeroed pages outside that range. A child inherits the page tables of those that are not shared,
 * and must copy such a page to write to it. False if they are in use or not allowed. */
bool data_map(uint64_t address, size_t size, bool shared);
/* Zeroed memory in which a child leaves its results. */
void *shared_alloc(size_t size);
void shared_free(void *memory, size_t size);

/* Replaces the slot's code by `size` writable bytes, at most SLOT_SIZE: host.entry, then traps. */
uint8_t *code_open(unsigned slot, size_t size);
/* Writes copies of some bytes, and returns their end. */
uint8_t *code_put(uint8_t *code, const void *bytes, size_t size, size_t copies);
void code_jump(uint8_t *code, const uint8_t *target);
/* Writes code that returns from host_run(), in at most EXIT_SIZE bytes. */
enum { EXIT_SIZE = 16 };
void code_exit(uint8_t *code);
/* Makes the bytes executable, and no longer writable. */
void code_seal(uint8_t *code, size_t size);

#endif
