/* A table in memory, known by its columns, and how its cells are shown. */
#ifndef RENDER_SHEET_H
#define RENDER_SHEET_H

#include "words.h"

#include "lib/map.h"
#include "lib/order.h"
#include "lib/tsv.h"

/* SHEET_SUMMARY and those after it are views of a simulation. */
typedef enum {
    SHEET_PLAIN,
    SHEET_POINTS,
    SHEET_OPCODES, /* made from predicted points */
    SHEET_RESULTS, /* any other that is known, and is no view */
    SHEET_WHOLE,   /* of a whole run */
    SHEET_COSTS,   /* made from those, or from a profile's totals */
    SHEET_SUMMARY,
    SHEET_ADVICE,
    SHEET_LISTING,
    SHEET_BOUNDS,
    SHEET_CRITICAL,
    SHEET_PRESSURE,
    SHEET_GRID, /* pressure, with a column for each unit */
    SHEET_TIMELINE,
    SHEET_WAITS,
    SHEET_INSTRUCTIONS, /* any other with a row per instruction */
    SHEET_STATISTICS,   /* any other */
} SheetKind;

/* Lists of column names are joined by spaces. */
typedef struct {
    SheetKind kind;
    const char *name, *title;
    const char *needs;  /* the columns by which it is known */
    const char *order;  /* the columns that come first */
    const char *hidden; /* those that are not shown */
    const char *bar;    /* the column that is also drawn as bars */
    const char *about;  /* what it tells a newcomer */
} SheetType;

/* What the rows of a table share. */
typedef struct {
    const SheetType *type;
    const char **names;
    size_t ncolumns;
    Arena *arena; /* owns the rows, and all that is made from them */
} Sheet;

typedef struct {
    Sheet *sheet;
    const char **cells;
} Row;

/* A table, or some of its rows. {0} stands for a table that is missing. */
typedef struct {
    Sheet *sheet;
    Row *list; /* NULL if there are none */
    size_t count;
} Rows;

static inline Row *rows_end(Rows rows)
{
    return rows.list ? rows.list + rows.count : NULL;
}

/* sheet_type.c */
/* The type of that name, which must exist. */
const SheetType *sheet_type_named(const char *name);
/* What the reader's current table is. Dies if its header cannot be one. */
const SheetType *sheet_type(const Tsv *in);

/* sheet.c: a table gets its columns, and then its rows. */
Rows rows_new(Arena *arena, const SheetType *type);
/* With the columns that the type names, shown or hidden. */
Rows rows_of_type(Arena *arena, const char *type);
void add_column(Rows rows, const char *name);
void add_columns(Rows rows, const char *list);
/* These two are for rows that started as none and only grew this way. The first adds empty cells,
 * and the second those of another row, which the two then share. */
const Row *add_row(Rows *rows);
void share_row(Rows *rows, const Row *row);
/* Room for just so many rows, which the caller fills in. A list that grows leaves its smaller
 * copies in the arena, so those that may be as long as the input are made this way. */
Rows rows_counted(Sheet *sheet, size_t count);
/* A copy with more columns, which are empty. */
Rows rows_widened(Rows rows, const char *list);
/* The view that a summary's row holds in the field of that name, if any. */
Rows row_unpack(const Row *summary, const char *view);

/* Each fills in a cell, if the row has that column. NaN leaves it empty. */
void row_set(const Row *row, const char *name, const char *text);
void row_set_number(const Row *row, const char *name, double value);
void row_set_count(const Row *row, const char *name, double count);

/* A column's position, or -1. The sheet may be NULL. */
int find_column(const Sheet *sheet, const char *name);
/* A cell; "" if there is no such column, or the row is NULL. */
const char *row_text(const Row *row, const char *name);
double row_number(const Row *row, const char *name);
/* The same, but 0 unless it is a positive number. */
double row_amount(const Row *row, const char *name);
/* How many rows have this text in that column. */
size_t rows_count(Rows rows, const char *name, const char *text);

/* order.c: sorting, grouping and sums. Ties keep their order, so a report is always the same. */
/* Sorts an array of structs by a member that is a double, the highest first and NaN last. */
#define SORT_FALLING(list, count, member)                                                          \
    ((count) ? sort_falling(list, count, sizeof *(list), &(list)->member, sizeof *(list)) : (void)0)
void sort_falling(void *list, size_t count, size_t size, const void *keys, size_t key_stride);

typedef enum { RISING = -1, FALLING = 1 } Direction;
void sort_rows(Rows rows, const char *column, Direction direction);
/* The same with a copy of the list. */
Rows rows_sorted(Rows rows, const char *column, Direction direction);

/* The rows that have one text in a column. */
typedef struct {
    const char *key;
    Rows rows;
    double cycles; /* the sum of that column */
} Group;

typedef struct {
    Group *list;
    size_t count;
} Groups;

/* In the order of their first rows. */
Groups rows_grouped(Rows rows, const char *column);

/* Of some values. Start from {0}. NaN does not count; if all were NaN, so are the figures. */
typedef struct {
    size_t count;
    double sum, mean, min, max;
} Sample;

void sample_include(Sample *sample, double value);

/* sheet_columns.c */
typedef enum { STYLE_TEXT, STYLE_CODE, STYLE_NUMBER, STYLE_FLAG } Style;

typedef struct {
    int at;
    const char *name, *label;
    const char *meaning; /* NULL if the label says it all */
    Style style;
    int decimals; /* 0 shows a number as it was written */
} Column;

typedef struct {
    Column *list;
    size_t count;
} Columns;

/* The columns to show, in that arena. `tidy` leaves out those that say nothing in these rows. */
Columns rows_columns(Arena *arena, Rows rows, bool tidy);
/* A cell, rounded or spelt out as its column asks. */
const char *column_text(const Row *row, const Column *column, char out[SHOWN_SIZE]);
/* The value that a bar of full length stands for. */
double bar_scale(Rows rows);

/* terms.c: the words for columns and cells. */
/* Fills in the label and the meaning. */
void label_column(Arena *arena, const Sheet *sheet, Column *column);
/* Appends the terms in a table, a line each: the term, a tab, and what it means. */
void explain_terms(Buf *out, Rows rows, Columns columns);
/* The plain words for a cell that holds a keyword, or the cell as it is. */
const char *cell_words(const char *column, const char *text);

#endif
