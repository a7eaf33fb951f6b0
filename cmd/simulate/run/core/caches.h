/* Where an access finds its line and its page. The caches see every access of a run, in the order
 * of the program, and know nothing of time: pipeline.c works out what an outcome costs. */
#ifndef SIMULATE_RUN_CACHES_H
#define SIMULATE_RUN_CACHES_H

#include "tags.h"

#include "lib/model/params.h"

enum { LINE_BITS = 6, LINE_BYTES = 1 << LINE_BITS };

typedef enum { LEVEL_L1, LEVEL_L2, LEVEL_L3, LEVEL_MEMORY, LEVEL_COUNT } Level;

/* What became of an access; 0 for a hit in the first cache and the first TLB. */
typedef uint16_t Found;
enum {
    FOUND_LEVEL = 3,       /* the Level that had the line */
    FOUND_STREAM = 1 << 2, /* a prefetcher asked for it in time, bandwidth allowing */
    FOUND_STRIDE = 1 << 3, /* the same, but it held a miss buffer */
    FOUND_IN_STLB = 1 << 4,
    FOUND_BY_WALK = 1 << 5,
    WALK_SHIFT = 6, /* two Levels: those of the guest's and the host's page table */
    FOUND_PAGE = 0x3f << 4,
    WRITE_BACK_SHIFT = 9,   /* plus a Level: a dirty line was written back to it */
    FOUND_NEARBY = 1 << 13, /* it was prefetched when a line near it missed */
    FOUND_LINE =
        FOUND_LEVEL | FOUND_STREAM | FOUND_STRIDE | FOUND_NEARBY | 7 << (WRITE_BACK_SHIFT + 1),
    FOUND_ALL = FOUND_LINE | FOUND_PAGE,
};

/* What the prefetchers remember of one instruction's misses. */
typedef struct {
    uint64_t address;
    int64_t stride;
    int64_t offset; /* in lines, from the last miss of any instruction in the same region */
} Stride;

/* What the cores of a machine share. */
typedef struct {
    const int *params;
    Tags l3; /* with the clock of each line's last use */
    uint32_t clock;
    uint8_t **touched; /* by address space: a bit for each page */
    size_t nspaces;
    uint64_t pages; /* that were touched */
} Uncore;

/* Most accesses are to a line that was used a moment ago, which changes nothing. Such lines are
 * kept apart for reading and writing, and are all forgotten after a few misses. Their places are
 * hashes, since arrays that are walked side by side often lie a power of two apart. */
enum { RECENT_BITS = 10, RECENT_MISSES = 32, RECENT_PAGE_BITS = 7 };

typedef struct {
    uint64_t misses; /* of the first cache and the first TLB */
    uint64_t era;    /* from that count, in the bits that a line's number leaves free */
    uint64_t recent[2][1 << RECENT_BITS];
    uint64_t page_era, recent_pages[1 << RECENT_PAGE_BITS]; /* until the next miss of the TLB */
    Tags l1;                                                /* with each line's place in `recent` */
    Tags dtlb, l1i, itlb, l2, stlb;
    int page_bits; /* of a line's number */
    uint32_t space;
    struct Stream *streams;
    Uncore *uncore;
} Caches;

/* It borrows the parameters. */
void uncore_open(Uncore *uncore, const int params[PARAM_COUNT]);
void uncore_close(Uncore *uncore);
void uncore_pass_time(Uncore *uncore, double cycles);
void caches_open(Caches *caches, Uncore *uncore);
/* `space` counts from 0. */
void caches_enter_space(Caches *caches, uint32_t space);
void caches_close(Caches *caches);

Found caches_fetch(Caches *caches, uint64_t address);
/* An access within one line. */
Found caches_access(Caches *caches, uint64_t address, bool writes, Stride *stride);

/* Whether that can be skipped, for all the bytes from `address` to `last`. */
static inline bool caches_used_lately(const Caches *caches, uint64_t address, uint64_t last,
                                      bool writes)
{
    return caches->recent[writes][hash_of((uint32_t)(address >> LINE_BITS), RECENT_BITS)] ==
           (last >> LINE_BITS ^ caches->era);
}

#endif
