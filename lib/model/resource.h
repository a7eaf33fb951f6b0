/* Sets of a model's resources, a bit for each, and how resources lie inside each other. */
#ifndef LIB_RESOURCE_H
#define LIB_RESOURCE_H

#include "lib/model/model.h"

/* Takes the lowest resource out of a set that is not empty. */
static inline size_t take_resource(uint64_t *set)
{
    const size_t resource = (size_t)__builtin_ctzll(*set);

    *set &= *set - 1;
    return resource;
}

/* A group's members; for any other resource, itself. */
static inline uint64_t resource_span(const Model *model, size_t resource)
{
    const uint64_t members = model->resources[resource].members;
    return members ? members : UINT64_C(1) << resource;
}

/* Whether a use of `inner` is charged to `outer`: it is that resource, a part of it, or a member or
 * subgroup of that group. Port0 is in Port01, which is in Port015; Port05 is not in Port01. */
bool resource_contains(const Model *model, size_t outer, size_t inner);

/* Whether a core has renamed or replaced ports, so that LLVM's model cannot name their sets. */
bool model_has_own_ports(const Model *model);

#endif
