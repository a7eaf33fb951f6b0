/* Turns the documents of YAML files into rows, and reports those that cannot be read. */
#ifndef YAML2TSV_CONVERT_H
#define YAML2TSV_CONVERT_H

#include "lib/tsv.h"
#include "result.h"
#include "shape.h"

enum { DOCUMENT_LIMIT = 4 * 1024 * 1024 }; /* bytes */

typedef enum {
    END_MARKER,   /* "..." */
    END_UNMARKED, /* the next document or the end of the file, after a whole line */
    END_MID_LINE, /* the end of the file, with no newline */
    END_OVERRUN,  /* the next document begins in the middle of a line */
    END_TOO_LONG, /* the text past the limit was dropped */
} Ending;

typedef struct {
    Buf text;    /* whole lines, each ended by LF; "---" is among them, and "..." is not */
    Place at;    /* of the first line */
    bool marked; /* it begins with "---" */
    Ending ending;
} Document;

/* Start from {.lines = lines}; it borrows them. */
typedef struct {
    Lines *lines;
    const char *held; /* a line that was read and belongs to the next document */
    size_t held_length;
    bool overrun; /* the next document's "---" was the end of the line before */
} Splitter;

/* Start from {.out = tsv_writer(file)}. */
typedef struct {
    TsvOut out;
    bool names_files;              /* in a last column */
    unsigned long documents, rows; /* so far, over all files */
    Document document;
    Shapes shapes;
    Events events;
    Result result;
} Converter;

/* Reads the next document, reusing its buffer; false at the end of the file. */
bool split_next(Splitter *splitter, Document *document);
/* The header comes with the first row, so that input with no result gives no table. */
void convert_file(Converter *converter, Lines *lines);
void converter_free(Converter *converter);

#endif
