/* render-text: draws a stream for a terminal. */
#include "lib/cli.h"
#include "text.h"

#include <stdlib.h>
#include <sys/ioctl.h>

enum { PAGE_WIDTH = 120 };
/* A longer table is drawn as it arrives, if it can be. */
enum { HELD_CELLS = 500 * 1000, HELD_REGIONS = 50 * 1000 };

static const Cli cli = {
    "render-text", SHARED_OPTIONS "c:w:", "[-anp] [-c WHEN] [-S FOLDER] [-w WIDTH] [FILE...]",
    "Draws simulate's output for a terminal, the answer first, and any other table "
    "aligned.\n" SHARED_HELP
    "  -c WHEN    use colour always, never or auto (on a terminal, unless NO_COLOR is set)\n"
    "  -w WIDTH   fit this width; 0 for no limit (the terminal's width, or 120)\n"};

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

/* Holds the current table for the report, or draws it as it arrives if it is very long. */
static void take_table(Terminal *term, Stream *stream)
{
    const SheetType *type = stream_type(stream);
    const bool whole = type->kind > SHEET_SUMMARY || type->kind == SHEET_WHOLE ||
                       (type->kind == SHEET_POINTS && tsv_find(&stream->in, "predicted") >= 0);
    const size_t limit =
        type->kind == SHEET_SUMMARY ? HELD_REGIONS : HELD_CELLS / stream->in.ncolumns;
    const Rows rows = stream_rows(stream, type, whole ? SIZE_MAX : limit);

    if (whole || rows.count < limit) {
        ARENA_PUSH(&stream->arena, stream->tables, stream->count, rows);
        return;
    }
    text_report(term, stream);
    if (type->kind == SHEET_SUMMARY)
        rows.sheet->type = sheet_type_named("long-summary");
    term_block(term, NULL);
    text_stream(term, stream, rows);
}

int main(int argc, char *argv[])
{
    const char *when = "auto";
    size_t width = page_width();
    Stream stream = {0};

    for (int option; (option = cli_next(&cli, argc, argv)) != -1;) {
        if (option == 'c')
            when = optarg;
        else if (option == 'w')
            width = (size_t)cli_int(option, optarg, 0, INT32_MAX);
        else
            stream_option(&stream, option, optarg);
    }
    Terminal term = {wants_colour(when), stream.all, .width = width ? width : SIZE_MAX};
    stream_open(&stream, argv + optind, argc - optind);
    do
        take_table(&term, &stream);
    while (tsv_next_table(&stream.in));
    text_report(&term, &stream);
    term_answer(&term, answer_stream(&stream.in), true);
    stream_close(&stream);
    map_free(&term.notes);
    return finish(STATUS_DONE);
}
