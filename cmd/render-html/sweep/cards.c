/* A card for each class: its clusters, and beside them the proposed fix and the model's entry. */
#include "sweep.h"

#include <string.h>

enum { NOTES_SHOWN = 4, FIX_BRIEF = 40 };

/* The distinct phrases in a field of the points, where several may be joined by "; ". */
static Map phrases_of(const PointSet *set, PointField field)
{
    Map phrases = {0};

    for (size_t i = 0; i < set->count; i++) {
        for (const char *text = set->points[i]->field[field]; *text;) {
            const char *end = field == P_FIX ? strstr(text, "; ") : NULL;
            const size_t length = end ? (size_t)(end - text) : strlen(text);
            map_add(&phrases, text, length);
            text += length + (end ? 2 : 0);
        }
    }
    return phrases;
}

/* Next to its class, a fix need not name the class again. */
static const char *brief_fix(const PointSet *class, const char *fix)
{
    const char *name = set_field(class, P_CLASS);
    const size_t kind = strlen("class "), length = strlen(name);

    if (!strncmp(fix, "class ", kind) && !strncmp(fix + kind, name, length) &&
        !strncmp(fix + kind + length, ": ", 2))
        return fix + kind + length + 2;
    return fix;
}

void html_first_fix(const PointSet *class)
{
    Map fixes = phrases_of(class, P_FIX);

    if (fixes.count > 1)
        html("%zu changes: ", fixes.count);
    if (fixes.count)
        html_clipped(brief_fix(class, fixes.entries[0].key), FIX_BRIEF);
    map_free(&fixes);
}

static void write_notes(const PointSet *class, PointField field, const char *title)
{
    Map notes = phrases_of(class, field);

    if (notes.count)
        html("<div class=%s><b>%s</b>", field == P_FIX ? "fix" : "why", title);
    for (size_t i = 0; i < notes.count; i++) {
        if (i == NOTES_SHOWN)
            html("<details><summary>%zu more</summary>", notes.count - i);
        html("<p>%s", brief_fix(class, notes.entries[i].key));
    }
    if (notes.count > NOTES_SHOWN)
        html("</details>");
    if (notes.count)
        html("</div>");
    map_free(&notes);
}

static const char *yes_or_no(const char *flag)
{
    return !strcmp(flag, "1") ? "yes" : !strcmp(flag, "0") ? "no" : flag;
}

/* A list of key=value, with each value to two places at most. */
static void write_list(const char *list)
{
    while (*list) {
        const size_t length = strcspn(list, " "), point = strcspn(list, ". ");
        char word[SHOWN_SIZE], number[SHOWN_SIZE];
        const size_t key = strcspn(list, "= ") + 1;
        if (key < length && length - key < sizeof word && length > point + 3) {
            snprintf(word, sizeof word, "%.*s", (int)(length - key), list + key);
            html("%.*s%s ", (int)key, list, shown_number(word, 2, number));
        } else {
            html("%.*s ", (int)length, list);
        }
        list += length + (list[length] == ' ');
    }
}

static void write_entry(const SweepPoint *point, bool named)
{
    static const char *const titles[P_COUNT] = {[P_VALID] = "valid",
                                                [P_VARIANT] = "variant",
                                                [P_UOPS] = "micro-ops",
                                                [P_LATENCIES] = "latencies",
                                                [P_RTHROUGHPUT] = "rthroughput",
                                                [P_RESOURCES] = "resources",
                                                [P_PRESSURE] = "ideal pressure"};
    char number[SHOWN_SIZE];

    html("<dl>");
    if (named)
        html("<dt>as for<dd>%s", point->field[P_OPCODE]);
    for (PointField field = P_VALID; field <= P_PRESSURE; field++) {
        const char *text = point->field[field];
        if (!*text)
            continue;
        html("<dt>%s<dd>", titles[field]);
        if (field >= P_RESOURCES)
            write_list(text);
        else
            html("%s", field <= P_VARIANT
                           ? yes_or_no(text)
                           : shown_number(text, field == P_RTHROUGHPUT ? 2 : 0, number));
    }
    html("</dl>");
}

/* A class has one entry, unless a patch gives some of its opcodes their own. */
static void write_entries(const PointSet *class)
{
    Map entries = {0};
    Buf key = {0};

    for (size_t i = 0; i < class->count; i++, buf_clear(&key)) {
        for (PointField field = P_VALID; field <= P_PRESSURE; field++) {
            buf_puts(&key, class->points[i]->field[field]);
            buf_putc(&key, '\t');
        }
        MapEntry *entry = map_add(&entries, key.data, key.length);
        if (!entry->value)
            entry->value = class->points[i];
    }
    html("<h5>In the model</h5>");
    for (size_t i = 0; i < entries.count; i++)
        write_entry(entries.entries[i].value, entries.count > 1);
    map_free(&entries);
    buf_free(&key);
}

static void write_figures(const PointSet *group)
{
    html_real_cell(group->mean, false);
    if (group->count > 1)
        html("<small>[%.2f;%.2f]</small>", group->min, group->max);
    html_real_cell(group->expected, false);
    html_real_cell(group->mean - group->expected, true);
}

static void write_group(const Sweep *sweep, const PointSet *group)
{
    html("\n<tr><td>%s", set_field(group, P_CLUSTER));
    if (!strcmp(set_field(group, P_STABLE), "0"))
        html("<small>unstable</small>");
    html("<td>");
    html_snippets(sweep, group, group->count > 1 && !sweep->by_port);
    if (!sweep->by_port)
        write_figures(group);
    html("<td>");
    html_verdict(group->mismatch ? POINT_MISMATCH : POINT_OK);
    if (sweep->by_port) {
        html("<tr class=under><td colspan=3>");
        html_counters(group);
    }
}

void html_class_card(const Sweep *sweep, const PointSet *class)
{
    html("<article id=\"%s\"><header>", class->id);
    html_verdict(class->mismatch ? POINT_MISMATCH : POINT_OK);
    html("<h4><a class=class href=\"#%s\">%s</a></h4>", class->id, set_field(class, P_CLASS));
    html(ASSEMBLY_BOX "</header>");
    html("<div><div class=scroll><table><tr><th>%s<th>snippets", sweep->clustered ? "cluster" : "");
    if (!sweep->by_port)
        html("<th class=n>measured<th class=n>model<th class=n>gap");
    html("<th>");
    for (size_t i = 0; i < class->groups.count; i++)
        write_group(sweep, &class->groups.list[i]);
    html("</table>");
    write_notes(class, P_FIX, "Proposed fix");
    write_notes(class, P_NO_FIX, "Left out of the patch");
    write_notes(class, P_ARTEFACT, "Artefact of the snippet");
    html("</div><aside>");
    write_entries(class);
    html("</aside></div></article>\n");
}

void html_cluster_card(const Sweep *sweep, const PointSet *cluster)
{
    html("<article id=\"%s\"><header><h4><a href=\"#%s\">Cluster %s</a>%s</h4><span>", cluster->id,
         cluster->id, set_field(cluster, P_CLUSTER),
         strcmp(set_field(cluster, P_STABLE), "0") != 0 ? "" : ", unstable");
    html_count(cluster->count, "snippet", "s");
    if (!sweep->by_port)
        html(" at %.2f [%.2f;%.2f]", cluster->mean, cluster->min, cluster->max);
    html("</span>");
    html(ASSEMBLY_BOX "</header>");
    html("<div class=\"scroll members\">");
    if (sweep->by_port)
        html_counters(cluster);
    html_snippets(sweep, cluster, !sweep->by_port);
    html("</div></article>\n");
}
