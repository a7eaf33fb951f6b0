/* The lines that objdump, gdb, lldb, perf annotate and go tool objdump print, in one form. */
#ifndef DISASM_LISTINGS_DISASSEMBLY_H
#define DISASM_LISTINGS_DISASSEMBLY_H

#include "cmd/disasm/input.h"

/* The name of a piece that is the PLT. */
#define STUBS ".plt"

enum { ENTRY_BYTES_LIMIT = 16 };

/* A line of code. A long instruction's bytes may run on to a second one. */
typedef struct {
    unsigned long line;
    uint64_t address;
    uint8_t bytes[ENTRY_BYTES_LIMIT]; /* as printed, until the target is known */
    uint8_t size;
    uint16_t column;   /* where the text starts */
    bool has_address;  /* of its own */
    bool is_number;    /* its bytes are printed with no blanks between them */
    bool is_marker;    /* it is no code, but a comment that the user has put in */
    bool starts_piece; /* a section, or one command's output */
    bool follows_gap;  /* the listing may leave something out before it */
    const char *text;  /* the instruction, with the comments after it */
    /* Each of these may be NULL. */
    const char *symbol;     /* that stands over it */
    const char *error;      /* why the assembler gave no bytes for the text */
    const char *relocation; /* from its type on */
    uint64_t relocated;     /* the relocation's address */
    Origin origin;
    double share;
} Entry;

/* Owns the entries and all their text. */
typedef struct {
    Entry *entries;
    size_t count;
    const Target *target; /* after parsing, only if a line names it */
    bool is_foreign;      /* a line names another architecture */
    bool has_title;       /* a line that only such a tool prints */
    bool has_bytes, has_shares;
    bool is_unbroken; /* the entries are words of memory, not instructions */
    bool is_relocatable, is_mach_o, is_go;
    bool is_browser; /* perf's, which has labels in place of addresses; each line is an entry */
    Arena arena;
} Disassembly;

/* Whether the start of the text is a listing, as against assembly. */
bool is_disassembly(const char *text);
void disassembly_parse(Disassembly *out, const char *text);
bool is_hotspot(const char *text);
/* Each compiled method is a piece. */
void hotspot_parse(Disassembly *out, const char *text);
void disassembly_free(Disassembly *disassembly);

/* Gives each entry bytes that fit its place, or an error. False after a failure. */
bool reassemble(Disassembly *disassembly, const char *isa, const char *file);
/* Each entry has its bytes, in the order of memory, or an error, or it is data or a marker. */
void put_pieces(const Request *request, const Disassembly *disassembly, Rows *rows);
/* Reads the entries as assembly, line for line. */
void read_browser(const Request *request, const Disassembly *disassembly, Rows *rows);

#endif
