/* A snippet is shown by its opcodes, with its assembly on hover. */
#include "sweep.h"

#include <string.h>

enum { OPCODES_NAMED = 2, SNIPPET_FOLD = 40 };

/* "A → B" for a chain, and "OP (x6)" for copies of one opcode. */
static void write_label(const SweepPoint *point)
{
    const char *text = point->field[*point->field[P_INSTRUCTIONS] ? P_INSTRUCTIONS : P_OPCODE];

    while (*text) {
        const char *opcode = text;
        const size_t length = strcspn(opcode, " ;");
        size_t copies = 0;
        for (; *text && !strncmp(text, opcode, length) && strchr(" ;", text[length]); copies++)
            take_instruction(text, &text);
        html("%.*s", (int)length, opcode);
        if (copies > 1)
            html(" (x%zu)", copies);
        if (*text)
            html(" → ");
    }
    if (*point->field[P_CONFIG])
        html(" %s", point->field[P_CONFIG]);
}

void html_snippets(const Sweep *sweep, const PointSet *set, bool values)
{
    /* A few more than the fold take no more room than the control that would hide them. */
    const bool folded = set->count > SNIPPET_FOLD + SNIPPET_FOLD / 4;
    char number[SHOWN_SIZE];

    html("<ul>");
    for (size_t i = 0; i < set->count; i++) {
        const SweepPoint *point = set->points[i];
        const char *value = shown_number(point->field[P_VALUE], 2, number);
        if (folded && i == SNIPPET_FOLD) {
            html("</ul><details class=more><summary>");
            html_count(set->count - i, "more", "");
            html("</summary><ul>");
        }
        html("<li");
        tooltips_add(sweep->tooltips, point);
        html(">");
        write_label(point);
        /* A point is marked where it mismatches though its set does not. */
        if (values && point->state == POINT_MISMATCH && !set->mismatch)
            html(" <b>%s</b>", value);
        else if (values && *value)
            html(" <i>%s</i>", value);
    }
    html("</ul>");
    if (folded)
        html("</details>");
}

void html_opcodes(const PointSet *set)
{
    Map seen = {0};

    for (size_t i = 0; i < set->count; i++)
        map_intern(&seen, set->points[i]->field[P_OPCODE]);
    for (size_t i = 0; i < seen.count && i < OPCODES_NAMED; i++)
        html("%s%s", i ? " " : "", seen.entries[i].key);
    if (seen.count > OPCODES_NAMED)
        html(" +%zu", seen.count - OPCODES_NAMED);
    map_free(&seen);
}

void html_verdict(PointState state)
{
    static const char *const words[] = {[POINT_OK] = "ok",
                                        [POINT_MISMATCH] = "mismatch",
                                        [POINT_UNKNOWN] = "unknown",
                                        [POINT_FAILED] = "error"};

    if (words[state])
        html("<span class=\"verdict %s\">%s</span>", words[state], words[state]);
}
