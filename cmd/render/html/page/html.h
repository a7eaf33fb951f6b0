/* Writes the page, to stdout. End tags that HTML lets us leave out are left out, for size. */
#ifndef RENDER_HTML_H
#define RENDER_HTML_H

#include "cmd/render/report/section.h"

/* As printf, for %s, %.*s, %d, %ld, %zu, %f and %%. The format is markup; every string is escaped,
 * so it is safe as text and within double quotes. */
void html(const char *format, ...) PRINTF_LIKE(1, 2);
/* With two decimals; empty for NaN. */
void html_real_cell(double value);
/* Writes an answer and frees it; with `lead`, its verdict is a headline. */
void html_answer(Answer answer, bool lead);
/* What a table is about, and its terms as explain_terms() gives them. */
void html_notes(const char *about, const char *terms);
/* A new identifier made of the two names, so that links outlive a re-run. `ids` owns it. */
const char *html_id(Map *ids, const char *scope, const char *name);

void html_begin(const char *kind, const char *subject);
void html_end(void);

/* pack.c: what is written between these two calls is compressed. */
typedef struct {
    FILE *file;
    char *text;
    size_t size;
} Pack;

void html_pack_begin(Pack *pack);
void html_pack_end(Pack *pack);
/* Sends what html() writes to another file. */
void html_divert(FILE *file);

/* table.c: a table that sorts, and shows `fold` rows until it is unfolded.
 * Write the header's cells after sorted_table_begin(), and call sorted_table_row() before each row.
 */
typedef struct {
    size_t count, fold, written;
} SortedTable;

SortedTable sorted_table_begin(size_t count, size_t fold, bool search);
/* The filter finds the row by these words too, which are not shown. */
void sorted_table_row(SortedTable *table, const char *keywords);
void sorted_table_end(const SortedTable *table);

/* Any rows as such a table. A column `link` holds the id to which the row's region leads.
 * It shows at most `fold` rows until it is unfolded. */
void html_table(Rows rows, size_t fold, bool search);
void html_section(Section section);
/* A view as a table in the order given. A bar of full length stands for `scale` if that is set.
 * Without a run, a column `anchor` holds the rows' ids. */
void html_view(Rows rows, const Run *run, double scale);
/* Starts the row of an instruction, and writes its first two cells. */
void html_instruction(bool blamed, const char *classes, const char *iteration, const char *index,
                      const char *text);

#endif
