/* What a sampled profile says of the run as a whole. */
#include "section.h"

#include <math.h>

enum { MOST_TIME = 80 }; /* percent of the user time that should have a figure */
enum { FUNCTION_ROWS = 10, LINE_ROWS = 10 };

/* A value in a list of key=value; NaN if it has none. */
static double list_value(const char *list, const char *key)
{
    const size_t length = strlen(key);

    for (char word[SHOWN_SIZE]; take_word(&list, word);)
        if (!strncmp(word, key, length) && word[length] == '=')
            return number_of(word + length + 1);
    return NAN;
}

static double share_with_figures(const Runs *runs)
{
    double share = 0;

    for (const Loop *loop = runs->loops; loop < runs->loops + runs->nloops; loop++)
        for (const Region *path = loop->paths; path < loop->paths + loop->npaths; path++)
            share += isnan(path->runs->cycles) ? 0 : fmax(path->runs->share, 0);
    return share;
}

void say_ending(Buf *out, const char *list)
{
    if (has_word(list, "running"))
        buf_puts(out, "Only the first part of the run is covered.\n");
    if (list_value(list, "exit") > 0)
        buf_printf(out, "The program failed, with status %.0f.\n", list_value(list, "exit"));
    if (list_value(list, "signal") > 0)
        buf_printf(out, "The program was ended by signal %.0f.\n", list_value(list, "signal"));
}

void say_profile(Answer *answer, const Runs *runs)
{
    static const char *const states[][2] = {
        {"user", " in its own code"}, {"kernel", " in the kernel"}, {"asleep", " asleep"}};
    const char *list = row_text(runs->loops->whole.runs->summary, "run");
    const double user = list_value(list, "user");
    const double covered = fmin(100, 100 * share_with_figures(runs) / (user > 0 ? user : 100));
    Buf *out = &answer->facts;
    size_t said = 0;

    for (size_t i = 0; i < COUNT(states); i++) {
        if (isnan(list_value(list, states[i][0])))
            continue;
        buf_printf(out, said++ ? ", %s%s" : "The program spent %s of its time%s",
                   percent(list_value(list, states[i][0])).text, states[i][1]);
    }
    buf_puts(out, said ? ".\n" : "");
    out = has_word(list, "flat") || covered < MOST_TIME ? &answer->cautions : out;
    buf_printf(out, "%s regions with a figure hold %s%s of the user time.\n",
               has_word(list, "flat") ? "The profile is flat: the" : "The",
               covered < MOST_TIME ? "only " : "", percent(covered).text);
    if (list_value(list, "unseen") >= 1)
        buf_printf(&answer->cautions, "For %s of the run, trace could not see which code ran.\n",
                   percent(list_value(list, "unseen")).text);
    say_ending(&answer->cautions, has_word(list, "partial") ? "running" : list);
}

/* One row of the summary holds the totals. */
static Rows packed_totals(const Stream *stream, const Runs *runs, const char *view)
{
    const Row *first = runs->nloops ? runs->loops->whole.runs->summary : NULL;

    for (const Rows *table = stream->tables; first && table < stream->tables + stream->count;
         table++)
        for (size_t i = 0; table->sheet == first->sheet && i < table->count; i++)
            if (*row_text(&table->list[i], view))
                return row_unpack(&table->list[i], view);
    return (Rows){0};
}

Section section_of_samples(Stream *stream, const Runs *runs, bool by_line)
{
    const Rows totals = packed_totals(stream, runs, by_line ? "lines" : "functions");
    Rows table = rows_of_type(&stream->arena, by_line ? "sampled-lines" : "sampled-functions");

    for (const Row *total = totals.list; total != rows_end(totals); total++) {
        if (by_line && !*row_text(total, "source"))
            continue;
        const Row *row = add_row(&table);
        row_set(row, "function", short_name(&stream->arena, row_text(total, "function")));
        row_set(row, "time", row_text(total, "share"));
        set_source(stream, row, row_text(total, "source"));
    }
    return section_of(table, by_line ? LINE_ROWS : FUNCTION_ROWS);
}
