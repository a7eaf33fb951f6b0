#include "text.h"

#include <stdlib.h>

enum { KEYS = 2 }; /* the index and the instruction */

/* As a table, in which the columns of idle units are empty, and so are left out. */
void text_pressure(Terminal *term, const Pressure *grid, const Run *run)
{
    static const SheetType type = {SHEET_GRID, "", "", "", ""};
    Sheet sheet = {.type = &type, .ncolumns = KEYS + grid->nunits, .nrows = grid->nrows};
    const char **cell = sheet.names = xcalloc((1 + sheet.nrows) * sheet.ncolumns, sizeof *cell);
    size_t idle = 0;

    *cell++ = "index";
    *cell++ = "text";
    for (size_t unit = 0; unit < grid->nunits; unit++)
        *cell++ = grid->units[unit];
    sheet.cells = cell;
    for (size_t row = 0; row < grid->nrows; row++) {
        *cell++ = grid->indexes[row];
        *cell++ = grid->texts[row];
        for (size_t unit = 0; unit < grid->nunits; unit++) {
            const char *cycles = grid->cycles[row * grid->nunits + unit];
            *cell++ = cycles ? cycles : grid->busy[unit] ? "-" : "";
        }
    }
    text_table(term, sheet_rows(&sheet), run);
    for (size_t unit = 0; unit < grid->nunits; unit++)
        if (!grid->busy[unit])
            printf("%s %s", idle++ ? "" : "  idle:", grid->units[unit]);
    if (idle)
        term_newline(term);
    free(sheet.names);
}
