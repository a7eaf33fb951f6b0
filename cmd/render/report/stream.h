/* What the renderers have in common before they draw: their options and their input. */
#ifndef RENDER_STREAM_H
#define RENDER_STREAM_H

#include "sheet.h"

#define SHARED_OPTIONS "anpS:"
#define SHARED_HELP                                                                                \
    "  -a         show all, however long the report gets\n"                                        \
    "  -n         read no source files\n"                                                          \
    "  -p         draw every table plain, with all its columns as they are\n"                      \
    "  -S FOLDER  where the source is, if its names are relative or it has moved\n"

/* Start from {0}, take the options, and open it. */
typedef struct {
    bool all, no_source, plain;
    const char *folder; /* where the user says that the source is, or NULL */
    /* If it is set, points get just these columns, in this order. It ends with NULL. */
    const char *const *point_columns;

    Tsv in;
    Rows *tables; /* those that are held */
    size_t count;
    Row **lists; /* of all that were read; they are on the heap, where they can grow in place */
    size_t nlists;
    Map sources; /* the files read so far */
    Arena arena; /* has the tables and all that is made from them, until stream_forget() */
} Stream;

/* stream.c */
void stream_option(Stream *stream, int option, const char *argument);
void stream_open(Stream *stream, char *const paths[], int npaths);
/* What the current table is. */
const SheetType *stream_type(const Stream *stream);
/* At most `limit` further rows of the current table. */
Rows stream_rows(Stream *stream, const SheetType *type, size_t limit);
/* Holds all the tables. */
void stream_read(Stream *stream);
void stream_forget(Stream *stream);
void stream_close(Stream *stream);

/* source.c: places in the user's source, as FILE:LINE, and the text that stands there. */
/* Of a row's `source` and `callers`, the innermost place that the user wrote; "" if it has none. */
const char *own_place(const Row *row);
/* The line at a place, printable and clipped; NULL if it is not read. A compact one has no
 * indentation, and single spaces. */
const char *source_line(Stream *stream, const char *place, bool compact);

/* listing.c: code as people read it. */
/* A row's `address`; "" if it has none. */
const char *hex_address(const Row *row);
/* Fills in a row's `place` and `source_text`. */
void set_source(Stream *stream, const Row *row, const char *place);
/* A copy with the source beside it, addresses in hex and hazards in words. A place in the file of
 * the place `home` is only its line. Nothing is to blame for a lower bound. */
Rows readable_listing(Stream *stream, Rows listing, const char *home, bool at_least);

#endif
