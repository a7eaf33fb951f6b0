/* The views of changes that were simulated, the best first. */
#include "views.h"

#include <math.h>

static void write_findings(const Report *report, void (*find)(Analyst *, Findings *),
                           bool resources, TsvOut *out)
{
    SCOPED(findings_free) Findings findings = {0};

    if (!has_hazard(report))
        find(report->analyst, &findings);
    for (size_t i = 0; i < findings.count; i++) {
        const Finding *finding = &findings.list[i];

        report_row(report, out);
        tsv_put(out, finding->kind);
        report_instruction(report, finding->instruction, out);
        if (resources)
            tsv_put(out, finding->resource < 0
                             ? ""
                             : report->plan->machine->ports[finding->resource].name);
        tsv_put(out, buf_text(&finding->text));
        tsv_put_real(out, finding->cycles, VIEW_DECIMALS);
        tsv_put_real(out, finding->cycles > 0 ? report->outcome.steady / finding->cycles : NAN,
                     VIEW_DECIMALS);
        tsv_end(out);
    }
}

static void write_advice(const Report *report, TsvOut *out)
{
    write_findings(report, find_advice, false, out);
}

static void write_what_ifs(const Report *report, TsvOut *out)
{
    write_findings(report, find_what_ifs, true, out);
}

const View advice_view = {"advice", "kind index text advice cycles speedup", NEEDS_BOUNDS,
                          write_advice};
const View what_if_view = {"what-if", "change index text resource description cycles speedup",
                           NEEDS_BOUNDS, write_what_ifs};
