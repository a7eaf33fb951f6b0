/* The assembly that snippets show on hover. It would be most of a large page, so it is put in last,
 * when the room that is left for it is known. */
#include "sweep.h"

#include <stdlib.h>
#include <string.h>

/* Past LINES_COUNTED, a snippet's lines stay or go together. */
enum { LINES_COUNTED = 64 };

#define OPEN " title=\""
#define CUT "\n… %zu more"

typedef struct Tooltip {
    size_t offset; /* in the page */
    const char *text;
    Priority priority;
} Tooltip;

size_t take_instruction(const char *text, const char **next)
{
    const char *end = strchr(text, ';');

    while (end && end[1] != ' ')
        end = strchr(end + 1, ';');
    *next = end ? end + 2 : strchr(text, '\0');
    return (size_t)((end ? end : *next) - text);
}

void tooltips_add(Tooltips *tooltips, const SweepPoint *point)
{
    const char *text = point->field[*point->field[P_ASM] ? P_ASM : P_INSTRUCTIONS];

    RESERVE(tooltips->list, tooltips->capacity, tooltips->count + 1);
    tooltips->list[tooltips->count] = (Tooltip){html_size(), text, point->priority};
    tooltips->count += *text != '\0';
}

/* Adds the bytes of each line to `costs`. The first pays for the note of a cut too, and for the
 * most that escapes can add. */
static void add_costs(const char *text, size_t costs[LINES_COUNTED])
{
    size_t line = 0;

    costs[0] += sizeof OPEN + (strchr(text, ';') ? sizeof CUT : 0);
    for (const char *at = text; (at = strpbrk(at, "&<>\"")); at++)
        costs[0] += strlen("quot;");
    for (; *text; line += line + 1 < LINES_COUNTED)
        costs[line] += take_instruction(text, &text) + 1;
}

/* How many lines each priority may show. Whatever the room, a snippet that ran keeps its first. */
static void share_room(const Tooltips *tooltips, size_t room, size_t lines[PRIORITY_COUNT])
{
    size_t costs[PRIORITY_COUNT][LINES_COUNTED] = {{0}};

    for (size_t i = 0; i < tooltips->count; i++)
        add_costs(tooltips->list[i].text, costs[tooltips->list[i].priority]);
    for (Priority priority = 0; priority < PRIORITY_COUNT; priority++) {
        lines[priority] = priority != PRIORITY_FAILED;
        if (lines[priority])
            room -= costs[priority][0] < room ? costs[priority][0] : room;
    }
    for (Priority priority = 0; priority < PRIORITY_COUNT; priority++) {
        while (lines[priority] < LINES_COUNTED && costs[priority][lines[priority]] <= room)
            room -= costs[priority][lines[priority]++];
        if (lines[priority] == LINES_COUNTED)
            lines[priority] = SIZE_MAX;
    }
}

static void write_title(const char *text, size_t limit)
{
    size_t lines = 0;

    html(OPEN);
    for (const char *next; *text; text = next, lines++) {
        const int length = (int)take_instruction(text, &next);
        if (lines < limit)
            html(lines ? "\n%.*s" : "%.*s", length, text);
    }
    if (lines > limit)
        html(CUT, lines - limit);
    html("\"");
}

void tooltips_flush(Tooltips *tooltips, size_t limit)
{
    Buf page = html_take();
    size_t lines[PRIORITY_COUNT], sent = 0;

    share_room(tooltips, limit > page.length ? limit - page.length : 0, lines);
    for (size_t i = 0; i < tooltips->count; i++) {
        const Tooltip *tooltip = &tooltips->list[i];
        if (!lines[tooltip->priority])
            continue;
        fwrite(page.data + sent, 1, tooltip->offset - sent, stdout);
        sent = tooltip->offset;
        write_title(tooltip->text, lines[tooltip->priority]);
        Buf title = html_take();
        fwrite(title.data, 1, title.length, stdout);
        buf_free(&title);
    }
    fwrite(page.data + sent, 1, page.length - sent, stdout);
    buf_free(&page);
    free(tooltips->list);
}
