#include "writers.h"

#include <csv.h>
#include <errno.h>

static bool looks_like_formula(const char *text)
{
    const char *start = text + strspn(text, " \n");

    if (!*start || !strchr("=+-@\t\r", *start))
        return false;
    const bool number =
        (*text == '-' || *text == '+') && text[1] && !text[1 + strspn(text + 1, "0123456789.")];
    return !number;
}

/* Some spreadsheets also split at semicolons and tabs, and some readers trim bare spaces. */
static bool needs_quotes(const char *text, size_t length)
{
    return strpbrk(text, ",\";\t\r\n") || (length && (*text == ' ' || text[length - 1] == ' '));
}

void cells_put(Cells *cells, const char *text)
{
    if (cells->in_row)
        putchar_unlocked(',');
    cells->in_row = true;
    if (looks_like_formula(text))
        text = buf_format(&cells->guarded, "'%s", text);
    const size_t length = strlen(text);
    if (needs_quotes(text, length)) {
        Buf *quoted = &cells->quoted;
        RESERVE(quoted->data, quoted->capacity, 2 * length + 3);
        quoted->data[csv_write(quoted->data, quoted->capacity, text, length)] = '\0';
        text = quoted->data;
    }
    if (cells->terminal)
        put_printable(text, stdout);
    else
        fputs(text, stdout);
}

void cells_end(Cells *cells)
{
    putchar_unlocked('\n');
    cells->in_row = false;
    if (ferror(stdout))
        die("cannot write the output: %s", strerror(errno));
}

void cells_close(Cells *cells)
{
    buf_free(&cells->guarded);
    buf_free(&cells->quoted);
}
