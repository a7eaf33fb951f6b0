#include "findings.h"

void findings_make(Findings *findings)
{
    points_read(&findings->points, &findings->in);
    judge_points(&findings->points, findings->evidence.tolerance, &findings->groups);
    evidence_gather(&findings->evidence, &findings->points);
    propose_patch(&findings->evidence, &findings->proposal);
}

void findings_free(Findings *findings)
{
    proposal_free(&findings->proposal);
    evidence_free(&findings->evidence);
    groups_free(&findings->groups);
    points_free(&findings->points);
    tsv_close(&findings->in);
}
