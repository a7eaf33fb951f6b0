/* schedcheck's reading, judging and fitting of any stream of points. */
#include "harness.h"

#include "cmd/schedcheck/views/views.h"

typedef struct {
    char *path;
    Findings findings;
} Run;

static void run_all(void *context)
{
    Run *run = context;
    Findings *findings = &run->findings;

    tsv_open(&findings->in, &run->path, 1);
    findings->points.rows = spool_open(findings->in.ncolumns);
    findings_make(findings);
    show_points(findings);
    show_classes(findings);
    show_patch(findings);
    show_omitted(findings);
    show_tablegen(findings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Run run = {.path = fuzz_file(data, size), .findings.evidence.tolerance.absolute = 0.1};

    fuzz_survive(run_all, &run);
    findings_free(&run.findings);
    return 0;
}
