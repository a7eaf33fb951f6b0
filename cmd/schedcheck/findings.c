#include "findings.h"

void findings_make(Findings *findings)
{
    points_read(&findings->points, &findings->in);
    judge_points(&findings->points, findings->tolerance);
    propose_patch(&findings->points, findings->tolerance, findings->min_points,
                  &findings->proposal);
    group_points(&findings->points, findings->tolerance, &findings->groups);
    rank_groups(&findings->points, &findings->groups, &findings->usage);
}

void findings_free(Findings *findings)
{
    changes_free(&findings->changes);
    proposal_free(&findings->proposal);
    groups_free(&findings->groups);
    points_free(&findings->points);
    input_close(&findings->in);
    usage_free(&findings->usage);
}
