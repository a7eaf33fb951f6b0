/* The parts of render-text. All write to stdout. */
#ifndef RENDER_TEXT_H
#define RENDER_TEXT_H

#include "lib/render/runs.h"

enum { GAP = 2 }; /* between columns */

/* Select Graphic Rendition codes. */
typedef enum { ATTR_NONE, ATTR_BOLD, ATTR_RED = 31, ATTR_YELLOW = 33, ATTR_MAGENTA = 35 } Attribute;

typedef struct {
    bool colour;
    size_t width;   /* of the page; a wider view is drawn in bands */
    bool started;   /* something has been drawn, so a block needs a blank line before it */
    size_t padding; /* spaces that are written only if more follows on the line */
} Terminal;

/* terminal.c: padded and coloured text. */
void text_widen(size_t *width, const char *text);
void term_text(Terminal *term, const char *text, Attribute attribute);
/* Pads to `width` and adds the gap before the next cell. */
void term_cell(Terminal *term, const char *text, size_t width, bool right, Attribute attribute);
/* Indents a line of a view, with the mark of the critical chain or without. */
void term_margin(Terminal *term, bool marked);
void term_newline(Terminal *term);
/* Starts a block, under a title unless that is NULL. */
void term_block(Terminal *term, const char *title);

/* table.c: aligned tables. `run` is NULL for rows that belong to no one run. */
void text_table(Terminal *term, Rows rows, const Run *run);
/* With a line for each column, and a column for each row. */
void text_transposed(Terminal *term, Rows rows);
/* Draws a sheet that is full, and the rest of its table a sheetful at a time. */
void text_stream(Terminal *term, Sheet *sheet, Tsv *in);

/* pressure.c and timeline.c */
void text_pressure(Terminal *term, const Pressure *grid, const Run *run);
void text_timeline(Terminal *term, Rows rows, long end, const Run *run);

/* views.c: the views of a simulation. */
void text_runs(Terminal *term, const Sheet *sheets, size_t nsheets);

#endif
