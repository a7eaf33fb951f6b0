/* What a point times, as its instructions, its bytes and its other columns tell. */
#ifndef FIT_SNIPPET_H
#define FIT_SNIPPET_H

#include "input.h"
#include "lib/fit/model/catalog.h"
#include "lib/fit/model/name.h"
#include "lib/isa/decode/decode.h"
#include "lib/isa/facts.h"

/* The dependency that a snippet times: by which operands it enters and leaves an instruction. A bit
 * for each read and result, numbered as in cost.h. Without a chain both are 0. */
typedef struct {
    uint64_t reads, results;
} Chain;

/* What `insn` reads from `neighbour`, and writes for it. They may be the same instruction. */
Chain chain_between(Isa *isa, const Insn *insn, const Insn *neighbour);
/* The part of an instruction's chain with itself that runs through implicit registers. */
Chain chain_implicit(const Opcode *opcode, Chain chain);
/* From words as in the `from` and `to` of snippets(1). False if the opcode has no such operand. */
bool chain_parse(Isa *isa, const Opcode *opcode, const char *from, const char *to, Chain *chain);
/* Appends "op2" or a register's name for each read, then " -> " and the same for each result. */
void chain_spell(Isa *isa, const Opcode *opcode, Chain chain, Buf *text);
/* The reads that the computation starts from, where others only pass a value through: an address
 * that is loaded from, or sources in another register file than the result. If there are none of
 * those, every read but a write mask and the old value that it merges with. */
uint64_t main_reads(Facts *facts, const Insn *insn);

typedef struct {
    const Opcode *opcode;    /* the first one, which is timed; NULL if it is unknown */
    const ClassEntry *entry; /* NULL if the class cannot be resolved */
    unsigned length;
    unsigned copies;       /* of the timed opcode */
    unsigned destinations; /* the registers that they write as their first operand */
    bool bare;             /* the point names an opcode and no operands */
    bool variant;
    bool indexed;          /* the first one has an x86 address with an index */
    bool memory;           /* one of the instructions loads or stores */
    bool idiom;            /* the model says that the first one waits for no explicit source */
    bool false_dependency; /* the model says that it waits for its destination */
    Chain own_chain;       /* from the first instruction to its next copy */
    Chain chain;           /* through it, with the help of the last instruction if need be */
    uint64_t main_reads;
} Snippet;

/* Resolves the first of `instructions`, or the bare `opcode` if there are none, and checks the
 * others. A bare opcode takes the class that holds for most operands. The cause of a failure is
 * appended to `why`. */
Snippet snippet_resolve(Catalog *catalog, Model *model, const char *instructions,
                        const char *opcode, Buf *why);
/* The operand that is the index of an x86 address, or OPERAND_LIMIT. */
int index_operand(const Opcode *opcode);

static inline bool snippet_is_mixed(const Snippet *snippet)
{
    return snippet->copies < snippet->length;
}

typedef enum {
    PROBE_NONE,
    PROBE_THROUGHPUT,
    PROBE_PAIR,          /* from one source to one result */
    PROBE_SAME_REGISTER, /* every source is the result's register, as in an idiom */
    PROBE_DESTINATION,   /* copies that share only a register which they should not read */
    PROBE_MEMORY,        /* through a store and the next copy's load */
} ProbeKind;

/* A variety bears on the opcode's figures, but does not set them. */
typedef enum { USUAL, INDEXED, OTHER_DATA } Variety;

/* What a point from snippets(1) says that it times. Other points leave that to be worked out. */
typedef struct {
    ProbeKind kind;
    Variety variety;
    bool depends_on_data;
    bool through_address; /* the chain starts at a base register */
    /* Where a chain crosses register files, the value includes the helpers that bring it back. */
    const Opcode *crossing; /* the first of them, or NULL */
    const Opcode *onward;   /* the second, which may cross to a third file; or NULL */
    double helper_cycles;   /* what they take of the value, by the model */
    double helper_error;    /* what they take beyond that, from judge_points() */
} Probe;

/* Also gives the snippet the chain that the row names. The cause of a failure is appended to `why`.
 */
Probe probe_read(const PointRow *row, Catalog *catalog, Snippet *snippet, Buf *why);

/* For points from an LLVM whose opcodes or operands were others. Start from {0}. */
typedef struct {
    const Decoder *decoder;
    void *state;
    Decoded decoded;
    Buf bytes;
    size_t *listing; /* each instruction of the function, as its number in `texts` */
    size_t count, capacity;
    Map texts;
} SnippetDecoder;

/* Fills `instructions` in today's notation from the function that ran; false if its code does not
 * show them. Of the row's own instructions only the number counts. */
bool snippet_decode(SnippetDecoder *decoder, const char *arch, const PointRow *row,
                    Buf *instructions);
void snippet_decoder_free(SnippetDecoder *decoder);

#endif
