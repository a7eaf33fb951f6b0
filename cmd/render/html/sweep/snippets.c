/* A snippet is shown by its opcodes, with its assembly on hover or on a click. */
#include "sweep.h"

enum { CHAIN_NAMED = 6, SNIPPET_FOLD = 40 };

/* The length of the first of some instructions; `next` is set to the second. */
static size_t take_instruction(const char *text, const char **next)
{
    const char *end = strstr(text, "; ");

    *next = end ? end + 2 : strchr(text, '\0');
    return (size_t)((end ? end : *next) - text);
}

/* "A → B" for a chain, and "OP (x6)" for copies of one opcode. */
void html_label(const SweepPoint *point)
{
    const char *text = point->field[*point->field[P_INSTRUCTIONS] ? P_INSTRUCTIONS : P_OPCODE];
    const char *config = point->field[P_CONFIG], *chain = point->field[P_CHAIN];

    for (size_t named = 1; *text; named++) {
        const char *opcode = text;
        const size_t length = strcspn(opcode, " ;");
        size_t copies = 0;
        for (; *text && !strncmp(text, opcode, length) && strchr(" ;", text[length]); copies++)
            take_instruction(text, &text);
        html("%.*s", (int)length, opcode);
        if (copies > 1)
            html(" (x%zu)", copies);
        if (*text)
            html(named < CHAIN_NAMED ? " → " : " → …");
        text = named < CHAIN_NAMED ? text : "";
    }
    if (strstr(config, chain) || strcmp(point->field[P_MODE], "latency") != 0)
        chain = "";
    if (*config || *chain)
        html(" <small>%s%s%s</small>", config, *config && *chain ? " " : "", chain);
}

static const char *const verdict_words[VERDICT_COUNT] = {"mismatch", "set aside", "ok",
                                                         "unknown",  "error",     ""};

static void write_snippet(const SweepPoint *point, Verdict usual, bool value)
{
    const char *line = point->field[*point->field[P_ASM] ? P_ASM : P_INSTRUCTIONS];
    char number[SHOWN_SIZE];

    html(point->verdict == usual ? "<li" : "<li data-verdict=\"%s\"",
         verdict_words[point->verdict]);
    html(" title=\"");
    for (const char *next; *line; line = next) {
        const int length = (int)take_instruction(line, &next);
        html(*next ? "%.*s\n" : "%.*s", length, line);
    }
    html("\">");
    html_label(point);
    if (value && *point->field[P_VALUE])
        html(" <i>%s</i>", shown_number(point->field[P_VALUE], 2, number));
}

void html_snippets(const PointSet *set, bool values)
{
    /* A few more than the fold take no more room than the control that would hide them. */
    const bool folded = set->count > SNIPPET_FOLD + SNIPPET_FOLD / 4;
    const Verdict usual = set->lead->verdict;

    html("<ul data-verdict=\"%s\">", verdict_words[usual]);
    for (size_t i = 0; i < set->count; i++) {
        if (folded && i == SNIPPET_FOLD)
            html("</ul><details class=more><summary>%s more</summary><ul data-verdict=\"%s\">",
                 with_commas(set->count - i).text, verdict_words[usual]);
        write_snippet(set->points[i], usual, values);
    }
    html(folded ? "</ul></details>" : "</ul>");
}

void html_distinct(const PointSet *set, PointField field, const char *separator, size_t most)
{
    SCOPED(map_free) Map seen = {0};

    for (size_t i = 0; i < set->count; i++)
        if (map_is_new(&seen, TEXT_KEY(set->points[i]->field[field])) && seen.count <= most)
            html("%s%s", i ? separator : "", set->points[i]->field[field]);
    if (seen.count > most)
        html(" +%zu", seen.count - most);
}

void html_verdict(Verdict verdict)
{
    if (verdict != VERDICT_NONE)
        html("<span class=\"verdict %s\">%s</span>", verdict_words[verdict],
             verdict_words[verdict]);
}

void html_verdict_cell(Verdict verdict)
{
    html("<td class=brief>");
    html_verdict(verdict);
}

Phrase range_of(const PointSet *set)
{
    const Phrase least = fixed(set->values.min), most = fixed(set->values.max);
    Phrase range;

    snprintf(range.text, sizeof range.text,
             strcmp(least.text, most.text) != 0 ? "%.32s–%.32s" : "%.32s", least.text, most.text);
    return range;
}
