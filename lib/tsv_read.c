#include "lib/tsv.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* What stood between a line and the one before it. */
typedef enum { GAP_NONE, GAP_BLANK, GAP_FILE } Gap;

static void unescape(char *text)
{
    static const char letters[] = "tnr\\", meanings[] = "\t\n\r\\";
    char *to = text;

    for (const char *from = text; *from; from++) {
        const char *letter = *from == '\\' && from[1] ? strchr(letters, from[1]) : NULL;
        *to++ = *(letter ? &meanings[letter - letters] : from);
        from += letter != NULL;
    }
    *to = '\0';
}

static void split(Tsv *in, char *line, size_t length)
{
    const bool escaped = memchr(line, '\\', length) != NULL;

    for (in->ncells = 0; line; in->ncells++) {
        if (in->ncells == TSV_COLUMN_LIMIT)
            die_at(in->at, "more fields than the limit of %d", TSV_COLUMN_LIMIT);
        if (in->ncells == in->cells_capacity)
            RESERVE(in->cells, in->cells_capacity, in->ncells + 1);
        char *cell = in->cells[in->ncells] = line;
        line = *line == '\t' ? line : strchr(line, '\t');
        if (line)
            *line++ = '\0';
        if (escaped)
            unescape(cell);
    }
}

/* The next line of any file; NULL after the last. */
static char *next_line(Tsv *in, size_t *length, Gap *gap)
{
    for (;;) {
        char *line = in->lines.data ? lines_next(&in->lines, length) : NULL;
        if (line)
            return line;
        if (in->lines.data && *gap == GAP_FILE)
            fail_at((Place){in->lines.at.file, 0}, "no header line: the input is empty");
        lines_close(&in->lines);
        if (in->opened == in->npaths)
            return NULL;
        lines_open(&in->lines, in->paths[in->opened++]);
        *gap = GAP_FILE;
    }
}

/* Splits the next line that is not blank into in->cells. */
static bool read_cells(Tsv *in, Gap *gap)
{
    size_t length;

    for (char *line; (line = next_line(in, &length, gap));) {
        in->at = in->lines.at;
        if (strspn(line, " \t") == length) {
            /* A spreadsheet saves an empty row as tabs; that does not end a table. */
            if (*gap == GAP_NONE && !strchr(line, '\t'))
                *gap = GAP_BLANK;
            continue;
        }
        const bool binary = strlen(line) != length;
        if (*gap == GAP_FILE) {
            in->hint = file_kind_hint(line, length);
            if (binary || (in->hint && !strchr(line, '\t')))
                die_at(in->at, "not a TSV stream: %s", in->hint ? in->hint : "this is binary data");
            if (strchr(line, '\r'))
                die_at(in->at, "lines end in CR alone; save the file with LF or CRLF");
        }
        if (!binary) {
            split(in, line, length);
            return true;
        }
        fail_at(in->at, "the row holds a NUL byte");
    }
    return false;
}

/* A name without the spaces around it. */
static const char *trim(const char *name, size_t *length)
{
    name += strspn(name, " ");
    for (*length = strlen(name); *length && name[*length - 1] == ' ';)
        --*length;
    return name;
}

static bool cells_are_names(const Tsv *in)
{
    for (size_t i = 0; i < in->ncells; i++) {
        const char first = in->cells[i][strspn(in->cells[i], " ")];
        if (!isalpha((unsigned char)first) && first != '_')
            return false;
    }
    return true;
}

/* Takes in a repeat of the header, whose columns may come in another order. */
static bool take_repeat(Tsv *in)
{
    if (in->ncells != in->ncolumns || !cells_are_names(in) || tsv_find(in, in->cells[0]) < 0)
        return false;
    bool seen[TSV_COLUMN_LIMIT] = {false};
    for (size_t i = 0; i < in->ncells; i++) {
        const int column = tsv_find(in, in->cells[i]);
        if (column < 0 || seen[column])
            return false;
        seen[column] = true;
    }
    for (size_t i = 0; i < in->ncells; i++)
        in->order[i] = (size_t)tsv_find(in, in->cells[i]);
    return true;
}

bool tsv_next_table(Tsv *in)
{
    if (!in->at_header)
        return false;
    in->at_header = false;
    arena_reset(&in->header);
    while (in->ncells > 1 && !in->cells[in->ncells - 1][0])
        in->ncells--;
    in->names = arena_alloc(&in->header, in->ncells, sizeof *in->names);
    in->fields = arena_alloc(&in->header, in->ncells, sizeof *in->fields);
    in->order = arena_alloc(&in->header, in->ncells, sizeof *in->order);
    for (in->ncolumns = 0; in->ncolumns < in->ncells; in->ncolumns++) {
        size_t length;
        const char *start = trim(in->cells[in->ncolumns], &length);
        char *name = arena_copy(&in->header, start, length);
        if (*name && tsv_find(in, name) >= 0)
            die_at(in->at, "the header has \"%s\" twice; is the header line missing?", name);
        in->names[in->ncolumns] = name;
        in->order[in->ncolumns] = in->ncolumns;
    }
    return true;
}

static void read_first_header(Tsv *in)
{
    Gap gap = GAP_FILE;

    in->at_header = read_cells(in, &gap);
    if (!tsv_next_table(in))
        exit(STATUS_TROUBLE); /* each file has been reported */
}

void tsv_open(Tsv *in, char *const paths[], int npaths)
{
    static char *const standard_input[] = {"-"};

    *in = (Tsv){.paths = npaths ? paths : standard_input, .npaths = npaths ? (size_t)npaths : 1};
    read_first_header(in);
}

void tsv_adopt(Tsv *in, const Lines *lines)
{
    *in = (Tsv){.lines = *lines};
    read_first_header(in);
}

void tsv_continue(Tsv *in, char *const paths[], int npaths)
{
    in->paths = paths;
    in->npaths = (size_t)npaths;
}

static bool take_row(Tsv *in)
{
    while (in->ncells > in->ncolumns && !in->cells[in->ncells - 1][0])
        in->ncells--;
    in->ends_mid_line = in->lines.mid_line;
    in->malformed = in->ncells > in->ncolumns || (in->ncells < in->ncolumns && !in->ragged);
    if (in->malformed) {
        fail_at(in->at, "the row has %zu tab-separated field%s, but the header has %zu", in->ncells,
                in->ncells == 1 ? "" : "s", in->ncolumns);
        in->nmalformed++;
        if (!in->keeps_malformed)
            return false;
    }
    for (size_t i = 0; i < in->ncolumns; i++)
        in->fields[in->order[i]] = i < in->ncells ? in->cells[i] : strchr(in->cells[0], '\0');
    return true;
}

bool tsv_row(Tsv *in)
{
    for (Gap gap = GAP_NONE; !in->at_header && read_cells(in, &gap); gap = GAP_NONE) {
        if (take_repeat(in))
            continue;
        if (gap == GAP_FILE || (gap == GAP_BLANK && !in->ragged && cells_are_names(in))) {
            if (!in->several)
                die_at(in->at, "a table with other columns starts here; this tool reads one table");
            in->at_header = true;
        } else if (take_row(in)) {
            return true;
        }
    }
    return false;
}

void tsv_close(Tsv *in)
{
    lines_close(&in->lines);
    arena_free(&in->header);
    free(in->cells);
}

int tsv_find(const Tsv *in, const char *name)
{
    size_t length;

    name = trim(name, &length);
    for (size_t i = 0; i < in->ncolumns; i++)
        if (!strncasecmp(in->names[i], name, length) && !in->names[i][length])
            return (int)i;
    return -1;
}

/* Why the first line is no header, if its form tells. */
static const char *header_fault(const Tsv *in)
{
    const char *first = in->names[0];
    const bool alone = in->ncolumns == 1;

    if (*first == '"')
        return "the names are quoted; save the file as TSV without quotes";
    if (alone && *first == '#')
        return "the first line must be the header, not a comment; "
               "yaml2tsv reads YAML, and disasm reads assembly";
    if (alone && !strchr(first, ' ') && strpbrk(first, ",;|"))
        return "the fields are not separated by tabs; "
               "if this is CSV of hex blocks, disasm -f hex reads it";
    if (!alone && isdigit((unsigned char)*first))
        return "the header line seems to be missing";
    if (!*first || strchr("0123456789.", *first) || (alone && strpbrk(first, " #:")))
        return "the first line must be the header, with tabs between the names; "
               "if this is assembly, disasm reads it";
    return NULL;
}

void tsv_check_header(const Tsv *in)
{
    const char *fault = header_fault(in);

    if (fault)
        die_at(in->at, "%s", fault);
}

int tsv_need(const Tsv *in, const char *name, const char *adder)
{
    const int column = tsv_find(in, name);

    if (column < 0) {
        const char *hint = in->hint ? in->hint : header_fault(in);
        if (!hint && in->ncolumns == 1)
            hint = "the first line must be the header, with tabs between the names";
        die_at(in->at, "no column \"%s\", which %s adds%s%s", name, adder, hint ? "; " : "",
               hint ? hint : "");
    }
    return column;
}
