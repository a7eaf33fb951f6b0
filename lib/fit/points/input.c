#include "input.h"

#include <csv.h>
#include <ctype.h>
#include <stdlib.h>

enum { PEEK_SIZE = 4096, TITLE_LIMIT = 8, CELL_LIMIT = 256 };

/* The columns that a table may have. Its figures are named like their modes. POINTS is for
 * those that mark another kind of file. */
enum { OPCODE, CPU, LATENCY, THROUGHPUT, UOPS, POINTS, NKINDS };
static const struct {
    const char *name;
    int kind;
} headings[] = {
    {"opcode", OPCODE},
    {"cpu", CPU},
    {"latency", LATENCY},
    {"inverse_throughput", THROUGHPUT},
    {"reciprocal_throughput", THROUGHPUT},
    {"rthroughput", THROUGHPUT},
    {"throughput", THROUGHPUT},
    {"uops", UOPS},
    {"instructions", POINTS},
    {"instruction", POINTS},
    {"mode", POINTS},
    {"kind", POINTS},
};

static char *point_names[] = {"mode", "opcode", "instructions", "value", "measurements", "cpu"};

typedef struct OpcodeTable {
    /* The cells come from the lines of a file that starts with the table, or else from a stream. */
    Lines lines;
    Tsv stream;
    bool ended; /* another table follows it */
    unsigned char separator;
    char *cells[CELL_LIMIT];
    size_t ncells, ncolumns;
    int columns[NKINDS]; /* or -1 */
    int next;            /* the figure of the current row that makes the next point */
    char *fields[COUNT(point_names)];
    Arena arena;
    Buf measurement;
} OpcodeTable;

static void add_cell(void *text, size_t length, void *context)
{
    OpcodeTable *table = context;

    if (table->ncells < CELL_LIMIT)
        table->cells[table->ncells++] = arena_copy(&table->arena, text, length);
}

static int is_blank(unsigned char c)
{
    return c == ' ';
}

static void split_line(OpcodeTable *table, const char *line, size_t length)
{
    struct csv_parser parser;

    arena_reset(&table->arena);
    table->ncells = 0;
    csv_init(&parser, 0);
    csv_set_delim(&parser, table->separator);
    csv_set_space_func(&parser, is_blank);
    csv_parse(&parser, line, length, add_cell, NULL, table);
    csv_fini(&parser, add_cell, NULL, table);
    csv_free(&parser);
}

/* "Inverse throughput (cycles)" is inverse_throughput. */
static void normalize_heading(char *name)
{
    size_t length = strcspn(name, "([");

    while (length && name[length - 1] == ' ')
        length--;
    name[length] = '\0';
    for (; *name; name++)
        *name = (char)(*name == ' ' || *name == '-' ? '_' : tolower((unsigned char)*name));
}

static bool find_columns(OpcodeTable *table)
{
    table->ncolumns = table->ncells;
    for (size_t kind = 0; kind < NKINDS; kind++)
        table->columns[kind] = -1;
    for (size_t i = 0; i < table->ncells; i++) {
        normalize_heading(table->cells[i]);
        for (size_t h = 0; h < COUNT(headings); h++)
            if (!strcmp(table->cells[i], headings[h].name))
                table->columns[headings[h].kind] = (int)i;
    }
    const int *columns = table->columns;
    return columns[OPCODE] >= 0 && columns[POINTS] < 0 &&
           (columns[LATENCY] >= 0 || columns[THROUGHPUT] >= 0 || columns[UOPS] >= 0);
}

static bool read_header(OpcodeTable *table, const char *line, size_t length)
{
    table->separator = memchr(line, '\t', length) ? '\t' : memchr(line, ';', length) ? ';' : ',';
    split_line(table, line, length);
    return find_columns(table);
}

/* The number of the line that is a table's header, or 0. A title may stand above it. */
static size_t find_header(OpcodeTable *table, const char *text, size_t size)
{
    static const char bom[] = "\xef\xbb\xbf";
    size_t at = size >= strlen(bom) && !memcmp(text, bom, strlen(bom)) ? strlen(bom) : 0;

    for (size_t line = 1; line <= TITLE_LIMIT && at < size; line++) {
        const char *end = memchr(text + at, '\n', size - at);
        const size_t length = end ? (size_t)(end - text) - at : size - at;
        if (read_header(table, text + at, length))
            return line;
        if (table->columns[POINTS] >= 0)
            break;
        at += length + 1;
    }
    return 0;
}

/* From here on the input's rows are made from the table's, whose header is in its cells. */
static void start_table(Input *in, OpcodeTable *table, Place at)
{
    for (int i = 0; i < (int)table->ncells; i++)
        if (i != table->columns[LATENCY] && i != table->columns[THROUGHPUT] &&
            (strstr(table->cells[i], "latency") || strstr(table->cells[i], "throughput")))
            warn_at(at, "the column \"%s\" is not read", table->cells[i]);
    table->next = POINTS;
    in->of_opcodes = true;
    in->rows = (Tsv){.at = at,
                     .ncolumns = COUNT(point_names) - (table->columns[CPU] < 0),
                     .names = point_names,
                     .fields = table->fields};
}

static void skip_to_rows(OpcodeTable *table, size_t header)
{
    const char *line = "";
    size_t length;

    for (size_t i = 0; i < header; i++)
        line = lines_next(&table->lines, &length);
    if (strchr(line, '\r'))
        die_at(table->lines.at, "lines end in CR alone; save the file with LF or CRLF");
}

bool input_open(Input *in, char *const paths[], int npaths, bool may_be_empty)
{
    OpcodeTable *table = xcalloc(1, sizeof *table);
    size_t size = 0;

    *in = (Input){.table = table};
    const bool opened = lines_open(&table->lines, npaths ? paths[0] : "-");
    const char *start = opened ? lines_peek(&table->lines, PEEK_SIZE, &size) : "";
    const size_t header = find_header(table, start, size);
    if (header) {
        if (npaths > 1)
            die_at((Place){paths[0], 0}, "a table of opcodes must be the only input");
        skip_to_rows(table, header);
        start_table(in, table, table->lines.at);
        return true;
    }
    if (opened && !size && npaths < 2 && may_be_empty) {
        lines_close(&table->lines);
        return false;
    }
    if (!opened && npaths < 2)
        exit(finish(STATUS_TROUBLE));
    if (!opened) {
        tsv_open(&in->rows, paths + 1, npaths - 1);
    } else {
        tsv_adopt(&in->rows, &table->lines);
        tsv_continue(&in->rows, paths + (npaths > 0), npaths - (npaths > 0));
    }
    return true;
}

static void copy_cells(OpcodeTable *table, char *const cells[], size_t count)
{
    arena_reset(&table->arena);
    table->ncells = 0;
    for (size_t i = 0; i < count; i++)
        add_cell(cells[i], strlen(cells[i]), table);
}

/* A row of opcodes has a figure, so a line without any is a header. */
static bool header_follows(Lines *lines)
{
    size_t size;
    const char *text = lines_peek(lines, PEEK_SIZE, &size);
    bool tabbed = false;

    for (size_t i = 0; i + 1 < size && text[i] != '\n'; i++) {
        if (text[i] == '\t' && !isalpha((unsigned char)text[i + 1]))
            return false;
        tabbed |= text[i] == '\t';
    }
    return tabbed;
}

static bool read_table_row(OpcodeTable *table, bool several)
{
    size_t length;

    if (table->stream.names) {
        const bool more = tsv_row(&table->stream);
        copy_cells(table, table->stream.fields, more ? table->ncolumns : 0);
        table->lines.at = table->stream.at;
        return more;
    }
    for (const char *line; !table->ended && (line = lines_next(&table->lines, &length));) {
        if (strspn(line, " \t,;") == length || *line == '#') {
            table->ended = several && !length && header_follows(&table->lines);
            continue;
        }
        split_line(table, line, length);
        if (table->ncells == table->ncolumns)
            return true;
        fail_at(table->lines.at, "the row has %zu fields, and the header %zu", table->ncells,
                table->ncolumns);
    }
    return false;
}

static char *cell(const OpcodeTable *table, int kind)
{
    return table->columns[kind] < 0 ? "" : table->cells[table->columns[kind]];
}

bool input_row(Input *in)
{
    static char *const modes[] = {
        [LATENCY] = "latency", [THROUGHPUT] = "inverse_throughput", [UOPS] = "uops"};
    OpcodeTable *table = in->table;

    if (!in->of_opcodes)
        return tsv_row(&in->rows);
    for (; table->next == POINTS || !*cell(table, table->next); table->next++) {
        if (table->next < POINTS)
            continue;
        if (!read_table_row(table, in->rows.several))
            return false;
        table->next = LATENCY - 1;
    }
    const int figure = table->next++;
    buf_format(&table->measurement, "%s=%s", figure == UOPS ? "NumMicroOps" : modes[figure],
               cell(table, figure));
    char *const fields[] = {modes[figure],       cell(table, OPCODE),     "",
                            cell(table, figure), table->measurement.data, cell(table, CPU)};
    memcpy((void *)table->fields, (const void *)fields, sizeof fields);
    in->rows.at = table->lines.at;
    return true;
}

bool input_next_table(Input *in)
{
    OpcodeTable *table = in->table;
    const bool from_lines = in->of_opcodes && !table->stream.names;

    if (from_lines && !table->ended)
        return false;
    if (from_lines)
        tsv_adopt(&in->rows, &table->lines);
    else if (in->of_opcodes)
        in->rows = table->stream;
    const bool more = from_lines || tsv_next_table(&in->rows);
    in->rows.several = true;
    in->of_opcodes = false;
    copy_cells(table, in->rows.names, more ? in->rows.ncolumns : 0);
    if (find_columns(table)) {
        table->stream = in->rows;
        start_table(in, table, table->stream.at);
    }
    return more;
}

void input_close(Input *in)
{
    OpcodeTable *table = in->table;

    if (in->of_opcodes)
        table->stream.names ? tsv_close(&table->stream) : lines_close(&table->lines);
    else if (in->rows.names)
        tsv_close(&in->rows);
    arena_free(&table->arena);
    buf_free(&table->measurement);
    free(table);
}
