/* The parts of render-csv. Both write to stdout. */
#ifndef RENDER_CSV_WRITERS_H
#define RENDER_CSV_WRITERS_H

#include "lib/tsv.h"

typedef struct {
    bool terminal; /* control characters are then shown as \xNN */
    bool in_row;
    Buf guarded, quoted;
} Cells;

/* cells.c */
/* Quotes the text if it needs that, and keeps a spreadsheet from taking it for a formula. */
void cells_put(Cells *cells, const char *text);
/* Ends the row. A write error is fatal. */
void cells_end(Cells *cells);
void cells_close(Cells *cells);

/* clusters.c: the clusters file of llvm-exegesis, from a stream of clustered points. */
void write_clusters_file(Tsv *in, Cells *out);

#endif
