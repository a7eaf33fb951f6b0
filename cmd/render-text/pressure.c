#include "text.h"

#include <stdlib.h>

enum { KEYS = 2 }; /* the index and the instruction */

/* The grid without its idle units. Row 0 is the header. */
typedef struct {
    const Pressure *grid;
    size_t *units, *widths; /* per column */
    size_t count;
} Busy;

static const char *cell_at(const Busy *busy, size_t row, size_t column, char number[SHOWN_SIZE])
{
    const Pressure *grid = busy->grid;

    if (column == 0)
        return row ? grid->indexes[row - 1] : "#";
    if (column == 1)
        return row ? grid->texts[row - 1] : "instruction";
    if (row == 0)
        return grid->units[busy->units[column]];
    const char *cycles = grid->cycles[(row - 1) * grid->nunits + busy->units[column]];
    return cycles ? shown_number(cycles, 2, number) : "-";
}

static void draw_band(Terminal *term, const Busy *busy, const Run *run, size_t start, size_t end)
{
    char number[SHOWN_SIZE];

    for (size_t row = 0; row <= busy->grid->nrows; row++) {
        term_margin(term, run_chains(run, cell_at(busy, row, 0, number)));
        for (size_t i = 0; i < end; i = i + 1 == KEYS ? start : i + 1)
            term_cell(term, cell_at(busy, row, i, number), busy->widths[i], i != 1, ATTR_NONE);
        term_newline(term);
    }
}

static void draw_idle(Terminal *term, const Pressure *grid)
{
    fputs("  idle:", stdout);
    for (size_t unit = 0; unit < grid->nunits; unit++)
        if (!grid->busy[unit])
            printf(" %s", grid->units[unit]);
    term_newline(term);
}

void text_pressure(Terminal *term, const Pressure *grid, const Run *run)
{
    char number[SHOWN_SIZE];
    Busy busy = {grid, xcalloc(KEYS + grid->nunits, sizeof *busy.units),
                 xcalloc(KEYS + grid->nunits, sizeof *busy.widths), KEYS};
    size_t start = KEYS;

    for (size_t unit = 0; unit < grid->nunits; unit++)
        if (grid->busy[unit])
            busy.units[busy.count++] = unit;
    for (size_t row = 0; row <= grid->nrows; row++)
        for (size_t i = 0; i < busy.count; i++)
            text_widen(&busy.widths[i], cell_at(&busy, row, i, number));
    do {
        const size_t end = term_band_end(term, busy.widths, busy.count, KEYS, start);
        if (start > KEYS)
            term_newline(term);
        draw_band(term, &busy, run, start, end);
        start = end;
    } while (start < busy.count);
    if (busy.count < KEYS + grid->nunits)
        draw_idle(term, grid);
    free(busy.units);
    free(busy.widths);
}
