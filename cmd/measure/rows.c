#include "rows.h"

#include <signal.h>

char **hold_row(const Rows *rows, Arena *arena)
{
    char **row = arena_alloc(arena, rows->in.ncolumns, sizeof *row);

    for (size_t i = 0; i < rows->in.ncolumns; i++)
        row[i] = arena_strdup(arena, rows->in.fields[i]);
    return row;
}

const char *field(const Rows *rows, char *const row[], const char *column)
{
    const int at = tsv_find(&rows->in, column);

    return at < 0 ? "" : row[at];
}

bool refuse_foreign(Rows *rows, const char *machine)
{
    rows->nforeign++;
    return REFUSE(&rows->why, "it is code for %s, and this machine is %s", machine, host.arch);
}

void write_held(Rows *rows, char **const held[], size_t count, const char *const own[])
{
    sigset_t interrupts;

    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGTERM);
    sigprocmask(SIG_BLOCK, &interrupts, NULL);
    for (size_t i = 0; i < count; i++)
        tsv_filter_row(&rows->filter, held[i], own);
    fflush(stdout);
    sigprocmask(SIG_UNBLOCK, &interrupts, NULL);
}

void report_failures(const Rows *rows, const char *unit, const char *error_column)
{
    if (rows->nforeign > 0)
        fail_at(NOWHERE, "%lu of %lu %s are code for another architecture than this machine's %s",
                rows->nforeign, rows->count, unit, host.arch);
    else if (rows->nfailed > 0)
        warn_at(NOWHERE, "%lu of %lu %s were not timed; %s says why", rows->nfailed, rows->count,
                unit, error_column);
}
