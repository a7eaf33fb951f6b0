/* Orders the groups for a reviewer: credible mismatches by how much they matter to real code, then
 * those that are set aside, then the groups that match. */
#ifndef SCHEDCHECK_RANK_H
#define SCHEDCHECK_RANK_H

#include "cmd/schedcheck/model/usage.h"
#include "groups.h"

void rank_groups(Points *points, Groups *groups, Usage *usage);

#endif
