/* Assembly text for the snippets of one architecture: capstone's, with our tables filling in. */
#ifndef DISASM_PRINTER_H
#define DISASM_PRINTER_H

#include "cmd/disasm/input.h"

#include <capstone/capstone.h>

enum { RECENT_BITS = 11 };

typedef struct {
    uint8_t size, bytes[15];
} Recent;

typedef struct {
    Listing listing; /* its target is NULL if we have no tables */
    csh capstone;
    cs_insn *instruction; /* NULL if capstone lacks the architecture */
    size_t unit;          /* the size of the shortest instruction */
    Map texts;            /* by an instruction's bytes */
    Arena arena;
    Buf text;
    Recent recent[1 << RECENT_BITS];
} Printer;

/* If neither can read the architecture, it shows bytes. */
void printer_open(Printer *printer, const char *triple, const Request *request);
void printer_close(Printer *printer);

/* The size of the first instruction, or of the bytes to skip if there is none. */
size_t printer_measure(Printer *printer, const uint8_t *bytes, size_t size);
/* The text of exactly one instruction, valid until the next call, or NULL. */
const char *printer_text(Printer *printer, const uint8_t *bytes, size_t size);

#endif
