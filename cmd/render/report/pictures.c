#include "runs.h"

#include <math.h>

enum { UNIT_LIMIT = 256, TIMELINE_LIMIT = 100 * 1000, TIMELINE_AREA_LIMIT = 200 * 1000 * 1000 };

/* NULL if the row has no unit, or it is idle. */
static const char *busy_unit(const Row *row, Buf *name)
{
    if (!*row_text(row, "cycles") || row_number(row, "cycles") == 0)
        return NULL;
    buf_clear(name);
    buf_puts(name, row_text(row, "resource"));
    if (row_number(row, "units") > 1 || row_number(row, "unit") > 0)
        buf_printf(name, ".%s", row_text(row, "unit"));
    return name->length ? name->data : NULL;
}

/* Numbers the busy units and the instructions. The whole iteration's rows go first, as they list
 * the units in the model's order. */
static void name_axes(Rows rows, Map *units, Map *indexes)
{
    SCOPED(buf_free) Buf name = {0};

    for (int whole = 1; whole >= 0; whole--) {
        for (const Row *row = rows.list; row != rows_end(rows); row++) {
            if (whole != !*row_text(row, "index"))
                continue;
            map_intern(indexes, row_text(row, "index"));
            if (busy_unit(row, &name))
                map_intern(units, name.data);
        }
    }
}

static bool resource_binds(const Run *run, const char *resource)
{
    const Rows bounds = run_view(run, SHEET_BOUNDS);

    for (const Row *row = bounds.list; row != rows_end(bounds); row++)
        if (row_number(row, "binding") == 1 && has_word(row_text(row, "units"), resource))
            return true;
    return !strcmp(run->bound, resource);
}

/* False if two rows are for one cell. */
static bool fill_grid(Pressure *grid, Rows view, const Run *run, Map *units, Map *indexes)
{
    const char **names = grid->rows.sheet->names;
    SCOPED(buf_free) Buf name = {0};

    for (const Row *row = view.list; row != rows_end(view); row++) {
        const char *index = row_text(row, "index"), *port = row_text(row, "resource");
        const char **cells = grid->rows.list[map_intern(indexes, index)].cells;
        cells[0] = index;
        cells[1] = *index ? row_text(row, "text") : "per iteration";
        if (!busy_unit(row, &name))
            continue;
        const size_t column = GRID_KEYS + map_intern(units, name.data);
        if (strcmp(cells[column], "-") != 0)
            return false;
        cells[column] = row_text(row, "cycles");
        if (names[column])
            continue;
        names[column] = arena_strdup(&grid->arena, name.data);
        grid->binds[column] = resource_binds(run, port);
        if (*row_text(row, "description") && !(row_number(row, "unit") > 0))
            buf_printf(&grid->legend, "%s\t%s\n", port, row_text(row, "description"));
    }
    return true;
}

bool pressure_grid(Pressure *grid, Rows view, const Run *run)
{
    SCOPED(map_free) Map units = {0}, indexes = {0};

    if (view.sheet->type->kind != SHEET_PRESSURE)
        return false;
    name_axes(view, &units, &indexes);
    if (units.count > UNIT_LIMIT)
        return false;
    grid->rows = rows_of_type(&grid->arena, "grid");
    add_columns(grid->rows, "index text");
    for (size_t i = 0; i < units.count; i++)
        add_column(grid->rows, NULL); /* its first cell names it */
    while (grid->rows.count < indexes.count) {
        const char **cells = add_row(&grid->rows)->cells;
        for (size_t i = 0; i < units.count; i++)
            cells[GRID_KEYS + i] = "-";
    }
    grid->binds = arena_alloc(&grid->arena, GRID_KEYS + units.count, sizeof *grid->binds);
    return fill_grid(grid, view, run, &units, &indexes);
}

void pressure_free(Pressure *grid)
{
    buf_free(&grid->legend);
    arena_free(&grid->arena);
}

const char *const stage_columns[STAGE_COUNT] = {"dispatched", "ready", "issued", "executed",
                                                "retired"};

long timeline_end(Rows rows)
{
    double end = 0;

    for (size_t row = 0; rows.sheet->type->kind == SHEET_TIMELINE && row < rows.count; row++) {
        for (size_t i = 0; i < STAGE_COUNT; i++) {
            const char *text = row_text(&rows.list[row], stage_columns[i]);
            const double cycle = number_of(text);
            if (*text && !(cycle >= 0 && cycle < TIMELINE_LIMIT))
                return 0;
            end = fmax(end, cycle + 1);
        }
    }
    return end * (double)rows.count <= TIMELINE_AREA_LIMIT ? (long)end : 0;
}

Stages timeline_stages(const Row *row, long end)
{
    long at[STAGE_COUNT];

    for (size_t i = 0; i < STAGE_COUNT; i++)
        at[i] = (long)fmin(row_number(row, stage_columns[i]), (double)end);
    return (Stages){at[0], MIN(at[1], at[2]), at[2], at[3], at[4]};
}

const char *timeline_wait(const Row *row, Buf *scratch)
{
    const char *producer = row_text(row, "producer"), *port = row_text(row, "port");

    buf_clear(scratch);
    if (*producer)
        buf_printf(scratch, "[%s,%s]", row_text(row, "producer_iteration"), producer);
    buf_printf(scratch, "%s%s", *producer && *port ? ", " : "", port);
    return buf_text(scratch);
}

WaitLevel wait_level(const Row *row, const Column *column)
{
    if (row->sheet->type->kind != SHEET_WAITS ||
        !has_word("queue_wait ready_wait retire_wait", column->name))
        return WAIT_SHORT;
    const char *buffer = strcmp(column->name, "retire_wait") != 0 ? "buffer_size" : "rob_size";
    const double wait = number_of(row->cells[column->at]);
    const double size = row_number(row, buffer);

    if (!(wait > 0) || find_column(row->sheet, buffer) < 0 || !*row_text(row, "index"))
        return WAIT_SHORT;
    if (!(size > 0))
        return WAIT_UNBUFFERED;
    return wait >= size ? WAIT_FULL : 2 * wait >= size ? WAIT_HALF : WAIT_SHORT;
}
