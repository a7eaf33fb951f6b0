/* schedcheck's reading, judging and fitting of any stream of points. */
#include "harness.h"

#include "cmd/schedcheck/findings.h"

typedef struct {
    char *path;
    Findings findings;
} Run;

static void run_all(void *context)
{
    Run *run = context;
    Findings *findings = &run->findings;

    input_open(&findings->in, &run->path, 1, false);
    findings->points.keeps_rows = true;
    findings_make(findings);
    show_points(findings);
    show_classes(findings);
    show_findings(findings);
    show_patch(findings);
    show_omitted(findings);
    baseline_compare(findings);
    show_changes(findings);
    /* It goes over every opcode of a model, which would take most of the time. */
    if (findings->points.count % 64 == 7)
        show_tablegen(findings);
}

static void read_baseline(void *context)
{
    Run *run = context;

    baseline_read(&run->findings, run->path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Run run = {.path = fuzz_file(data, size), .findings.tolerance.absolute = 0.1};

    fuzz_survive(run_all, &run);
    fuzz_survive(read_baseline, &run);
    findings_discard(&run.findings);
    return 0;
}
