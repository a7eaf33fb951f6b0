#include "findings.h"

#include <stdlib.h>

void findings_make(Findings *findings)
{
    points_read(&findings->points, &findings->in);
    judge_points(&findings->points, findings->tolerance);
    propose_patch(findings);
    usage_apply(findings);
    find_causes(findings);
    group_points(findings);
}

size_t write_patch(const Findings *findings, const Model *only, FILE *file)
{
    static const char *const names[] = {"cpu", "kind",   "name",   "field",    "value", "when",
                                        "old", "points", "spread", "measured", "class"};
    TsvOut out = tsv_writer(file);
    SCOPED(buf_free) Buf when = {0};
    size_t nrows = 0;

    tsv_put_row(&out, names, COUNT(names));
    for (size_t i = 0; i < findings->nchanges; i++) {
        const Change *change = findings->changes[i];
        const ClassEntry *entry = subject_entry(change->subject);
        const Sample *evidence = &change->evidence;
        if ((only && (entry->model != only || *change->when)) || !is_wanted(findings, change))
            continue;
        nrows++;
        buf_format(&when, "%s", change->when);
        if (change->scope == ON_CLASS
                ? entry->name_is_shared
                : change->subject->points[0]->snippet.variant && !change->trait)
            list_add_pair(&when, "class", entry->class->id);
        const char *const names_by_scope[] = {change->subject->opcode->name, entry->class->name,
                                              ""};
        tsv_put(&out, entry->model->cpu);
        tsv_put(&out, scope_names[change->scope]);
        tsv_put(&out, names_by_scope[change->scope]);
        tsv_put(&out, change->field);
        tsv_put(&out, change->value);
        tsv_put(&out, buf_text(&when));
        tsv_put(&out, change->old);
        tsv_put_int(&out, (int64_t)(evidence->count + change->others));
        tsv_put_real(&out, evidence->max - evidence->min, DECIMALS);
        tsv_put_real(&out, evidence->count ? evidence->mean : NAN, DECIMALS);
        tsv_put(&out, change->scope == ON_PROCESSOR ? "" : entry->class->name);
        tsv_end(&out);
    }
    return nrows;
}

void findings_discard(Findings *findings)
{
    for (size_t i = 0; i < findings->ncauses; i++) {
        buf_free(&findings->causes[i]->classes);
        buf_free(&findings->causes[i]->opcodes);
    }
    for (size_t i = 0; i < findings->ngroups; i++) {
        buf_free(&findings->groups[i]->opcodes);
        buf_free(&findings->groups[i]->fixes);
    }
    free(findings->changes);
    map_free(&findings->usage);
    map_free(&findings->subjects);
    map_free(&findings->topics);
    rows_free(&findings->rows);
    points_free(&findings->points);
    input_close(&findings->in);
}
