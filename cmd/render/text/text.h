/* The parts of render-text. All write to stdout. */
#ifndef RENDER_TEXT_H
#define RENDER_TEXT_H

#include "cmd/render/report/section.h"

enum { GAP = 2 }; /* between columns, and the margin of a view */

/* Select Graphic Rendition codes. */
typedef enum {
    ATTR_NONE,
    ATTR_BOLD,
    ATTR_FAINT,
    ATTR_RED = 31,
    ATTR_YELLOW = 33,
    ATTR_MAGENTA = 35,
    ATTR_CYAN
} Attribute;

typedef struct {
    bool colour;
    bool all;       /* nothing is left out for brevity */
    size_t width;   /* of the page */
    bool started;   /* something has been drawn, so a block needs a blank line before it */
    size_t padding; /* spaces that are written only if more follows on the line */
    Map notes;      /* those that were drawn; none is drawn twice */
} Terminal;

/* terminal.c: padded, wrapped and coloured text. */
size_t text_width(const char *text);
void term_text(Terminal *term, const char *text, Attribute attribute);
/* Pads to `width` and adds the gap before the next cell. */
void term_cell(Terminal *term, const char *text, size_t width, bool right, Attribute attribute);
/* The same for as many words as fit; returns the rest. */
const char *term_wrapped_cell(Terminal *term, const char *text, size_t width, bool right,
                              Attribute attribute);
/* The same, with "..." for what does not fit. */
void term_clipped_cell(Terminal *term, const char *text, size_t width, Attribute attribute);
/* Indents a line of a view, with the mark of an instruction that sets the pace or without. */
void term_margin(Terminal *term, bool marked);
void term_newline(Terminal *term);
/* Whole lines, wrapped to the page. */
void term_paragraph(Terminal *term, const char *text, size_t indent, Attribute attribute);
/* Starts a block, under a title unless that is NULL. */
void term_block(Terminal *term, const char *title);
/* Explanations, a line each, below a view; a tab follows a term. */
void term_notes(Terminal *term, const char *lines);
/* Draws an answer and frees it: as a block of its own, or indented below a view. */
void term_answer(Terminal *term, Answer answer, bool block);

/* table.c: aligned tables, with their terms. `run` is NULL for rows that belong to no one run. */
void text_table(Terminal *term, Rows rows, const Run *run);
void text_left_out(Terminal *term, size_t rows);
void text_section(Terminal *term, Section section);
/* Draws a table's first rows, and the rest as many at a time. The stream forgets its tables. */
void text_stream(Terminal *term, Stream *stream, Rows rows);

/* timeline.c */
void text_timeline(Terminal *term, Rows rows, long end, const Run *run);

/* report.c: draws the tables that the stream holds. */
void text_report(Terminal *term, Stream *stream);

#endif
