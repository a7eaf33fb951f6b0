/* render-markdown: writes a stream's answer and its main tables, for a pull request. */
#include "cmd/render/report/whole/whole.h"
#include "lib/cli.h"

enum { MOST_ROWS = 30 }; /* of a table; a comment on GitHub holds 65,536 characters */

static const Cli cli = {"render-markdown", "ap", "[-ap] [FILE...]",
                        "Writes a comparison, a simulation or any other table as Markdown.\n"
                        "  -a  show every row\n"
                        "  -p  write every table plain, with all its columns as they are\n"};

/* Escapes would not stop a site from making mentions, links and emoji of @a, #1 and a::b::c. Only
 * code does, between more backquotes than it holds. */
static void put_word(const char *word, size_t length, bool in_table)
{
    size_t end = length, fence = 1;

    while (end > 0 && strchr(",.:;", word[end - 1]))
        end--;
    OWNED char *text = memcpy(xcalloc(end + 1, 1), word, end);
    if (strpbrk(text, "\\`*_[]<>|&~$#@:") || strstr(text, "()") || strstr(text, "www.")) {
        for (const char *c = text; *c; c++)
            fence += *c == '`';
        for (size_t i = 0; i < fence; i++)
            putchar('`');
        fputs(fence > 1 ? " " : "", stdout);
        for (const char *c = text; *c; c++)
            printf("%s%c", *c == '|' && in_table ? "\\" : "", *c);
        fputs(fence > 1 ? " " : "", stdout);
        for (size_t i = 0; i < fence; i++)
            putchar('`');
    } else {
        end = 0;
    }
    fwrite(word + end, 1, length - end, stdout);
}

/* Up to a tab, and on one line. What a sentence has in backquotes is code already. */
static void put_text(const char *text, bool in_table)
{
    for (size_t length; *text && *text != '\t'; text += length) {
        const size_t quoted = *text == '`' && !in_table ? strcspn(text + 1, "`\t\n") : 0;

        if (quoted && text[quoted + 1] == '`' && strchr(" ,.:;\n", text[quoted + 2])) {
            length = quoted + 2;
            fwrite(text, 1, length, stdout);
        } else if (strchr(" \n", *text)) {
            length = 1;
            putchar(' ');
        } else {
            length = strcspn(text, " \t\n");
            put_word(text, length, in_table);
        }
    }
}

static void put_line(const char *before, const char *text)
{
    fputs(before, stdout);
    put_text(text, false);
    fputs("\n\n", stdout);
}

static void put_answer(Answer answer, bool heads)
{
    char *facts = answer.facts.length ? answer.facts.data : NULL;
    char *cautions = answer.cautions.length ? answer.cautions.data : NULL;
    const char *line;

    if (facts && (line = next_word(&facts, "\n")))
        put_line(heads ? "### " : "", line);
    while (cautions && (line = next_word(&cautions, "\n")))
        put_line("> ", line);
    while (facts && (line = next_word(&facts, "\n")))
        put_line("", line);
    answer_free(&answer);
}

static void put_table(Rows rows, size_t shown)
{
    SCOPED(arena_free) Arena scratch = {0};
    const Columns columns = rows_columns(&scratch, rows, true);
    char number[SHOWN_SIZE];

    for (size_t line = 0; columns.count && line < shown + 2; line++) {
        for (const Column *column = columns.list; column < columns.list + columns.count; column++) {
            if (rows.sheet->type->kind == SHEET_COSTS && !strcmp(column->name, "causes"))
                continue; /* a picture */
            fputs("| ", stdout);
            if (line == 1)
                fputs(column->style == STYLE_NUMBER ? "--:" : "---", stdout);
            else
                put_text(line ? column_text(&rows.list[line - 2], column, number) : column->label,
                         true);
            putchar(' ');
        }
        puts("|");
    }
    putchar('\n');
}

static void put_section(Section section, bool all)
{
    const size_t count = section.rows.count + section.left_out;
    const size_t shown = all ? section.rows.count : MIN(section.fold, MOST_ROWS);

    if (section.title && (shown || section.answer.facts.length))
        put_line("#### ", section.title);
    put_answer(section.answer, !section.title);
    if (shown)
        put_table(section.rows, shown);
    if (shown && shown < count)
        printf("The first %zu of %zu rows are shown.\n\n", shown, count);
}

static void put_sections(Sections sections, bool all)
{
    for (size_t i = 0; i < sections.count; i++)
        put_section(sections.list[i], all);
}

static bool are_alike(const Sheet *a, const Sheet *b)
{
    bool alike = a->type == b->type && a->ncolumns == b->ncolumns;

    for (size_t i = 0; alike && i < a->ncolumns; i++)
        alike = !strcmp(a->names[i], b->names[i]);
    return alike;
}

/* Each benchmark brings its own tables, and a reader wants one of each kind, with what fails first.
 * The tables that were joined are left without rows. */
static Rows join_tables(Rows *first, const Rows *end)
{
    static const char *const ranks[] = {"slower incomparable error", "vanished", "faster", ""};
    Rows ranked[COUNT(ranks)];

    for (size_t rank = 0; rank < COUNT(ranks); rank++)
        ranked[rank] = (Rows){.sheet = first->sheet};
    for (Rows *table = first; table < end; table++) {
        if (!are_alike(first->sheet, table->sheet))
            continue;
        for (const Row *row = table->list; row != rows_end(*table); row++) {
            size_t rank = 0;
            while (*ranks[rank] && !has_word(ranks[rank], row_text(row, "verdict")))
                rank++;
            share_row(&ranked[rank], row);
        }
        *table = (Rows){.sheet = table->sheet};
    }
    for (size_t rank = 1; rank < COUNT(ranks); rank++)
        for (const Row *row = ranked[rank].list; row != rows_end(ranked[rank]); row++)
            share_row(ranked, row);
    return *ranked;
}

/* Of several CPUs, only the first gets a report of its own. */
static void put_wholes(Wholes wholes, bool all)
{
    if (wholes.count > 1)
        put_section(section_of_cpus(wholes), all);
    for (size_t i = 0; i < wholes.count && (all || !i); i++) {
        put_section(section_of_whole(&wholes.list[i]), all);
        put_sections(sections_of_whole(&wholes.list[i], (Room){all ? SIZE_MAX : MOST_ROWS, 1}),
                     all);
    }
}

static void put_report(Stream *stream)
{
    Rows *const end = stream->tables + stream->count;
    const Runs runs = runs_gather(stream);

    put_wholes(wholes_gather(stream), stream->all);
    if (runs.ranked)
        put_section(section_of_loops(&stream->arena, &runs), stream->all);
    else if (runs.nruns > 1)
        put_section(section_of_loop(&stream->arena, runs.loops), stream->all);
    else if (runs.nruns)
        put_answer(answer_run(runs.loops->paths->runs), true);
    for (Rows *table = stream->tables; table < end; table++) {
        const SheetKind kind = table->sheet->type->kind;

        if (table->count && kind > SHEET_SUMMARY)
            put_section(section_of(*table, table->count), stream->all);
        else if (table->count && kind < SHEET_WHOLE)
            put_sections(
                sections_of_table(kind == SHEET_RESULTS ? join_tables(table, end) : *table),
                stream->all);
    }
}

int main(int argc, char *argv[])
{
    Stream stream = {.no_source = true};

    for (int option; (option = cli_next(&cli, argc, argv)) != -1;)
        stream_option(&stream, option, optarg);
    stream_open(&stream, argv + optind, argc - optind);
    stream_read(&stream);
    put_report(&stream);
    put_answer(answer_stream(&stream.in), false);
    stream_close(&stream);
    return finish(STATUS_DONE);
}
