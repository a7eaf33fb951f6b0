/* The parts of one line of a listing. */
#ifndef DISASM_LISTINGS_FIELDS_H
#define DISASM_LISTINGS_FIELDS_H

#include "cmd/disasm/assembly/syntax/syntax.h"

/* What perf puts before the code. */
typedef struct {
    const char *rest; /* after it, and after any blanks */
    bool has_share;
    double share;  /* of the first event */
    bool is_ruled; /* it ends in the colon of --stdio */
    bool is_boxed; /* it ends in the bar of perf's browser */
} Margin;

typedef struct {
    const char *rest; /* after it, and after any blanks and arrows */
    uint64_t value;
    bool is_telling; /* it is written as no label could be */
    bool is_go;
    Word symbol, source; /* each may be empty; a colon and the line follow the source */
} Address;

/* An instruction's text, which is assembly but for its comment and its target, as in
 * "jne    1180 <total+0x10>  # comment". */
typedef struct {
    Word code;        /* without the symbol and the comment */
    const char *last; /* where the last operand starts; the code's end if there is none */
    bool is_branch;   /* by its mnemonic; a call is one too */
    bool is_address;  /* that operand is a number, and means a place */
    uint64_t address;
    Word symbol; /* what is between the brackets; its text may be NULL */
} Operands;

/* Replaces the buffer's text with the line, with a blank for each of perf's arrows. */
const char *plain_line(Buf *out, const char *line, size_t length);
Margin read_margin(const char *line);
bool read_address(const char *text, Address *address);
/* After the lines of objdump's --visualize-jumps. */
const char *after_arrows(const char *text);

/* Whether it is only something like "k.c:3". */
bool is_source_line(const char *text);

size_t hex_length(const char *text);
/* Whether the first word could be a byte or a word of code. So could the mnemonic "fadd". */
bool starts_with_bytes(const char *text);
bool is_only_bytes(const char *text);
/* Reads up to `most` bytes, in the order in which they are printed, and moves past them. */
size_t read_bytes(const char **text, uint8_t *bytes, size_t most);

/* Where the type of a relocation starts, which its symbol follows, or NULL. The address of Go's
 * counts from the instruction. */
const char *find_relocation(const char *text, uint64_t *address);

/* ".L3", "$x" and their like, which never start a function. */
bool is_local_label(const char *name);

Operands read_operands(const Target *target, const char *text);
/* A literal among the code, which objdump knows by a mapping symbol or, in Mach-O, from a table. */
bool is_data(const Target *target, const char *text);

#endif
