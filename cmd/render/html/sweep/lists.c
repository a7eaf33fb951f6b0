/* The tables of a sweep. */
#include "sweep.h"

#define SCORE_TERM                                                                                 \
    "score\tthe model's relative error times the use of these opcodes in real code, which gives "  \
    "the order"

enum { NAMED_CLASSES = 6, NAMED_OPCODES = 2 };
enum { FINDING_FOLD = 10, RANKED_FOLD = 15, CLUSTER_FOLD = 12, LIST_FOLD = 25, OPEN_GROUPS = 10 };

static void write_lead_headings(Figures figures)
{
    html("<th class=opcodes>snippet");
    html(figures ? "<th class=n>measured<th class=n>model" : "");
    html(figures == FIGURES_PATCHED ? "<th class=n>after fix" : "");
}

/* The figures of one snippet, so that they belong together. */
static void write_lead(const PointSet *set, Figures figures)
{
    html("<td class=opcodes>");
    html_label(set->lead);
    if (!figures)
        return;
    html("<td class=\"n measured\">%s", fixed(set->lead->value).text);
    html_model_cells(set->lead, figures);
}

static void write_classes(const PointSet *finding)
{
    SCOPED(map_free) Map labels = {0};

    for (const PointSet *row = finding->rows.list; row < finding->rows.list + finding->rows.count;
         row++)
        if (map_is_new(&labels, TEXT_KEY(row->lead->label)) && labels.count <= NAMED_CLASSES)
            html("<a href=\"#%s\">%s</a> ", row->points[0]->card, row->lead->label);
    if (labels.count > NAMED_CLASSES)
        html("+%zu", labels.count - NAMED_CLASSES);
}

void html_findings(const Sweeps *sweeps)
{
    Figures figures = FIGURES_NONE;
    bool one_cpu = true;

    for (const Sweep *sweep = sweeps->list; sweep < sweeps->list + sweeps->count; sweep++) {
        one_cpu = one_cpu && !strcmp(sweep->cpu, sweeps->list->cpu);
        figures = sweep->figures ? FIGURES_PATCHED : figures;
    }
    html("<section id=findings><h2>%s <small>most important first</small></h2>\n",
         counted(sweeps->findings.count, "finding").text);
    SortedTable table = sorted_table_begin(sweeps->findings.count, FINDING_FOLD, true);
    html("<th class=n>finding<th>cause, and the classes that it explains<th class=n>score");
    write_lead_headings(figures);
    for (const PointSet *finding = sweeps->findings.list; table.written < table.count; finding++) {
        sorted_table_row(&table, "");
        html("<td class=n>%s<td class=text>%s", set_field(finding, P_FINDING),
             set_field(finding, P_CAUSE));
        if (!one_cpu)
            html(" <small>on %s</small>", set_field(finding, P_CPU));
        html("<div class=class>");
        write_classes(finding);
        html("</div>");
        html_real_cell(number_of(set_field(finding, P_FINDING_SCORE)));
        write_lead(finding, figures);
    }
    sorted_table_end(&table);
    html_notes("Each is one cause, with the figures of one snippet that shows it. schedcheck -f "
               "NUMBER -v tablegen writes its change.",
               SCORE_TERM);
    html("</section>\n");
}

void html_class_table(const Sweep *sweep, PointSets classes)
{
    SortedTable table = sorted_table_begin(classes.count, RANKED_FOLD, false);

    html(sweep->ranked ? "<th class=n>rank<th>class<th class=n>score"
                       : "<th class=n>rank<th>class");
    write_lead_headings(sweep->figures);
    html(sweep->by_port ? "<th>differs in" : "");
    html("<th class=brief>verdict<th>proposed fix");
    for (const PointSet *class = classes.list; table.written < table.count; class ++) {
        const char *const *lead = class->lead->field;
        sorted_table_row(&table, "");
        html("<td class=n>%zu<td class=class><a class=card href=\"#%s\">%s</a>", table.written,
             class->id, class->lead->label);
        if (sweep->ranked)
            html("<td class=\"n score\">%s",
                 class->standing == VERDICT_MISMATCH
                     ? fixed(number_of(lead[*lead[P_FINDING] ? P_FINDING_SCORE : P_SCORE])).text
                     : "");
        write_lead(class, sweep->figures);
        if (sweep->by_port)
            html("<td class=\"code differs\">%s", lead[P_DIFFERS]);
        html_verdict_cell(class->lead->verdict);
        html("<td class=remedy>");
        html_remedy(class->rows.list);
    }
    sorted_table_end(&table);
    html_notes("A row shows one snippet of its class: the most used one of the first group, or the "
               "one that the filter found.",
               sweep->ranked ? SCORE_TERM : "");
}

void html_cluster_table(const Sweep *sweep)
{
    SortedTable table = sorted_table_begin(sweep->clusters.count, CLUSTER_FOLD, false);

    html("<th class=n>cluster<th class=opcodes>opcodes<th class=n>snippets<th class=n>mean"
         "<th class=n>min<th class=n>max");
    for (size_t i = 0; i < table.count; i++) {
        const PointSet *cluster = &sweep->clusters.list[i];
        sorted_table_row(&table, "");
        html("<td class=n><a class=card href=\"#%s\">%s</a><td class=opcodes>", cluster->id,
             set_field(cluster, P_CLUSTER));
        html_distinct(cluster, P_OPCODE, " ", NAMED_OPCODES);
        html("<td class=n>%zu", cluster->count);
        html_real_cell(cluster->values.mean);
        html_real_cell(cluster->values.min);
        html_real_cell(cluster->values.max);
    }
    sorted_table_end(&table);
}

/* The class of a set's first point, and the worst verdict on any. */
static void write_judgement(const PointSet *set)
{
    const SweepPoint *first = set->points[0];
    Verdict worst = VERDICT_NONE;

    html("<td class=class>");
    if (first->card)
        html("<a href=\"#%s\">%s</a>", first->card, first->label);
    for (size_t i = 0; i < set->count; i++)
        worst = MIN(worst, set->points[i]->verdict);
    html_verdict_cell(worst);
}

static SortedTable begin_snippet_table(PointSets sets)
{
    html("<div class=listed>" ASSEMBLY_BOX);
    return sorted_table_begin(sets.count, LIST_FOLD, false);
}

void html_unstable_table(const Sweep *sweep, PointSets sets)
{
    SortedTable table = begin_snippet_table(sets);

    html("<th>snippets<th>clusters<th class=n>min<th class=n>max<th class=n>spread");
    if (sweep->classes.count)
        html("<th>class<th class=brief>verdict");
    for (size_t i = 0; i < table.count; i++) {
        const PointSet *set = &sets.list[i];
        sorted_table_row(&table, "");
        html("<td>");
        html_snippets(set, true);
        html("<td>");
        html_distinct(set, P_CLUSTER, ", ", SIZE_MAX);
        html_real_cell(set->values.min);
        html_real_cell(set->values.max);
        html_real_cell(set->values.max - set->values.min);
        if (sweep->classes.count)
            write_judgement(set);
    }
    sorted_table_end(&table);
    html("</div>");
}

void html_unclustered_table(const Sweep *sweep, PointSets sets)
{
    SortedTable table = begin_snippet_table(sets);
    bool predicted = false;

    for (size_t i = 0; i < table.count; i++)
        predicted = predicted || *set_field(&sets.list[i], P_PREDICTED);
    html("<th>snippet<th class=n>measured");
    if (sweep->classes.count || predicted)
        html("<th class=n>model<th class=n>gap");
    if (sweep->classes.count)
        html("<th>class<th class=brief>verdict");
    for (size_t i = 0; i < table.count; i++) {
        const PointSet *set = &sets.list[i];
        const double model =
            sweep->classes.count ? set->lead->expected : number_of(set_field(set, P_PREDICTED));
        const double gap = set->values.mean - model;
        sorted_table_row(&table, "");
        html("<td>");
        html_snippets(set, false);
        if (sweep->by_port && !set->points[0]->card)
            html_counters(set);
        html_real_cell(set->values.mean);
        if (sweep->classes.count || predicted) {
            html_real_cell(model);
            html("<td class=n>%s%s", gap >= 0.005 ? "+" : "", fixed(gap).text);
        }
        if (sweep->classes.count)
            write_judgement(set);
    }
    sorted_table_end(&table);
    html("</div>");
}

void html_message_groups(const Sweep *sweep, PointSets groups)
{
    (void)sweep;
    for (const PointSet *group = groups.list; group < groups.list + groups.count; group++) {
        const char *message = set_field(group, message_field(group->points[0]));
        html("<details class=group%s><summary>", groups.count <= OPEN_GROUPS ? " open" : "");
        html_verdict(group->points[0]->verdict);
        html(" %s <small>%s</small></summary>" ASSEMBLY_BOX,
             *message ? message : "no usable measurement or verdict",
             counted(group->count, "snippet").text);
        html_snippets(group, true);
        html("</details>\n");
    }
}
