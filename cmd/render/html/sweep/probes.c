/* The probes of a core's structure. Each is a series of timings in which one amount grows. */
#include "sweep.h"

#include <math.h>

enum { PROBE_FOLD = 10 };

static void write_table(const Sweep *sweep)
{
    SortedTable table = sorted_table_begin(sweep->all.count, PROBE_FOLD, true);

    html("<th>probe<th class=n>amount<th class=n>measured<th class=n>model"
         "<th class=brief>verdict<th>note");
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        for (size_t i = 0; i < table.count; i++) {
            const SweepPoint *point = sweep->all.points[i];
            if (point->verdict != verdict)
                continue;
            sorted_table_row(&table, "");
            html("<td class=code>%s<td class=n>%s", point->field[P_PROBE], point->field[P_AMOUNT]);
            html_real_cell(point->value);
            html_real_cell(point->expected);
            html_verdict_cell(verdict);
            html("<td class=text>%s", point->field[message_field(point)]);
        }
    }
    sorted_table_end(&table);
}

void html_probes(const Sweep *sweep)
{
    const size_t wrong = sweep->counts[VERDICT_MISMATCH],
                 judged = wrong + sweep->counts[VERDICT_OK];

    html("<section id=\"%s\"><h2>%s <small>structure</small></h2>\n<p class=lead>", sweep->id,
         sweep->cpu);
    if (judged)
        html("The model disagrees with %s of the %s that could be judged.", with_commas(wrong).text,
             counted(judged, "timing").text);
    else
        html("The stream has %s, of which none was judged.",
             counted(sweep->all.count, "timing").text);
    html("</p><p class=fact>These time the core itself, such as its width, queues and caches. "
         "fitmodel fits them.</p>"
         "\n<div class=\"columns probes\">");
    for (const PointSet *probe = sweep->probes.list;
         probe < sweep->probes.list + sweep->probes.count; probe++)
        if (!judged || !isnan(probe->points[0]->expected))
            html_probe_plot(probe);
    html("</div><p class=note>Each plot has the cycles as an amount grows. The line is the model; "
         "◆ is a mismatch, and ○ any other timing.</p>\n");
    write_table(sweep);
    html("</section>\n");
}
