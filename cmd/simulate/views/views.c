#include "views.h"

#include "lib/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const View functions_view = {"functions", "function share", OF_ALL_REGIONS, NULL};
static const View lines_view = {"lines", "function source share", OF_ALL_REGIONS, NULL};

static const View *const all_views[] = {
    &summary_view,   &bounds_view,          &critical_view, &info_view,    &resources_view,
    &pressure_view,  &static_pressure_view, &timeline_view, &waits_view,   &stalls_view,
    &dispatch_view,  &scheduler_view,       &queues_view,   &retire_view,  &rob_view,
    &registers_view, &bottleneck_view,      &sequence_view, &listing_view, &advice_view,
    &what_if_view,   &functions_view,       &lines_view,
};

const View *view_named(const char *name, Nearest *nearest)
{
    for (size_t i = 0; i < COUNT(all_views); i++) {
        if (!strcasecmp(name, all_views[i]->name))
            return all_views[i];
        nearest_offer(nearest, all_views[i]->name, strlen(all_views[i]->name));
    }
    return NULL;
}

void report_row(const Report *report, TsvOut *out)
{
    if (report->embedded)
        return;
    tsv_put(out, report->region);
    tsv_put(out, report->cpu);
}

void report_instruction(const Report *report, size_t instruction, TsvOut *out)
{
    const bool none = instruction == NO_INSTRUCTION;

    put_count(out, none ? -1 : report->plan->instructions[instruction].index);
    tsv_put(out, none ? "" : report->plan->instructions[instruction].text);
}

size_t ops_in_instruction(const Plan *plan, size_t first)
{
    size_t end = first + 1;

    while (end < plan->nops && plan->ops[end].instruction == plan->ops[first].instruction)
        end++;
    return end - first;
}

void put_empty(TsvOut *out, int count)
{
    while (count-- > 0)
        tsv_put(out, "");
}

void put_count(TsvOut *out, int64_t count)
{
    if (count < 0)
        tsv_put(out, "");
    else
        tsv_put_int(out, count);
}

void put_assumptions(TsvOut *out, const char *given, unsigned set)
{
    SCOPED(buf_free) Buf words = {0};

    assumes_words(&words, given, set);
    tsv_put(out, buf_text(&words));
}

void report_share(const Report *report, int64_t cycles, TsvOut *out)
{
    tsv_put_int(out, cycles);
    tsv_put_real(out, (double)cycles / (double)report->outcome.cycles * 100, VIEW_DECIMALS);
    tsv_end(out);
}

void write_columns(const char *columns, FILE *file)
{
    for (const char *c = columns; *c; c++)
        putc_unlocked(*c == ' ' ? '\t' : *c, file);
    putc_unlocked('\n', file);
}

FILE *open_text(Buf *text)
{
    FILE *file = open_memstream(&text->data, &text->length);

    if (!file)
        die("out of memory");
    return file;
}

void close_text(FILE *file)
{
    if (fclose(file) != 0)
        die("out of memory");
}

void report_embed(const Report *report, const View *view, TsvOut *out)
{
    Report inner = *report;
    SCOPED(buf_free) Buf table = {0};
    TsvOut writer = {.file = open_text(&table)};

    inner.embedded = true;
    write_columns(view->columns, writer.file);
    view->write(&inner, &writer);
    close_text(writer.file);
    tsv_put(out, table.length > strlen(view->columns) + 1 ? table.data : "");
}

static TsvOut start_table(const View *view, FILE *file)
{
    if (!(view->needs & OF_ALL_REGIONS)) {
        fputs("region\tcpu\t", file);
        write_columns(view->columns, file);
    }
    return tsv_writer(file);
}

void tables_open(Tables *tables, const View *const *views, size_t count)
{
    *tables = (Tables){.views = count ? views : all_views, .count = count ? count : 1};
    tables->outs = xcalloc(tables->count, sizeof *tables->outs);
    for (size_t i = 0; i < tables->count; i++) {
        tables->outs[i] = start_table(tables->views[i], i ? open_nameless() : stdout);
        tables->needs |= tables->views[i]->needs;
    }
}

void tables_expect(Tables *tables, bool paths)
{
    if (paths && *tables->views == &summary_view && tables->outs->file == stdout)
        *tables->outs = start_table(&summary_view, open_nameless());
}

void write_views(const Tables *tables, const Report *report, TsvOut *outs)
{
    for (size_t i = 0; i < tables->count; i++)
        if (tables->views[i]->write && (!*report->error || tables->views[i]->needs & SHOWS_ERRORS))
            tables->views[i]->write(report, &outs[i]);
}

void rows_open(Rows *rows, const Tables *tables)
{
    *rows = (Rows){.outs = xcalloc(tables->count, sizeof *rows->outs),
                   .texts = xcalloc(tables->count, sizeof *rows->texts)};
    for (size_t i = 0; i < tables->count; i++)
        rows->outs[i] = tsv_writer(open_text(&rows->texts[i]));
}

void rows_expect(Rows *rows, bool paths)
{
    if (paths && !rows->has_paths)
        rows->before_paths = (size_t)ftell(rows->outs->file);
    rows->has_paths |= paths;
}

static void put_text(const Buf *text, size_t first, size_t end, FILE *file)
{
    if (fwrite(text->data + first, 1, end - first, file) != end - first)
        die("cannot write the output: %s", strerror(errno));
}

void tables_append(Tables *tables, Rows *rows)
{
    for (size_t i = 0; i < tables->count; i++) {
        Buf *text = &rows->texts[i];
        const size_t cut = i ? 0 : rows->before_paths;

        close_text(rows->outs[i].file);
        put_text(text, 0, cut, tables->outs[i].file);
        tables_expect(tables, rows->has_paths);
        put_text(text, cut, text->length, tables->outs[i].file);
        buf_free(text);
    }
    free(rows->outs);
    free(rows->texts);
}

static void copy_to_stdout(FILE *file)
{
    char block[BUFSIZ];

    for (size_t length; (length = fread(block, 1, sizeof block, file)) > 0;)
        fwrite(block, 1, length, stdout);
    if (ferror(file))
        die("cannot read a temporary file: %s", strerror(errno));
}

void tables_close(Tables *tables)
{
    for (size_t i = 0; i < tables->count; i++) {
        FILE *file = tables->outs[i].file;

        if (tables->views[i]->needs & OF_ALL_REGIONS)
            samples_write(&tables->samples, tables->views[i] == &lines_view ? BY_LINE : BY_FUNCTION,
                          0, file);
        if (file == stdout)
            continue;
        if (fseek(file, 0, SEEK_SET) != 0)
            die("cannot write a temporary file: %s", strerror(errno));
        fputs(i ? "\n" : "", stdout);
        if (tables->views[i] == &summary_view) {
            if (i)
                start_table(&summary_view, stdout);
            write_with_means(file, &tables->samples);
        } else {
            copy_to_stdout(file);
        }
        fclose(file);
    }
    free(tables->outs);
    for (Grouping grouping = 0; grouping < GROUPINGS; grouping++)
        map_free(&tables->samples.shares[grouping]);
}
