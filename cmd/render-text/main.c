/* render-text: draws a stream for a terminal. */
#include "lib/cli.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

enum { PAGE_WIDTH = 120 };
enum { HELD_CELLS = 500 * 1000 }; /* a longer table is drawn as it arrives, if it can be */

static const Cli cli = {
    "render-text", "c:pw:", "[-p] [-c WHEN] [-w WIDTH] [FILE...]",
    "Draws simulate's views for a terminal, the answer first, and any other table aligned.\n"
    "  -c WHEN   use colour always, never or auto (on a terminal, unless NO_COLOR is set)\n"
    "  -p        draw every table plain, with all its columns as they are\n"
    "  -w WIDTH  draw wider listings in bands; 0 never does (the terminal's width, or 120)\n"};

/* The views of a simulation, which are kept until all are there. */
typedef struct {
    Sheet *sheets;
    size_t count, capacity;
} Views;

static bool wants_colour(const char *when)
{
    const char *no_color = getenv("NO_COLOR");

    if (!has_word("auto always never", when) || strchr(when, ' '))
        die("-c takes auto, always or never, not \"%s\"", when);
    if (strcmp(when, "auto") != 0)
        return !strcmp(when, "always");
    return isatty(STDOUT_FILENO) && !(no_color && *no_color);
}

static size_t page_width(void)
{
    struct winsize window = {0};

    return !ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) && window.ws_col ? window.ws_col : PAGE_WIDTH;
}

static void draw_views(Terminal *term, Views *views)
{
    if (views->count)
        text_runs(term, views->sheets, views->count);
    while (views->count)
        sheet_free(&views->sheets[--views->count]);
}

static void draw_verdict_counts(Terminal *term, Rows rows)
{
    size_t ok = 0, mismatches = 0;
    Buf line = {0};

    for (size_t row = 0; row < rows.count; row++) {
        ok += !strcmp(rows_text(rows, row, "verdict"), "ok");
        mismatches += !strcmp(rows_text(rows, row, "verdict"), "mismatch");
    }
    buf_printf(&line, "The model disagrees with %zu of %zu %s", mismatches, ok + mismatches,
               rows.sheet->type->kind == SHEET_POINTS ? "measurements" : "groups of measurements");
    if (ok + mismatches < rows.count)
        buf_printf(&line, "; %zu more could not be judged", rows.count - ok - mismatches);
    buf_putc(&line, '.');
    term_block(term, buf_text(&line));
    buf_free(&line);
}

static void take_table(Terminal *term, Views *views, Tsv *in, const SheetType *type)
{
    Sheet sheet;

    sheet_open(&sheet, type, in, NULL, 0);
    const bool whole = type->kind > SHEET_SUMMARY;
    const bool more = sheet_read(&sheet, in, whole ? SIZE_MAX : HELD_CELLS / sheet.ncolumns);
    if (type->kind >= SHEET_SUMMARY && !more) {
        RESERVE(views->sheets, views->capacity, views->count + 1);
        views->sheets[views->count++] = sheet;
        return;
    }
    draw_views(term, views);
    if (!more && type->kind != SHEET_PLAIN && tsv_find(in, "verdict") >= 0)
        draw_verdict_counts(term, sheet_rows(&sheet));
    term_block(term, NULL);
    if (more)
        text_stream(term, &sheet, in);
    else
        text_table(term, sheet_rows(&sheet), NULL);
    sheet_free(&sheet);
}

int main(int argc, char *argv[])
{
    const char *when = "auto";
    size_t width = page_width();
    bool plain = false;
    Views views = {0};
    Tsv in;

    for (int option; (option = cli_next(&cli, argc, argv)) != -1;) {
        if (option == 'c')
            when = optarg;
        else if (option == 'w')
            width = (size_t)cli_int(option, optarg, 0, INT32_MAX);
        else
            plain = true;
    }
    Terminal term = {.colour = wants_colour(when), .width = width ? width : SIZE_MAX};
    tsv_open(&in, argv + optind, argc - optind);
    in.several = true;
    do
        take_table(&term, &views, &in, plain ? &plain_sheet : sheet_type(&in));
    while (tsv_next_table(&in));
    draw_views(&term, &views);
    free(views.sheets);
    tsv_close(&in);
    return finish(STATUS_DONE);
}
