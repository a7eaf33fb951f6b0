/* render-json: any stream as JSON. */
#include "cmd/render/report/words.h"
#include "lib/cli.h"
#include "lib/tsv.h"

#include <errno.h>

static const Cli cli = {"render-json", "lst", "[-l | -t] [-s] [file ...]",
                        "Writes a stream as a JSON array with an object per row.\n"
                        "  -l  an object per line, and no array (JSON Lines)\n"
                        "  -s  every field is a string, numbers and empty ones too\n"
                        "  -t  an object per table, with its \"columns\" and its \"rows\"\n"};

/* Columns whose text may look like a number, as the bytes 90 or a region named 12 do. */
static const char *const text_columns[] = {
    "region", "cpu",    "bytes",        "snippet",         "text",     "asm",       "config",
    "error",  "info",   "class",        "model_latencies", "function", "loop",      "old_region",
    "stack",  "source", "own_function", "own_source",      "callee",   "recording", "counted",
    "model"};

typedef struct {
    bool lines, tables, strings;
    size_t items; /* written so far to the array that holds the rows */
} Format;

/* Writes the character at `text`, which is not plain ASCII, and returns its length. */
static size_t put_special(const char *text)
{
    static const char specials[] = "\"\\\t\n\r", letters[] = "\"\\tnr";
    const char *special = strchr(specials, *text);
    wchar_t c;
    const size_t length = decode_character(text, &c);

    if (length > 4 || c > 0x10ffff) {
        fputs("\\ufffd", stdout);
        return 1;
    }
    if (special)
        printf("\\%c", letters[special - specials]);
    else if (c < 0xa0)
        printf("\\u%04x", (unsigned)c);
    else
        fwrite(text, 1, length, stdout);
    return length;
}

static void put_string(const char *text)
{
    putchar_unlocked('"');
    while (*text) {
        if (*text >= ' ' && *text <= '~' && *text != '"' && *text != '\\')
            putchar_unlocked(*text++);
        else
            text += put_special(text);
    }
    putchar_unlocked('"');
}

/* A plain decimal that JSON allows as it stands. */
static bool is_json_number(const char *text)
{
    static const char digits[] = "0123456789";

    text += *text == '-';
    const size_t whole = strspn(text, digits);
    if (whole == 0 || (whole > 1 && *text == '0'))
        return false;
    text += whole;
    return !*text || (*text == '.' && text[1] && !text[1 + strspn(text + 1, digits)]);
}

static void put_object(const Tsv *in, const Format *format, const bool *is_text)
{
    putchar_unlocked('{');
    for (size_t i = 0; i < in->ncolumns; i++) {
        const char *field = in->fields[i];
        fputs(i ? ", " : "", stdout);
        put_string(in->names[i]);
        fputs(": ", stdout);
        if (!format->strings && !*field)
            fputs("null", stdout);
        else if (!format->strings && !is_text[i] && is_json_number(field))
            fputs(field, stdout);
        else
            put_string(field);
    }
    putchar_unlocked('}');
}

static void put_rows(Tsv *in, Format *format)
{
    OWNED bool *is_text = xcalloc(in->ncolumns, sizeof *is_text);

    for (size_t i = 0; i < COUNT(text_columns); i++) {
        const int column = tsv_find(in, text_columns[i]);
        if (column >= 0)
            is_text[column] = true;
    }
    while (tsv_row(in)) {
        if (!format->lines)
            fputs(format->items++ ? ",\n" : "\n", stdout);
        put_object(in, format, is_text);
        if (format->lines)
            putchar_unlocked('\n');
        if (ferror(stdout))
            die("cannot write the output: %s", strerror(errno));
    }
}

static void put_table(Tsv *in, Format *format, bool first)
{
    fputs(first ? "\n{\"columns\": [" : ",\n{\"columns\": [", stdout);
    for (size_t i = 0; i < in->ncolumns; i++) {
        fputs(i ? ", " : "", stdout);
        put_string(in->names[i]);
    }
    fputs("], \"rows\": [", stdout);
    format->items = 0;
    put_rows(in, format);
    fputs("\n]}", stdout);
}

int main(int argc, char *argv[])
{
    Format format = {0};

    for (int option; (option = cli_next(&cli, argc, argv)) != -1;)
        *(option == 'l' ? &format.lines : option == 't' ? &format.tables : &format.strings) = true;
    if (format.lines && format.tables)
        die("-l and -t exclude each other");

    Tsv in;
    tsv_open(&in, argv + optind, argc - optind);
    in.several = true;
    tsv_check_header(&in);
    fputs(format.lines ? "" : "[", stdout);
    for (bool first = true; first || tsv_next_table(&in); first = false) {
        if (format.tables)
            put_table(&in, &format, first);
        else
            put_rows(&in, &format);
    }
    fputs(format.lines ? "" : "\n]\n", stdout);
    tsv_close(&in);
    return finish(STATUS_DONE);
}
