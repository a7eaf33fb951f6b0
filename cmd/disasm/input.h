/* The kinds of input. Each reads one file, reports its faults, and writes what it can. */
#ifndef DISASM_INPUT_H
#define DISASM_INPUT_H

#include "cmd/disasm/code/request.h"
#include "cmd/disasm/object/contents.h"
#include "cmd/disasm/output/rows.h"

/* For both, `text` ends in a NUL and holds no other. `shares` is NULL, or has a profile's
 * percentage for each line, by its number. */
void read_assembly(const Request *request, const char *text, const double *shares, Rows *rows);
void read_disassembly(const Request *request, const char *text, Rows *rows);

void read_blocks(const Request *request, Lines *lines, Rows *rows);
void read_binary(const Request *request, Contents contents, Rows *rows);
void read_trace(const Request *request, Tsv *in, Rows *rows);
/* Writes a whole run to stdout, with its blocks decoded and named. */
void read_run(const Request *request, Tsv *in);
/* Writes the stream to stdout with an `asm` column. */
void read_points(const Request *request, Tsv *in);

#endif
