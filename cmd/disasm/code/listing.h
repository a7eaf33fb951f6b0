/* A run of code as a list of steps: where each instruction is and where it leads. */
#ifndef DISASM_LISTING_H
#define DISASM_LISTING_H

#include "hints.h"
#include "image.h"
#include "sorted.h"
#include "target.h"

/* An instruction, or a line or bytes that should have been one. */
typedef struct {
    const Span *span; /* NULL for the listing's own */
    uint64_t address, target;
    size_t size;
    Flow flow;
    bool has_target;
    bool leaves;       /* it branches to a symbol that is somewhere else */
    bool is_tail_call; /* an indirect jump that is known to be no switch */
    bool decodes;      /* if not, and it has a size, its bytes are no instruction */
    bool is_labelled;  /* a line with an error comes after a label, and not before it */
    bool has_file;     /* it was traced, and its span's load_bias leads to its address in a file */
    bool is_taken; /* on a path: control goes where it points; a callee's steps follow its call */
    const char *hints;
    /* From assembly; each may be 0 or NULL. */
    unsigned long line;
    const char *missing; /* the label that it branches to, which the text lacks */
    const char *error;   /* why the assembler gave no bytes */
    Origin origin;       /* unless the listing's image tells that */
    double share;        /* its percentage of a profile's samples */
    const char *hazard;  /* what a trace saw that the core model cannot; may be NULL */
} Step;

/* Owns its steps, and the decoder once that is needed. */
typedef struct {
    const Target *target;
    const char *features; /* for the decoder */
    void *decoder;
    struct Facts *facts; /* with their Isa, once a jump table needs them */
    Decoded decoded;     /* of the instruction decoded last */
    Hints hints;
    Span span;
    Image image;
    bool has_shares; /* its steps come with a profile */
    Step *steps;
    size_t count, capacity;
    Map callees; /* what control flow has learnt of the image's functions */
} Listing;

/* Empties the listing, for steps in `span`. Start from {.target, .features}. */
void listing_start(Listing *listing, Span span);
void listing_free(Listing *listing);

/* The step at an address of the span, which must end by `end`. It is not added. */
Step listing_read(Listing *listing, uint64_t address, uint64_t end);
/* The same in another section of the file. */
Step listing_read_in(Listing *listing, const Span *span, uint64_t address, uint64_t end);
/* Adds a step, with the hints in force. Undecodable bytes join those just before them. */
void listing_add(Listing *listing, Step step);
/* Adds the steps from one address to another. */
void listing_scan(Listing *listing, uint64_t start, uint64_t end);
/* Fills in all of listing->decoded for a step. False if it does not decode. */
bool listing_decode(Listing *listing, const Step *step);

/* After that: how far past its symbol the first relocated operand points. */
int64_t listing_addend(const Listing *listing, const Step *step);

/* Linkers and assemblers fill the gaps between functions with no-ops, traps or zeros. */
bool is_filler(const Listing *listing, const Step *step);
/* The end of the steps from `first` up to `end`, less the filler at their end. */
size_t end_before_filler(const Listing *listing, size_t first, size_t end);

/* Whether a function of this name is known not to return. */
bool never_returns(const char *symbol);

static inline const Span *span_of(const Listing *listing, const Step *step)
{
    return step->span ? step->span : &listing->span;
}

static inline const uint8_t *span_at(const Span *span, uint64_t address)
{
    return span->bytes + (address - span->address);
}

/* The number of fixups before an address. */
size_t span_fixups_before(const Span *span, uint64_t address);
/* The first relocation in these bytes, or NULL. */
const Fixup *span_fixup(const Span *span, uint64_t address, size_t size);
const Fixup *step_fixup(const Listing *listing, const Step *step);

#endif
