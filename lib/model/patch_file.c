#include "lib/model/patch_file.h"

#include "lib/isa/field.h"
#include "lib/text.h"

#include <stdlib.h>
#include <strings.h>

enum { CELL_LIMIT = 64, ABSENT = CELL_LIMIT };

/* First the columns of PatchFile.row, then those that only people read. */
static const char *const names[] = {"kind", "name",   "field",  "value",    "cpu",   "when",
                                    "old",  "points", "spread", "measured", "class", "note"};

typedef struct {
    char *cells[CELL_LIMIT];
    size_t count; /* without the empty ones at the end */
} Cells;

void patch_file_open(PatchFile *file, const char *path)
{
    *file = (PatchFile){0};
    if (!lines_open(&file->lines, path))
        exit(STATUS_TROUBLE);
}

/* Takes off the spaces around a cell, and the quotes that a spreadsheet adds. */
static char *bare(char *cell)
{
    cell += strspn(cell, " ");
    size_t length = strlen(cell);
    while (length && cell[length - 1] == ' ')
        length--;
    if (length > 1 && cell[0] == '"' && cell[length - 1] == '"') {
        cell++;
        length -= 2;
    }
    cell[length] = '\0';
    return cell;
}

static void split(const PatchFile *file, char *line, Cells *cells)
{
    cells->count = 0;
    for (size_t i = 0; line; i++) {
        char *cell = line;
        if ((line = strchr(line, '\t')))
            *line++ = '\0';
        cell = bare(cell);
        if (i >= CELL_LIMIT && *cell)
            die_at(file->lines.at, "more fields than the limit of %d", CELL_LIMIT);
        if (i < CELL_LIMIT)
            cells->cells[i] = cell;
        if (*cell)
            cells->count = i + 1;
    }
}

static size_t find_cell(const Cells *cells, const char *text)
{
    for (size_t i = 0; i < cells->count; i++)
        if (!strcasecmp(cells->cells[i], text))
            return i;
    return ABSENT;
}

/* An unknown column may be a misspelling of one that the header lacks. */
static void take_header(PatchFile *file, const Cells *cells)
{
    bool complete = true;

    for (size_t i = 0; i < PATCH_COLUMNS; i++) {
        file->at[i] = find_cell(cells, names[i]);
        complete &= file->at[i] != ABSENT;
    }
    for (size_t i = 0; i < cells->count; i++) {
        if (!complete)
            need_name((RowPlace){.at = file->lines.at}, cells->cells[i], names, COUNT(names),
                      "column");
        if (find_cell(cells, cells->cells[i]) != i)
            die_at(file->lines.at, "the header has \"%s\" twice", cells->cells[i]);
    }
    for (size_t i = 0; i < PATCH_CPU; i++)
        if (file->at[i] == ABSENT)
            die_at(file->lines.at, "the header has no column \"%s\"", names[i]);
    file->ncolumns = cells->count;
}

static void check_text(const PatchFile *file, const char *line, size_t length)
{
    const char *hint = file->ncolumns ? NULL : file_kind_hint(line, length);

    if (hint || strlen(line) != length)
        die_at(file->lines.at, "not a patch: %s", hint ? hint : "this is binary data");
    if (strchr(line, '\r'))
        die_at(file->lines.at, "lines end in CR alone; save the file with LF or CRLF");
}

static void take_row(PatchFile *file, const Cells *cells)
{
    if (cells->count == 1 && strpbrk(cells->cells[0], " ,;"))
        die_at(file->lines.at, "the fields are not separated by tabs");
    if (!file->ncolumns)
        die_at(file->lines.at, "a patch starts with the header: kind, name, field and value");
    if (cells->count > file->ncolumns)
        die_at(file->lines.at, "the row has %zu fields, but the header has %zu; each tab ends one",
               cells->count, file->ncolumns);
    for (size_t i = 0; i < PATCH_COLUMNS; i++)
        file->row[i] =
            file->at[i] < cells->count ? cells->cells[file->at[i]] : strchr(cells->cells[0], '\0');
}

bool patch_file_row(PatchFile *file)
{
    Cells cells;
    size_t length;

    for (char *line; (line = lines_next(&file->lines, &length));) {
        check_text(file, line, length);
        if (line[strspn(line, " \t\"")] == '#')
            continue;
        split(file, line, &cells);
        if (find_cell(&cells, names[PATCH_KIND]) != ABSENT) {
            take_header(file, &cells);
        } else if (cells.count) {
            take_row(file, &cells);
            return true;
        }
    }
    if (!file->ncolumns)
        die_at((Place){file->lines.at.file, 0}, "no header line: the patch is empty");
    lines_close(&file->lines);
    return false;
}

bool patch_file_is_core(const char *path)
{
    FILE *file = fopen(path, "r");
    OWNED char *line = NULL;
    size_t room = 0, nrows = 0;
    bool is_core = false;

    while (file && nrows < 2 && getline(&line, &room, file) > 0) {
        char *rest = line;
        const char *word = next_word(&rest, "\t\r\n \"\xef\xbb\xbf");
        if (!word || *word == '#')
            continue;
        for (nrows++; word; word = next_word(&rest, "\t\r\n\""))
            is_core |= !strcasecmp(word, "core") && nrows == 2;
    }
    if (file)
        fclose(file);
    return is_core;
}
