/* The views that are plain tables. */
#include "cmd/schedcheck/findings.h"

static void put_group(TsvOut *out, const Group *group)
{
    const Point *first = group->first;

    tsv_put(out, first->snippet.entry->model->cpu);
    tsv_put(out, mode_names[first->mode]);
    tsv_put(out, first->snippet.entry->class->name);
    tsv_put(out, first->cluster);
    tsv_put(out, !*first->cluster ? "" : first->unstable ? "0" : "1");
    tsv_put_int(out, (int64_t)group->values.count);
    tsv_put_real(out, group->values.mean, DECIMALS);
    tsv_put_real(out, group->values.min, DECIMALS);
    tsv_put_real(out, group->values.max, DECIMALS);
    tsv_put_real(out, group->expected, DECIMALS);
    tsv_put_real(out, group->values.mean - group->expected, DECIMALS);
    tsv_put(out, verdict_names[group->verdict]);
    tsv_put_real(out, group->distance, DECIMALS);
    tsv_put(out, group->differs);
    tsv_put_int(out, first->snippet.entry->class->id);
    tsv_put(out, buf_text(&group->opcodes));
    tsv_put(out, buf_text(&group->fixes));
    tsv_put_int(out, (int64_t)group->rank);
    tsv_put(out, first->snippet.entry->label);
    tsv_put(out, group->set_aside);
    tsv_put_real(out, group->usage, 2);
    tsv_put_real(out, group->score, DECIMALS);
    tsv_put_real(out, group->patched, DECIMALS);
    tsv_put_real(out, group->cause ? (double)group->cause->rank : NAN, 0);
    tsv_put(out, group->cause ? group->cause->title : "");
    tsv_put_real(out, group->cause ? group->cause->score : NAN, DECIMALS);
    tsv_end(out);
}

void show_classes(const Findings *findings)
{
    static const char *const names[] = {
        "cpu",      "mode",    "class",    "cluster", "stable",       "points",    "mean",
        "min",      "max",     "expected", "delta",   "verdict",      "distance",  "differs",
        "class_id", "opcodes", "fix",      "group",   "label",        "set_aside", "usage",
        "score",    "patched", "finding",  "cause",   "finding_score"};
    TsvOut out = tsv_writer(stdout);

    tsv_put_row(&out, names, COUNT(names));
    for (size_t i = 0; i < findings->ngroups; i++)
        put_group(&out, findings->groups[i]);
}

void show_findings(const Findings *findings)
{
    static const char *const names[] = {"cpu",     "finding", "cause", "score", "points",
                                        "classes", "opcodes", "fix",   "rows"};
    TsvOut out = tsv_writer(stdout);

    tsv_put_row(&out, names, COUNT(names));
    for (size_t i = 0; i < findings->ncauses; i++) {
        const Cause *cause = findings->causes[i];
        tsv_put(&out, subject_entry(cause->lead->subject)->model->cpu);
        tsv_put_int(&out, (int64_t)cause->rank);
        tsv_put(&out, cause->title);
        tsv_put_real(&out, cause->score, DECIMALS);
        tsv_put_int(&out, (int64_t)cause->npoints);
        tsv_put(&out, buf_text(&cause->classes));
        tsv_put(&out, buf_text(&cause->opcodes));
        tsv_put(&out, cause->fix);
        tsv_put_int(&out, (int64_t)cause->nrows);
        tsv_end(&out);
    }
}

void show_patch(const Findings *findings)
{
    write_patch(findings, NULL, stdout);
}

void show_omitted(const Findings *findings)
{
    static const char *const names[] = {"cpu",   "mode",     "class", "opcode",
                                        "value", "expected", "reason"};
    const Points *points = &findings->points;
    TsvOut out = tsv_writer(stdout);

    tsv_put_row(&out, names, COUNT(names));
    for (size_t n = 0; n < points->count; n++) {
        const Point *point = &points->points[n];
        if (!point->no_fix || !point_is_judged(point))
            continue;
        tsv_put(&out, point->snippet.entry->model->cpu);
        tsv_put(&out, mode_names[point->mode]);
        tsv_put(&out, point->snippet.entry->class->name);
        tsv_put(&out, point->snippet.opcode->name);
        tsv_put_real(&out, point->value, DECIMALS);
        tsv_put_real(&out, point->expected, DECIMALS);
        tsv_put(&out, point->no_fix);
        tsv_end(&out);
    }
}

static void put_figure(TsvOut *out, const RunSummary *run, double figure)
{
    tsv_put_real(out, run->judged ? figure : NAN, DECIMALS);
}

static void put_difference(TsvOut *out, const Difference *d, Buf *topic)
{
    static const char *const outcome_names[OUTCOME_COUNT] = {
        [OUTCOME_BROKE] = "broke",   [OUTCOME_MENDED] = "mended", [OUTCOME_WORSE] = "worse",
        [OUTCOME_BETTER] = "better", [OUTCOME_MOVED] = "moved",   [OUTCOME_DOUBTFUL] = "doubtful",
        [OUTCOME_NEW] = "new",       [OUTCOME_GONE] = "gone",     [OUTCOME_SAME] = "same"};
    const ClassEntry *entry = d->point ? d->point->snippet.entry : NULL;

    tsv_put(out, d->new.points && * d->new.cpu ? d->new.cpu : d->old.points ? d->old.cpu : "");
    buf_clear(topic);
    buf_puts(topic, d->topic);
    /* The mode, the opcode and the operands. Only the user's own text could hold more tabs. */
    for (size_t i = 0, at = 0; i < 3; i++) {
        const size_t length = strcspn(topic->data + at, "\t");
        topic->data[at + length] = '\0';
        tsv_put(out, topic->data + at);
        at += length + 1;
    }
    tsv_put(out, entry ? entry->label : "");
    tsv_put(out, outcome_names[d->outcome]);
    put_figure(out, &d->old, d->old.value);
    put_figure(out, &d->new, d->new.value);
    put_figure(out, &d->old, d->old.expected);
    put_figure(out, &d->new, d->new.expected);
    tsv_put(out, d->old.points ? verdict_names[run_verdict(&d->old)] : "");
    tsv_put(out, d->new.points ? verdict_names[run_verdict(&d->new)] : "");
    tsv_put_real(out, entry ? d->point->usage : NAN, 2);
    tsv_put(out, d->old.points ? d->old.cpu : "");
    tsv_put(out, d->old.points ? d->old.file : "");
    tsv_put(out, d->new.points ? d->new.file : "");
    tsv_end(out);
}

void show_changes(const Findings *findings)
{
    static const char *const names[] = {"cpu",          "mode",     "opcode",      "chain",
                                        "class_label",  "change",   "old_value",   "value",
                                        "old_expected", "expected", "old_verdict", "verdict",
                                        "usage",        "old_cpu",  "old_file",    "file"};
    TsvOut out = tsv_writer(stdout);
    SCOPED(buf_free) Buf topic = {0};

    tsv_put_row(&out, names, COUNT(names));
    for (size_t i = 0; i < findings->topics.count; i++)
        put_difference(&out, findings->differences[i], &topic);
}
