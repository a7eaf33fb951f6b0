/* Ports as people speak of them: "p01" for SKLPort01, or "the two load ports (p23)".
 * PortNames start from {.machine, .glossary}, which they borrow, and own the names. */
#ifndef SIMULATE_PORT_NAMES_H
#define SIMULATE_PORT_NAMES_H

#include "bounds.h"
#include "glossary.h"

typedef struct {
    const Machine *machine;
    Glossary *glossary;
    const char *labels[RESOURCE_LIMIT], *descriptions[RESOURCE_LIMIT]; /* made on first use */
    Arena arena;
} PortNames;

const char *port_label(PortNames *names, int resource);
const char *port_description(PortNames *names, int resource);
/* Words that can follow "limited by"; "" for no limit. */
const char *limit_description(PortNames *names, Limit limit);

/* Appends the ports of some ops, as in "2*p01+p23". */
void add_port_labels(Buf *out, PortNames *names, const Op *ops, size_t count);

#endif
