/* render-html: draws a stream as one self-contained page. */
#include "lib/cli.h"
#include "sweep/sweep.h"

#include <stdlib.h>

enum { PAGE_LIMIT = 8 * 1000 * 1000 }; /* bytes; assembly is cut to keep within it */

static const Cli cli = {
    "render-html", "ap", "[-ap] [FILE...]",
    "Draws measurements, simulate's views or any other table as one self-contained page.\n"
    "  -a  keep all the assembly of every snippet, however large the page\n"
    "  -p  draw every table plain, with all its columns as they are\n"};

static Sheet *read_sheets(Tsv *in, bool plain, size_t *count)
{
    Sheet *sheets = NULL;
    size_t capacity = 0;

    *count = 0;
    do {
        const SheetType *type = plain ? &plain_sheet : sheet_type(in);
        RESERVE(sheets, capacity, *count + 1);
        Sheet *sheet = &sheets[(*count)++];
        sheet_open(sheet, type, in, type->kind == SHEET_POINTS ? point_columns : NULL, P_COUNT);
        sheet_read(sheet, in, SIZE_MAX);
    } while (tsv_next_table(in));
    return sheets;
}

int main(int argc, char *argv[])
{
    size_t limit = PAGE_LIMIT, count;
    bool plain = false;
    Tsv in;

    for (int option; (option = cli_next(&cli, argc, argv)) != -1;) {
        if (option == 'a')
            limit = SIZE_MAX;
        else
            plain = true;
    }
    tsv_open(&in, argv + optind, argc - optind);
    in.several = true;
    Sheet *sheets = read_sheets(&in, plain, &count);
    tsv_close(&in);
    html_page(sheets, count, limit);
    while (count)
        sheet_free(&sheets[--count]);
    free(sheets);
    return finish(STATUS_DONE);
}
