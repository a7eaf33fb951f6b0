/* What an op needs of the ports, worked out once for each list of resources.
 *
 * A class charges a unit's cycles again to each group around it. An op with a micro-op for P0 and
 * another for P0 or P1 is listed as P0 1, P01 2, P015 2. Its claims are what is left when each
 * entry gives up what narrower ones account for: P0 for 1 cycle, P01 for 1, and none on P015. It
 * can issue only when two members of P01 are free, since its first claim takes one of them.
 * These rules are those of LLVM's MCA library. */
#ifndef SIMULATE_USAGE_H
#define SIMULATE_USAGE_H

#include "machine.h"

/* One unit of a resource, held for some cycles beyond those that its members account for. */
typedef struct {
    uint64_t members;
    int cycles;
    uint8_t resource;
    uint8_t needs; /* members that must be free at issue */
    bool whole;    /* no member is left to choose, so the group itself is closed meanwhile */
    bool picks;    /* it is on a group, and chooses a member */
} Claim;

enum { NO_PORT = RESOURCE_LIMIT };

/* All that an op needs of the ports. Equal usages are one object. */
typedef struct Usage {
    uint64_t buffers;  /* resources that it enters at dispatch */
    uint64_t queues;   /* those of them that count their entries */
    uint64_t reserved; /* those without a queue that stay shut while it holds them */
    uint64_t all;      /* the kinds that must be free at issue, and the groups that must be open */
    uint64_t any[2];   /* if it is simple, it can issue when a kind of each of these is free too */
    uint32_t id;       /* counts from 0 within the machine */
    bool simple;
    bool immediate;      /* it issues in the cycle of its dispatch */
    bool overlapping;    /* two of its groups share a member */
    bool oversubscribed; /* they cannot each have one, even in an idle machine: some go without */
    /* Where ports are chosen at dispatch: the members to choose from, and what the usage becomes
     * with each, by resource. Otherwise 0 and NULL. */
    uint64_t options;
    const struct Usage **narrowed;
    uint8_t port; /* the one among such members that it waits for, or NO_PORT */
    size_t nclaims;
    Claim claims[]; /* single kinds first, then groups from small to large */
} Usage;

const Usage *usage_of_class(Machine *machine, const SchedClass *class);
/* The usage made of these claims, of which only `resource` and `cycles` are read; with none, that
 * of an op that needs no port. It walks over all resources, so keep what it returns. */
const Usage *usage_of_claims(Machine *machine, const Claim *claims, size_t nclaims);

/* Tries groups that share members against the `free` kinds and their free `units`. Returns the
 * kinds for which two claims compete in vain, or 0 if each claim finds a unit. */
uint64_t usage_conflicts(const Usage *usage, uint64_t free, const uint64_t units[RESOURCE_LIMIT]);

#endif
