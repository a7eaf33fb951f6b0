/* A card for each class: its rows, each with the fix that mends it, and the model's entry. */
#include "sweep.h"

#include <math.h>

enum { NOTES_SHOWN = 4, FIX_BRIEF = 60 };
enum { PLAIN_CARDS = 10 }; /* of each kind, on a page that is packed */

/* The distinct phrases in a field of the points, where several may be joined by "; ". */
static Map phrases_of(const PointSet *set, PointField field)
{
    Map phrases = {0};

    for (size_t i = 0; i < set->count; i++) {
        for (const char *text = set->points[i]->field[field]; *text;) {
            const char *end = field == P_FIX || field == P_CLASS_FIX ? strstr(text, "; ") : NULL;
            const size_t length = end ? (size_t)(end - text) : strlen(text);
            map_add(&phrases, text, length);
            text += length + (end ? 2 : 0);
        }
    }
    return phrases;
}

/* Next to its class, a fix need not name the class again. */
static const char *brief_fix(const char *fix)
{
    const char *colon = strstr(fix, ": ");
    return colon && past_prefix(fix, "class ") ? colon + 2 : fix;
}

/* A row that is right, and that the patch leaves alone, has no part in its group's fix. */
static PointField fix_field(const PointSet *row)
{
    const bool touched = row->lead->verdict != VERDICT_OK || *set_field(row, P_PATCHED);

    return touched && *set_field(row, P_GROUP) ? P_CLASS_FIX : P_FIX;
}

static PointField reason_field(const PointSet *row)
{
    return row->lead->verdict == VERDICT_SET_ASIDE ? P_SET_ASIDE : P_NO_FIX;
}

void html_remedy(const PointSet *row)
{
    SCOPED(map_free) Map fixes = phrases_of(row, fix_field(row));
    const char *reason = row->lead->field[reason_field(row)];

    if (fixes.count)
        html("%s", clipped(&fixes.keys, brief_fix(fixes.entries[0].key), FIX_BRIEF));
    if (fixes.count > 1)
        html(" <small>and %zu more</small>", fixes.count - 1);
    if (!fixes.count && *reason && row->lead->verdict != VERDICT_OK)
        html("<small>none: %s</small>", reason);
}

static void write_notes(const PointSet *row, PointField field, const char *title)
{
    const char *finding = set_field(row, P_FINDING);
    const bool fix = field == fix_field(row);
    SCOPED(map_free) Map notes = phrases_of(row, field);

    if (!notes.count)
        return;
    html("<tr class=under><td colspan=6><div class=%s><b>%s</b>", fix ? "fix" : "why", title);
    if (fix && *finding)
        html(" of finding %s: <code>schedcheck -f %s -v tablegen</code>", finding, finding);
    for (size_t i = 0; i < notes.count; i++) {
        if (i == NOTES_SHOWN)
            html("<details><summary>%zu more</summary>", notes.count - i);
        html("<p>%s", brief_fix(notes.entries[i].key));
    }
    html(notes.count > NOTES_SHOWN ? "</details></div>" : "</div>");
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
                                                [P_VARIANT] = "depends on operands",
                                                [P_UOPS] = "micro-ops",
                                                [P_LATENCIES] = "latencies",
                                                [P_RTHROUGHPUT] = "inverse throughput",
                                                [P_RESOURCES] = "cycles on ports",
                                                [P_PRESSURE] = "per port"};
    char number[SHOWN_SIZE];

    html("<dl>");
    if (named)
        html("<dt>as for<dd>%s", point->field[P_OPCODE]);
    for (PointField field = P_VALID; field <= P_PRESSURE; field++) {
        const char *text = point->field[field];
        if (!*text || (field == P_VALID && !strcmp(text, "1")) ||
            (field == P_VARIANT && !strcmp(text, "0")))
            continue;
        html("<dt>%s<dd>", titles[field]);
        if (field >= P_RESOURCES)
            write_list(text);
        else
            html("%s", field == P_VALID ? "no"
                       : field == P_VARIANT
                           ? "yes"
                           : shown_number(text, field == P_RTHROUGHPUT ? 2 : 0, number));
    }
    html("</dl>");
}

static void write_entries(const PointSet *class)
{
    html("<h5>In the model</h5>");
    for (size_t i = 0; i < class->entries.count; i++)
        write_entry(class->entries.list[i].points[0], class->entries.count > 1);
    if (strcmp(class->points[0]->label, set_field(class, P_CLASS)) != 0)
        html("<details><summary>LLVM's name</summary><span class=class>%s</span></details>",
             set_field(class, P_CLASS));
}

void html_model_cells(const SweepPoint *point, Figures figures)
{
    html("<td class=\"n model\">%s", isnan(point->value) ? "" : fixed(point->expected).text);
    if (figures == FIGURES_PATCHED)
        html("<td class=\"n patched\">%s", fixed(number_of(point->field[P_PATCHED])).text);
}

static void write_row(const Sweep *sweep, const PointSet *row)
{
    html("\n<tbody><tr><td class=brief>%s", set_field(row, P_CLUSTER));
    if (!strcmp(set_field(row, P_STABLE), "0"))
        html("<small>unstable</small>");
    html("<td>");
    html_snippets(row, !sweep->by_port);
    if (!sweep->by_port) {
        html("<td class=\"n range\">%s", range_of(row).text);
        html_model_cells(row->lead, sweep->figures);
    }
    html_verdict_cell(row->lead->verdict);
    if (sweep->by_port) {
        html("<tr class=under><td colspan=3>");
        html_counters(row);
    }
    write_notes(row, fix_field(row), "Proposed fix");
    write_notes(row, reason_field(row),
                reason_field(row) == P_SET_ASIDE ? "Set aside" : "Left out of the patch");
    write_notes(row, P_ARTEFACT, "Artefact of the snippet");
}

static void write_class_card(const Sweep *sweep, const PointSet *class)
{
    html("<article id=\"%s\"><header>", class->id);
    html_verdict(class->standing);
    html("<h4><a class=class href=\"#%s\">%s</a></h4>", class->id, class->points[0]->label);
    html(ASSEMBLY_BOX "</header><div><div class=scroll>"
                      "<table class=view><thead><tr><th class=brief>%s<th>snippets",
         sweep->clustered ? "cluster" : "");
    if (!sweep->by_port)
        html("<th class=\"n range\">measured<th class=n>model");
    if (!sweep->by_port && sweep->figures == FIGURES_PATCHED)
        html("<th class=n>after fix");
    html("<th class=brief>");
    for (size_t i = 0; i < class->rows.count; i++)
        write_row(sweep, &class->rows.list[i]);
    html("</table></div><aside>");
    write_entries(class);
    html("</aside></div></article>\n");
}

static void write_cluster_card(const Sweep *sweep, const PointSet *cluster)
{
    html("<article id=\"%s\"><header><h4><a href=\"#%s\">Cluster %s</a>%s</h4><span>", cluster->id,
         cluster->id, set_field(cluster, P_CLUSTER),
         strcmp(set_field(cluster, P_STABLE), "0") != 0 ? "" : ", unstable");
    html("%s", counted(cluster->count, "snippet").text);
    if (!sweep->by_port)
        html(" at %.2f [%.2f;%.2f]", cluster->values.mean, cluster->values.min,
             cluster->values.max);
    html("</span>" ASSEMBLY_BOX "</header><div class=\"scroll members\">");
    if (sweep->by_port)
        html_counters(cluster);
    html_snippets(cluster, !sweep->by_port);
    html("</div></article>\n");
}

void html_cards(const Sweep *sweep, PointSets sets)
{
    const size_t plain = sweep->packed ? PLAIN_CARDS : SIZE_MAX;
    Pack pack;

    for (size_t i = 0; i < sets.count; i++) {
        if (i == plain)
            html_pack_begin(&pack);
        (sweep->classes.count ? write_class_card : write_cluster_card)(sweep, &sets.list[i]);
    }
    if (sets.count > plain)
        html_pack_end(&pack);
}
