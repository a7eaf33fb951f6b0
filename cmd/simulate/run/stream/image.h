/* The code of a whole run, as its tables of blocks give it. An Image starts from {0} and owns its
 * blocks and their strings, which are interned: equal texts are one pointer. */
#ifndef SIMULATE_RUN_IMAGE_H
#define SIMULATE_RUN_IMAGE_H

#include "cmd/simulate/input/row.h"

#include "lib/order.h"
#include "lib/tsv.h"

enum { BLOCK_LIMIT = 4096, ACCESS_LIMIT = 4096 }; /* instructions and accesses, in one block */

enum {
    ACCESS_READS = 1 << 0,
    ACCESS_WRITES = 1 << 1, /* a prefetch has neither */
    ACCESS_LIST = 1 << 2,
    ACCESS_STRING = 1 << 3,
};

typedef struct {
    uint64_t last; /* address, which the next event's difference is from */
    uint16_t width;
    uint16_t site; /* in its block */
    uint8_t kind;  /* ACCESS_* */
} Access;

/* A function, inlined or not, and a line in it, which is "" if it is unknown. */
typedef struct {
    const char *function, *source;
} Frame;

/* A function and the inlined calls that lead to it, from the inside out. */
typedef struct {
    const char *function;
    size_t ncallers;
    Frame callers[];
} Scope;

/* An instruction in a block. */
typedef struct {
    uint64_t address;      /* where the model takes it to be loaded */
    uint64_t file_address; /* which its text goes by; the address if it has no file */
    const char *text;      /* after its NUL come the other fields that site_row() gives */
    const char *source;
    const Scope *scope;
} Site;

/* How a block ends. */
typedef enum {
    EXIT_NONE, /* it runs on into the next */
    EXIT_JUMP,
    EXIT_CONDITIONAL,
    EXIT_INDIRECT,
    EXIT_RETURN,
    EXIT_CALL,
    EXIT_INDIRECT_CALL,
} Exit;

typedef struct {
    Access *accesses;
    uint16_t naccesses, nsites;
    uint32_t id;
    uint64_t start, end;
    uint64_t executions; /* those that count, as are the calls */
    const char *owner; /* the function that it was compiled into, of which a symbol may be a part */
    uint8_t exit;      /* an Exit; whoever resolves the instructions sets it */
    uint8_t skew;      /* the bytes by which the front end takes it to lie earlier */
    bool is_entry;     /* of its symbol */
    bool is_stub;      /* it only passes a call on */
    bool binds;        /* a stub that has the loader look for the callee */
    bool irregular;    /* it has a list or a string */
    uint32_t context, visit; /* the last that calls.c gave it */
    uint64_t calls, system_calls;
    const char *file, *symbol;
    Site *sites;
} Block;

typedef struct {
    Block **blocks;
    size_t nblocks;
    uint64_t last_block;   /* that ran, which the next event's difference is from */
    bool aligns_functions; /* set it first, to give blocks their skew */
    Map texts, scopes, libraries;
    Arena arena;
} Image;

/* Reads the rest of a table of blocks. One that cannot be read is fatal, as events rest on it. */
void image_read(Image *image, Tsv *in);
const char *image_intern(Image *image, const char *text);
void image_free(Image *image);

/* The one "" that stands for every empty text. */
extern const char no_text[];

/* The site as the loop engine takes it. */
InstructionRow site_row(const Site *site);

/* Where the sites end that have the line and the scope of the first. */
static inline size_t end_of_line(const Block *block, size_t first)
{
    const Site *sites = block->sites;
    size_t end = first + 1;

    while (end < block->nsites && sites[end].scope == sites[first].scope &&
           sites[end].source == sites[first].source)
        end++;
    return end;
}

static inline bool exit_calls(unsigned exit)
{
    return exit >= EXIT_CALL;
}

#endif
