/* A straight run of the program's instructions, and the record that it leaves in a thread's log.
 *
 * A record is the block's head, and the values of the registers that its addresses are made of.
 * The program only stores those; the sums are done later, by us. */
#ifndef RECORDER_BLOCK_H
#define RECORDER_BLOCK_H

#include "layout.h"

#include "lib/map.h"

enum {
    BLOCK_BYTES = 1024, /* at most */
    BLOCK_LENGTH = 128,
    MOST_ACCESSES = 3, /* of one instruction */
    RECORD_HEAD = 8,   /* so that the values are aligned, as a program may demand by a flag */
    HEAD_SIZE_BITS = 8,
    MOST_BLOCKS = 1 << (32 - HEAD_SIZE_BITS),
};

typedef enum {
    END_NEXT, /* no branch */
    END_JUMP,
    END_BRANCH,
    END_LOOP, /* or jrcxz: these have only a short form */
    END_CALL,
    END_INDIRECT_JUMP,
    END_INDIRECT_CALL,
    END_RETURN,
    END_SYSTEM_CALL,
    /* A lone instruction that has no translation. */
    END_CPUID,
    END_STEPPED,
    END_UNKNOWN, /* its bytes may be more than it has */
} Ending;

typedef enum {
    FORM_PLAIN,
    FORM_ADJUSTED, /* it has a segment, or is cut to 32 bits */
    FORM_TABLE,    /* xlat */
    FORM_BIT,      /* `other` is a bit's signed number */
    FORM_STRING,   /* `other` is the base register afterwards */
    /* Lists, with the mask in `other`. */
    FORM_MASKED,
    FORM_PACKED, /* as many elements as the mask has */
    FORM_GATHER, /* the index is a vector */
} Form;

typedef enum { SEGMENT_NONE, SEGMENT_FS, SEGMENT_GS, SEGMENT_COUNT } SegmentRegister;

/* Registers are given by the offset of their value in the record. */
typedef struct {
    uint64_t displacement;
    uint64_t last; /* its address in the stream so far */
    uint16_t base, index, other;
    uint8_t base_scale, scale; /* 0 if there is no such register */
    uint8_t form;
    uint8_t segment;
    bool is_short;
    char action; /* as in the stream */
    uint16_t width;
    uint8_t instruction;
    uint8_t elements, index_width;
    bool has_vector_mask; /* the top bit of each element counts; else the mask has a bit for each */
} MemoryAccess;

typedef struct {
    uint16_t reg; /* Zydis's number */
    uint16_t offset;
    uint8_t instruction;
    bool is_after; /* the instruction, which is then a repeated string instruction */
} Capture;

typedef struct {
    uint16_t offset;
    uint16_t uses; /* a bit for each general register */
    uint8_t size;
    uint8_t modrm;    /* that byte's offset */
    uint8_t rex;      /* its bits X and B, from whichever prefix has them */
    bool is_relative; /* to RIP */
} BlockInstruction;

typedef struct {
    /* What is needed for each record comes first. */
    uint64_t stream_number; /* plus 1; 0 until it has run */
    MemoryAccess *accesses;
    uint16_t naccesses, record_size;
    uint8_t length;
    uint8_t ending;
    bool is_plain;    /* it has run, has only plain accesses, and is no system call */
    bool reads_mxcsr; /* its first instruction does */

    uint32_t number;
    uint16_t size, ncaptures;
    uint16_t uses;
    uint64_t address;
    uint64_t target;   /* of a direct branch; for a return, how many more bytes it pops */
    uint64_t constant; /* the last address it takes that could be a descriptor of rseq(2), or 0 */
    const char *file;
    uint64_t file_address;
    const uint8_t *bytes;
    const BlockInstruction *instructions;
    const Capture *captures;
} Block;

/* Every block of the run. The same code at the same address is one block, in any process. Start
 * from {0}, with the settings. */
typedef struct {
    bool captures_stack; /* each record starts with the stack pointer */
    bool answers_cpuid;
    Block **all;
    size_t capacity;
    Map known, files;
    Arena arena;
} Blocks;

typedef struct {
    uint64_t address;
    const uint8_t *bytes;
    size_t size;      /* from 1 to BLOCK_BYTES */
    const char *file; /* or NULL */
    uint64_t file_address;
    bool can_change; /* a store then ends the block */
} CodeBytes;

/* The block at the start of the code. */
Block *blocks_find(Blocks *blocks, const CodeBytes *code) NON_NULL;
/* The block of another's first bytes. Its record is the start of the other's. */
Block *blocks_find_start(Blocks *blocks, const Block *whole, size_t size) NON_NULL;
void blocks_free(Blocks *blocks);

/* A capture's register, or REGISTER_COUNT if it is a vector or a mask. */
Gpr capture_register(const Capture *capture);

/* Its number, and below that the words of its record if they fit. So the log's reader finds the
 * next record without waiting for a load from the Block. */
static inline uint32_t block_head(const Block *block)
{
    return block->number << HEAD_SIZE_BITS | (uint8_t)(block->record_size / sizeof(uint64_t));
}

static inline uint64_t block_end(const Block *block)
{
    return block->address + block->size;
}

#endif
