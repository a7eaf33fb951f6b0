/* Reads and writes streams, as uopkit-streams(5) defines them. */
#ifndef LIB_TSV_H
#define LIB_TSV_H

#include "lib/lines.h"
#include "lib/mem.h"

#include <stdint.h>

enum { TSV_COLUMN_LIMIT = 4096 };

typedef struct {
    Place at; /* of the header, then of the current row */
    size_t ncolumns;
    char **names;  /* valid until the next tsv_next_table() */
    char **fields; /* the current row, unescaped; writable, valid until the next tsv_row() */
    /* Set it after tsv_open() to accept several tables; otherwise a second one is fatal. */
    bool several;
    /* Set it to read missing fields at the end of a row as empty, in files that people type. */
    bool ragged;
    /* Set it to get a row with the wrong number of fields too, after it is reported. Its missing
     * fields are empty, and any of the others may be cut short or shifted. */
    bool keeps_malformed;
    bool malformed;     /* the current row is such a row */
    size_t nmalformed;  /* so far, whether kept or skipped */
    bool ends_mid_line; /* no newline followed the row read last: the stream may be cut off */

    /* The rest is the reader's own. */
    Lines lines;
    char *const *paths;
    size_t npaths, opened;
    char **cells; /* the current line, in the file's order */
    size_t ncells, cells_capacity;
    size_t *order; /* the column of each cell */
    bool at_header;
    const char *hint;
    Arena header;
} Tsv;

/* Opens the files, or stdin if there are none, and reads the first header. Dies without one. */
void tsv_open(Tsv *in, char *const paths[], int npaths);
/* The same for a file that is open already; the reader takes it over. */
void tsv_adopt(Tsv *in, const Lines *lines);
/* After tsv_adopt(): the files that continue the stream. The paths are not copied. */
void tsv_continue(Tsv *in, char *const paths[], int npaths);
/* Reads a row; false at the end of the table. A malformed row is reported and skipped. */
bool tsv_row(Tsv *in);
/* After tsv_row() gave false: moves on to the next table; false at the end of the input. */
bool tsv_next_table(Tsv *in);
void tsv_close(Tsv *in);

/* A column's position, ignoring case and the spaces around its name, or -1. */
int tsv_find(const Tsv *in, const char *name);
/* The same, but a missing column is fatal; the message names `adder`, the tool that adds it. */
int tsv_need(const Tsv *in, const char *name, const char *adder);
/* For a tool that needs no column: dies if the header looks like a line of another kind of file. */
void tsv_check_header(const Tsv *in);

/* A field of the current row; "" for column -1. */
static inline const char *tsv_get(const Tsv *in, int column)
{
    return column < 0 ? "" : in->fields[column];
}

/* The same by the column's name, which is looked up each time. */
static inline const char *tsv_field(const Tsv *in, const char *name)
{
    return tsv_get(in, tsv_find(in, name));
}

typedef struct {
    FILE *file;
    bool terminal; /* control characters are then shown as \xNN */
    bool in_row;
} TsvOut;

TsvOut tsv_writer(FILE *file);
/* Each adds a field to the current row. */
void tsv_put(TsvOut *out, const char *text);
void tsv_put_int(TsvOut *out, int64_t value);
void tsv_put_unsigned(TsvOut *out, uint64_t value);
/* As format_real(); NaN gives an empty field. */
void tsv_put_real(TsvOut *out, double value, int decimals);
/* Ends the row. A write error is fatal. */
void tsv_end(TsvOut *out);
void tsv_put_row(TsvOut *out, const char *const fields[], size_t count);

/* A filter's output: the input's columns, with its own replaced or appended. */
typedef struct {
    TsvOut out;
    size_t ncolumns;
    int *source; /* per column: an input column, or -1 - the number of an own one */
} TsvFilter;

/* Writes the header to stdout. */
void tsv_filter_open(TsvFilter *filter, const Tsv *in, const char *const own[], size_t nown);
void tsv_filter_row(TsvFilter *filter, char *const fields[], const char *const own[]);
void tsv_filter_close(TsvFilter *filter);

#endif
