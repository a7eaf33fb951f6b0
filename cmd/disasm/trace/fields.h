/* What every trace says of an instruction: its bytes, and the file that gives it a function and a
 * source line. */
#ifndef DISASM_TRACE_FIELDS_H
#define DISASM_TRACE_FIELDS_H

#include "cmd/disasm/object/binary.h"

#include "lib/tsv.h"

#define MALFORMED_ROW "a row of the trace has the wrong number of fields"

typedef struct {
    const char *path, *name; /* the name is without the folder */
    Binary *binary;          /* NULL if it cannot be read */
    bool has_warned;
    uint64_t *entries; /* in order: where calls have led into gaps between its known functions */
    size_t nentries;
} TracedFile;

/* Start from {.in}. It owns the files, and opens each when it is first named. */
typedef struct {
    Tsv *in;
    int address, bytes, arch, file, file_address;
    Buf code;
    Buf fault; /* what was last found wrong */
    Map files; /* by path */
    Arena arena;
} TraceFields;

/* For the table at hand. */
void fields_find(TraceFields *fields);
void fields_free(TraceFields *fields);

/* Each of these gives false, with the fault, for a bad field. */
bool fields_refuse(TraceFields *fields, int column, const char *expected);
/* An empty field is 0. */
bool fields_whole(TraceFields *fields, int column, uint64_t *number);
/* The bytes last until the next row. */
bool fields_code(TraceFields *fields, Span *code);

/* The row's file, or NULL if it names none. *span is the section of it that holds the code. A file
 * that has been rebuilt since would give wrong names, so then it is NULL, after one warning. */
TracedFile *fields_file(TraceFields *fields, const Span *code, const Span **span);

#endif
