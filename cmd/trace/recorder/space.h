/* One address space of the program: its memory, and the translations of its code. */
#ifndef RECORDER_SPACE_H
#define RECORDER_SPACE_H

#include "cache.h"

#include "cmd/trace/process/symbols.h"

/* Memory that a program can map by its number, so that it needs no descriptor of ours. */
typedef struct {
    int id;
    void *memory;
} Shared;

/* It is zeroed, takes memory only where it is used, and lasts until all have called shmdt(). */
bool shared_open(Shared *shared, size_t size);

typedef struct {
    Cache cache;
    Shared shared;
    Blocks *blocks;
    uint64_t number; /* in the stream */
    unsigned users;

    int memory; /* its files in /proc, which it may later forbid us to open */
    FILE *maps_file;
    Maps maps;
    bool are_maps_current;

    Sequence *sequences;
    size_t nsequences, sequences_capacity;
    size_t ntrampolines;

    SymbolFinder *finder; /* NULL unless a function is counted */
    uint64_t function;    /* its address, or 0 */
    uint64_t resolver;    /* if it is an ifunc: what chooses it, */
    uint64_t resolved_at; /* and where that is about to return to */
} Space;

/* NULL on failure, with errno. The caller maps `shared` into the process, and sets the cache's
 * address. A child of fork() takes what it needs from `parent`, which is otherwise NULL. */
Space *space_open(pid_t process, Blocks *blocks, SymbolFinder *finder, const Space *parent);
void space_close(Space *space);

bool space_read(const Space *space, uint64_t address, void *data, size_t size);
bool space_write(const Space *space, uint64_t address, const void *data, size_t size);

/* Translates the code at an address if need be. The target's `block` is NULL if that memory is not
 * executable, and its `code` is 0 if the block has no translation. The cache must have room. */
Target *space_prepare(Space *space, uint64_t address) NON_NULL;
/* The program has changed what is mapped there. */
void space_forget(Space *space, uint64_t start, uint64_t size);
/* Where a thread that was interrupted at this address goes on: there, unless rseq(2) applies. */
uint64_t space_restart_address(const Space *space, uint64_t address);

/* Where the program has a label of the stub. */
static inline uint64_t space_stub(const Space *space, const uint8_t *label)
{
    return space->cache.address + stub_offset(label);
}

#endif
