/* What the two kinds of stream share: rows are held while their code is timed, and then written
 * with the figures. */
#ifndef MEASURE_ROWS_H
#define MEASURE_ROWS_H

#include "lib/tsv.h"
#include "prepare/plan.h"

typedef struct {
    Tsv in;
    TsvFilter filter;
    Timer *timer;
    Describer describer;
    Buf bytes, why;                         /* of the code in hand */
    unsigned long count, nfailed, nforeign; /* regions or points */
} Rows;

void measure_regions(Rows *rows);
void measure_points(Rows *rows);

/* A copy of the current row's fields. */
char **hold_row(const Rows *rows, Arena *arena);
/* A field of such a copy; "" if there is no such column. */
const char *field(const Rows *rows, char *const row[], const char *column);
/* Counts code for that other machine, and returns false with the cause in rows->why. */
bool refuse_foreign(Rows *rows, const char *machine);
/* Writes held rows, all with the same own fields. An interrupt waits until they are out. */
void write_held(Rows *rows, char **const held[], size_t count, const char *const own[]);
/* Says how many regions or points were not timed. */
void report_failures(const Rows *rows, const char *unit, const char *error_column);

#endif
