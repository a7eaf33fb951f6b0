#include "lib/tsv.h"

#include "lib/text.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SHORT_FIELD = 12 }; /* below this, a loop of putc beats a call to fwrite */

TsvOut tsv_writer(FILE *file)
{
    return (TsvOut){.file = file, .terminal = isatty(STDOUT_FILENO)};
}

static void put_plain(const TsvOut *out, const char *text, size_t length)
{
    if (out->terminal) {
        Buf copy = {0};
        buf_add(&copy, text, length);
        put_printable(buf_text(&copy), out->file);
        buf_free(&copy);
    } else if (length < SHORT_FIELD) {
        for (size_t i = 0; i < length; i++)
            putc_unlocked(text[i], out->file);
    } else {
        fwrite(text, 1, length, out->file);
    }
}

/* Not inlined, so that an empty field, as half of them are, costs tsv_put() no stack frame. */
__attribute__((noinline)) static void put_escaped(const TsvOut *out, const char *text)
{
    static const char letters[UCHAR_MAX + 1] = {
        ['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r', ['\\'] = '\\'};
    FILE *file = out->file;

    while (*text) {
        /* Most fields are short, and so are the cells of a table that is packed into one. */
        for (int i = 0; i < SHORT_FIELD && *text >= ' ' && *text < 0x7f && *text != '\\'; i++)
            putc_unlocked(*text++, file);
        if (letters[(unsigned char)*text]) {
            putc_unlocked('\\', file);
            putc_unlocked(letters[(unsigned char)*text++], file);
        } else if (*text) {
            const size_t length = strcspn(text, "\t\n\r\\");

            put_plain(out, text, length);
            text += length;
        }
    }
}

void tsv_put(TsvOut *out, const char *text)
{
    if (out->in_row)
        putc_unlocked('\t', out->file);
    out->in_row = true;
    if (*text)
        put_escaped(out, text);
}

static void put_whole(TsvOut *out, bool negative, uint64_t magnitude)
{
    char digits[24], *start = digits + sizeof digits;

    *--start = '\0';
    do
        *--start = (char)('0' + magnitude % 10);
    while (magnitude /= 10);
    if (negative)
        *--start = '-';
    tsv_put(out, "");
    while (*start)
        putc_unlocked(*start++, out->file);
}

void tsv_put_int(TsvOut *out, int64_t value)
{
    put_whole(out, value < 0, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

void tsv_put_unsigned(TsvOut *out, uint64_t value)
{
    put_whole(out, false, value);
}

void tsv_put_real(TsvOut *out, double value, int decimals)
{
    char text[NUMBER_SIZE];
    tsv_put(out, isnan(value) ? "" : format_real(text, value, decimals));
}

void tsv_end(TsvOut *out)
{
    putc_unlocked('\n', out->file);
    out->in_row = false;
    if (ferror(out->file))
        die("cannot write the output: %s", strerror(errno));
}

void tsv_put_row(TsvOut *out, const char *const fields[], size_t count)
{
    for (size_t i = 0; i < count; i++)
        tsv_put(out, fields[i]);
    tsv_end(out);
}

void tsv_filter_open(TsvFilter *filter, const Tsv *in, const char *const own[], size_t nown)
{
    filter->out = tsv_writer(stdout);
    filter->source = xcalloc(in->ncolumns + nown, sizeof *filter->source);
    for (filter->ncolumns = 0; filter->ncolumns < in->ncolumns; filter->ncolumns++)
        filter->source[filter->ncolumns] = (int)filter->ncolumns;
    for (size_t i = 0; i < nown; i++) {
        const int old = tsv_find(in, own[i]);
        filter->source[old >= 0 ? (size_t)old : filter->ncolumns++] = -1 - (int)i;
    }
    tsv_filter_row(filter, in->names, own);
}

void tsv_filter_row(TsvFilter *filter, char *const fields[], const char *const own[])
{
    for (size_t i = 0; i < filter->ncolumns; i++) {
        const int source = filter->source[i];
        tsv_put(&filter->out, source >= 0 ? fields[source] : own[-1 - source]);
    }
    tsv_end(&filter->out);
}

void tsv_filter_close(TsvFilter *filter)
{
    free(filter->source);
}
