/* What the stages of recording under QEMU share. */
#ifndef EMULATOR_EMULATION_H
#define EMULATOR_EMULATION_H

#include "channel.h"

#include "cmd/trace/options.h"
#include "cmd/trace/process/symbols.h"
#include "cmd/trace/stream.h"
#include "lib/isa/reader.h"
#include "lib/isa/semantics.h"

typedef struct {
    const char *name, *debian_name;
    uint16_t machine;                         /* in an ELF header */
    int64_t mmap, execve, exit, rt_sigreturn; /* the numbers of system calls */
} Architecture;

typedef struct {
    const Architecture *arch; /* NULL unless it is an ELF program of one of ours */
    const char *path, *interpreter;
    unsigned vector_bytes;
} Program;

/* An access whose address QEMU does not tell. */
typedef struct {
    Sum address;
    uint8_t base, index; /* the registers that the plugin logs */
    uint16_t width;      /* 0 for a gather or scatter, which those do not decide */
    bool stores;
} Unseen;

typedef struct {
    uint16_t part_width; /* of each access of a pair, which stay apart; else 0 */
    const Unseen *unseen;
} PieceSite;

/* What is known of code that QEMU has translated, from its bytes and its file. */
typedef struct {
    const Translation *translation;
    const char *file; /* NULL for generated code */
    uint64_t file_address;
    PieceSite *sites;
    bool is_entry; /* of the counted function */
    /* Of the last instruction. */
    Flow flow;
    bool has_target, repeats;
    uint64_t last, after, target;

    struct Variant *variant; /* the one that ran last: see blocks.c */
    unsigned nvariants;
} Piece;

enum { TOUCH_READS = 1, TOUCH_WRITES = 2 };

typedef struct {
    uint64_t address;
    int64_t elements; /* of a string, and negative if it runs downwards; else 0 */
    uint16_t site, width, part_size;
    uint8_t kind; /* TOUCH_* */
} Touch;

/* One run of a piece. Start from {0}. */
typedef struct {
    Piece *piece;
    Touch *touches;
    size_t count, capacity;
    size_t in_element; /* accesses of a string instruction, in its current repeat */
} Passage;

typedef struct {
    Program program;
    Channel *channel;
    SymbolFinder finder; /* its word is NULL unless a function is counted */
    InsnReader reader;
    Stream stream;
    Arena arena; /* holds the program's names, the pieces and their variants */

    Piece **pieces;
    size_t npieces;
    Map pages; /* by offset and path: the address in that file */
    Map variants;
    uint32_t *shapes; /* of the passage that is being written */
    size_t shapes_capacity;
    struct Log *logs; /* by ring */
    size_t nlogs;
    uint64_t nthreads;
    Map processes;

    /* For warnings. */
    uint64_t instructions, gathers;
    bool ran_another_program;
} Emulation;

/* launch.c. Looks for it as execvp() would. Dies if it is for an architecture that has no model. */
Program program_find(Arena *arena, const char *name);
/* QEMU's command line. Dies if something is missing. */
char **program_emulator(Arena *arena, Program *program, const Options *options, char *plugin);

/* pieces.c. Decodes a translation that is not yet `known`. */
Piece *pieces_add(Emulation *run, Translation *translation);

/* blocks.c: collects the accesses of a passage, and writes it as an event. */
void passage_touch(Passage *passage, size_t site, uint64_t address, unsigned size, bool stores);
void blocks_put(Emulation *run, const Passage *passage);

/* logs.c. Reads the threads' logs into the stream, and returns whether there was anything new. */
bool logs_read(Emulation *run);
/* Ends the logs whose processes are gone, or all of them. Returns whether others remain. */
bool logs_end(Emulation *run, bool all);

#endif
