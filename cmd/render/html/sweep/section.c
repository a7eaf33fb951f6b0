/* The section of a sweep: the answer, then the plots, the findings and what is left over. */
#include "sweep.h"

/* A part is left out if it has no sets. */
typedef struct {
    PointSets sets;
    void (*write)(const Sweep *sweep, PointSets sets);
    const char *link, *title, *note;
} Part;

static void write_worst(const Sweep *sweep)
{
    const SweepPoint *lead = sweep->classes.list->lead;

    html("; the %s is <a href=\"#%s\">%s</a>", sweep->ranked ? "most important" : "worst",
         lead->card, lead->label);
    if (!sweep->by_port)
        html(", where %s measured %s%s and the model has %s", lead->field[P_OPCODE],
             fixed(lead->value).text, *sweep_unit(sweep) ? " cycles" : "",
             fixed(lead->expected).text);
    else if (*lead->field[P_DIFFERS])
        html(", which differs in %s", lead->field[P_DIFFERS]);
}

static void write_answer(const Sweep *sweep)
{
    const size_t wrong = sweep->standing[VERDICT_MISMATCH].count,
                 aside = sweep->standing[VERDICT_SET_ASIDE].count,
                 measured = sweep->all.count - sweep->counts[VERDICT_FAILED];

    html("<p class=lead>");
    if (sweep->classes.count)
        html("The model disagrees with the measurements in %s of %s", with_commas(wrong).text,
             counted(sweep->classes.count, "scheduling class").text);
    else if (sweep->unknown.count)
        html("Nothing could be judged against the model: %s",
             set_field(sweep->unknown.list, P_REASON));
    else if (sweep->clustered && measured)
        html("The measurements of %s fall into %s, with %s left over as noise",
             counted(measured, "snippet").text, counted(sweep->clusters.count, "cluster").text,
             with_commas(sweep->unclustered.count).text);
    else
        html("%s of %s gave a measurement", with_commas(measured).text,
             counted(sweep->all.count, "snippet").text);
    if (wrong)
        write_worst(sweep);
    html(".</p>\n");
    if (aside)
        html("<p class=fact>Mismatches in %s are <a href=\"#%s:Aside\">set aside</a>, each with "
             "its reason.</p>\n",
             counted(aside, "more class").text, sweep->id);
}

static void write_tile(size_t count, const char *label)
{
    if (count)
        html("<div><dt>%s<dd>%s</div>", label, with_commas(count).text);
}

static void write_tiles(const Sweep *sweep)
{
    html("<dl class=tiles>");
    write_tile(sweep->all.count, "snippets");
    write_tile(sweep->counts[VERDICT_MISMATCH], "mismatch");
    write_tile(sweep->counts[VERDICT_SET_ASIDE], "set aside");
    write_tile(sweep->counts[VERDICT_OK], "match the model");
    write_tile(sweep->counts[VERDICT_UNKNOWN], "not judged");
    write_tile(sweep->counts[VERDICT_FAILED], "failed");
    write_tile(sweep->clusters.count, "clusters");
    write_tile(sweep->clustered ? sweep->unclustered.count : 0, "noise");
    write_tile(sweep->unstable.count, "unstable opcodes");
    html("</dl>\n");
}

static void write_toolbar(const Sweep *sweep, const Part *parts, size_t count)
{
    html("<div class=toolbar><nav>");
    for (const Part *part = parts; part < parts + count; part++)
        if (part->sets.count)
            html("<a href=\"#%s:%s\">%s</a> ", sweep->id, part->link, part->link);
    html("</nav><form class=filter data-unit=%s hidden><output></output>",
         sweep->classes.count ? "classes" : "clusters");
    html("<input type=search name=opcode placeholder=\"Opcode or assembly\" aria-label=\"Opcode or "
         "assembly\" autocomplete=off>");
    if (sweep->classes.count) {
        html("<input type=search name=class placeholder=Class aria-label=Class autocomplete=off>");
        html("<select name=verdict aria-label=Verdict autocomplete=off><option value=\"\">Any "
             "verdict<option>mismatch<option>set aside<option>ok<option>unknown<option>error"
             "</select>");
    }
    html("</form></div>\n");
}

static void write_plots(const Sweep *sweep)
{
    html("<div class=\"columns plots\">");
    if (sweep->classes.count && sweep->figures)
        html_model_plot(sweep);
    if (sweep->clustered && sweep->clusters.count + sweep->unclustered.count)
        html_cluster_plot(sweep);
    if (!sweep->classes.count && sweep->clusters.count)
        html_cluster_table(sweep);
    html("</div>\n");
}

static void write_parts(const Sweep *sweep)
{
    const char *rest = sweep->clustered ? "Noise" : "Snippets";
    const Part parts[] = {
        {sweep->classes, html_class_table, "Ranking",
         sweep->ranked ? "Classes, most important first" : "Classes, worst first", ""},
        {sweep->standing[VERDICT_MISMATCH], html_cards, "Findings",
         "Classes that the model gets wrong",
         "A class is a set of opcodes to which the model gives the same costs. Each row is a "
         "group of its snippets that measured alike; a snippet shows its assembly on a click. "
         "In small print, op1 -> op0 says that it times the way from operand 1 to operand 0."},
        {sweep->standing[VERDICT_SET_ASIDE], html_cards, "Aside", "Set aside",
         "These differ from the model too, but the measurement is no evidence against it."},
        {sweep->classes.count ? (PointSets){0} : sweep->clusters, html_cards, "Clusters",
         "Clusters", ""},
        {sweep->unstable, html_unstable_table, "Unstable", "Unstable opcodes",
         "Their snippets fell into different clusters, and were split off."},
        {sweep->unclustered, html_unclustered_table, rest, rest,
         sweep->clustered ? "Snippets with too few others near them to make a cluster." : ""},
        {sweep->unknown, html_message_groups, "Unknown", "Not judged", ""},
        {sweep->failed, html_message_groups, "Failed", "Failed runs", ""},
        {sweep->standing[VERDICT_OK], html_cards, "Agreeing", "Classes that agree with the model",
         "A snippet marked (destination) only looks for a false dependency. It is ok if it is "
         "no slower than its opcode's measured throughput, whatever the model has for that."}};

    write_toolbar(sweep, parts, COUNT(parts));
    write_plots(sweep);
    for (const Part *part = parts; part < parts + COUNT(parts); part++) {
        if (!part->sets.count)
            continue;
        html("<section id=\"%s:%s\"><h3>%s</h3>\n", sweep->id, part->link, part->title);
        if (*part->note)
            html("<p class=note>%s</p>", part->note);
        part->write(sweep, part->sets);
        html("</section>\n");
    }
}

static void write_setting(const Sweep *sweep, const char *label, PointField field)
{
    for (size_t i = 0; i < sweep->all.count; i++) {
        if (*sweep->all.points[i]->field[field]) {
            html(" · %s <code>%s</code>", label, sweep->all.points[i]->field[field]);
            return;
        }
    }
}

static void write_sweep(const Sweep *sweep)
{
    html("<section class=sweep id=\"%s\"><h2>%s <small>%s</small></h2>\n", sweep->id, sweep->cpu,
         sweep_quantity(sweep));
    write_answer(sweep);
    write_tiles(sweep);
    html("<p class=note>Mode <code>%s</code>", sweep->mode);
    write_setting(sweep, "CPU", P_CPU);
    write_setting(sweep, "triple", P_TRIPLE);
    write_setting(sweep, "file", P_FILE);
    write_setting(sweep, "tolerance", P_TOLERANCE);
    html("</p>\n");
    html_notes("", sweep->clustered
                       ? "snippet\ta few instructions that were timed\ncluster\tsnippets that "
                         "measured alike\nnoise\tthose in no cluster"
                       : "snippet\ta few instructions that were timed");
    if (sweep->classes.count && !sweep->figures)
        html_notes("", "only:PORTS\tthe micro-ops that can go to no other ports than these");
    write_parts(sweep);
    html("</section>\n");
}

void html_sweeps(const Sweeps *sweeps)
{
    if (sweeps->count > 1) {
        html("<nav class=sweeps>");
        for (const Sweep *sweep = sweeps->list; sweep < sweeps->list + sweeps->count; sweep++) {
            html("<a href=\"#%s\">%s %s", sweep->id, sweep->cpu, sweep_quantity(sweep));
            if (sweep->classes.count)
                html(": %s", counted(sweep->standing[VERDICT_MISMATCH].count, "wrong class").text);
            html("</a> ");
        }
        html("</nav>\n");
    }
    if (sweeps->findings.count)
        html_findings(sweeps);
    for (size_t i = 0; i < sweeps->count; i++)
        if (sweeps->list[i].probes.count)
            html_probes(&sweeps->list[i]);
        else
            write_sweep(&sweeps->list[i]);
}
