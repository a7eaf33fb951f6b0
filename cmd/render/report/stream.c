#include "stream.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/stat.h>

void stream_option(Stream *stream, int option, const char *argument)
{
    stream->all |= option == 'a';
    stream->no_source |= option == 'n';
    stream->plain |= option == 'p';
    if (option == 'S')
        stream->folder = argument;
}

void stream_open(Stream *stream, char *const paths[], int npaths)
{
    struct stat status;

    if (stream->folder && (stat(stream->folder, &status) || !S_ISDIR(status.st_mode)))
        die("-S takes a folder, and \"%s\" is none", stream->folder);
    stream->tables = arena_alloc(&stream->arena, 0, sizeof(Rows));
    tsv_open(&stream->in, paths, npaths);
    stream->in.several = true;
}

const SheetType *stream_type(const Stream *stream)
{
    return stream->plain ? sheet_type_named("plain") : sheet_type(&stream->in);
}

static const char *make_name(const Sheet *sheet, const char *text)
{
    char *name = arena_strdup(sheet->arena, printable_copy(sheet->arena, text));

    for (char *c = name; *c && sheet->type->kind != SHEET_PLAIN; c++)
        *c = (char)tolower((unsigned char)*c);
    return name;
}

static const char *make_cell(const Sheet *sheet, const char *column, const char *text)
{
    /* These keep their tabs and newlines for row_unpack(), and are never shown. */
    if (sheet->type->kind == SHEET_SUMMARY && has_word("listing advice functions lines", column))
        return arena_strdup(sheet->arena, text);
    text = printable_copy(sheet->arena, text);
    if (sheet->type->kind == SHEET_RESULTS && has_word("region old_region", column))
        return readable_region(sheet->arena, text, "");
    return text;
}

Rows stream_rows(Stream *stream, const SheetType *type, size_t limit)
{
    const char *const *wanted = type->kind == SHEET_POINTS ? stream->point_columns : NULL;
    Rows rows = rows_new(&stream->arena, type);
    const Sheet *sheet = rows.sheet;
    Tsv *in = &stream->in;
    OWNED int *source = NULL; /* each column's position in the stream, or -1 */
    size_t width = 0;

    for (size_t i = 0; wanted ? wanted[i] != NULL : i < in->ncolumns; i++) {
        add_column(rows, wanted ? wanted[i] : make_name(sheet, in->names[i]));
        PUSH(source, width, wanted ? tsv_find(in, wanted[i]) : (int)i);
    }
    for (const char **above = NULL; rows.count < limit && tsv_row(in);) {
        const char **cells = arena_alloc(sheet->arena, width, sizeof *cells);
        for (size_t i = 0; i < width; i++) {
            /* Most cells repeat the one above, and can share its text. */
            const char *text = tsv_get(in, source[i]), *last = above ? above[i] : "";
            cells[i] = !strcmp(text, last) ? last : make_cell(sheet, sheet->names[i], text);
        }
        PUSH(rows.list, rows.count, (Row){rows.sheet, cells});
        above = cells;
    }
    ARENA_PUSH(&stream->arena, stream->lists, stream->nlists, rows.list);
    return rows;
}

void stream_read(Stream *stream)
{
    do
        ARENA_PUSH(&stream->arena, stream->tables, stream->count,
                   stream_rows(stream, stream_type(stream), SIZE_MAX));
    while (tsv_next_table(&stream->in));
}

void stream_forget(Stream *stream)
{
    while (stream->nlists)
        free(stream->lists[--stream->nlists]);
    map_free(&stream->sources);
    arena_reset(&stream->arena);
    stream->tables = arena_alloc(&stream->arena, 0, sizeof(Rows));
    stream->count = 0;
}

void stream_close(Stream *stream)
{
    stream_forget(stream);
    arena_free(&stream->arena);
    tsv_close(&stream->in);
}
