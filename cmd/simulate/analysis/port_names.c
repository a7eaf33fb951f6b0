/* The labels and descriptions of ports, from their names and from what runs on them. */
#include "analyst.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The length of what most of the model's names start with, such as "SKL" or "V2Unit". It does not
 * end inside a word or a number. */
static size_t shared_prefix(const Machine *machine)
{
    const char *first = machine->ports[0].name;
    size_t best = 0;

    for (size_t length = 1; length < strlen(first); length++) {
        const unsigned char last = (unsigned char)first[length - 1],
                            next = (unsigned char)first[length];
        int sharing = 0;

        for (int r = 0; r < machine->nports; r++)
            sharing += !strncmp(machine->ports[r].name, first, length);
        if (3 * sharing < 2 * machine->nports)
            break;
        if (!islower(next) && !(isdigit(last) && isdigit(next)))
            best = length;
    }
    return best;
}

/* "FP" and "0" for Zn4FP0. A port's number from 10 to 15 becomes a letter, as at uops.info. */
static void split_name(const Machine *machine, const Port *port, Buf *stem, Buf *number)
{
    enum { SHORTEST_PREFIX = 2 };
    const size_t longest = shared_prefix(machine);
    size_t prefix = 0;

    while (prefix < longest && port->name[prefix] == machine->ports[0].name[prefix])
        prefix++;
    const char *name = port->name + (prefix >= SHORTEST_PREFIX && port->name[prefix] &&
                                             !islower((unsigned char)port->name[prefix])
                                         ? prefix
                                         : 0);
    size_t length = strlen(name);

    while (length && isdigit((unsigned char)name[length - 1]))
        length--;
    const char *digits = name + length;
    const bool numbered = *digits && length >= 4 && !strncmp(digits - 4, "Port", 4);
    const unsigned long value = strtoul(digits, NULL, 10);

    buf_clear(number);
    buf_format(stem, "%.*s%s", (int)length - (numbered ? 4 : 0), name,
               numbered || !length ? "p" : "");
    if (!*digits || port->units > 1)
        buf_puts(number, digits);
    else
        buf_printf(number, value < 16 ? "%lX" : "[%lu]", value);
}

const char *port_label(Analyst *analyst, int resource)
{
    const Machine *machine = analyst->machine;
    SCOPED(buf_free) Buf label = {0}, stem = {0}, last_stem = {0}, number = {0};

    if (analyst->labels[resource])
        return analyst->labels[resource];
    for (uint64_t rest = machine->ports[resource].members; rest; rest &= rest - 1) {
        split_name(machine, &machine->ports[lowest_bit(rest)], &stem, &number);
        if (!number.length || machine->ports[lowest_bit(rest)].units > 1 ||
            strcmp(buf_text(&stem), buf_text(&last_stem)) != 0)
            buf_printf(&label, "%s%s", label.length ? "/" : "", buf_text(&stem));
        buf_puts(&label, buf_text(&number));
        buf_format(&last_stem, "%s", number.length ? buf_text(&stem) : "");
    }
    return analyst->labels[resource] = arena_strdup(&analyst->arena, buf_text(&label));
}

/* Whether the opcode holds just these units, and nothing else for longer. */
static bool relies_on(const Machine *machine, const char *opcode, uint64_t members)
{
    int cycles[RESOURCE_LIMIT], longest = 0, here = 0;
    Resolved resolved;

    if (!glossary_resolve(machine->model, opcode, &resolved))
        return false;
    class_own_cycles(machine->model, resolved.class, cycles);
    for (int r = 0; r < machine->nports; r++) {
        longest = MAX(longest, cycles[r]);
        here = MAX(here, machine->ports[r].members == members ? cycles[r] : 0);
    }
    return here > 0 && here == longest;
}

/* Its units as a word and a space; "" for one, or for more than a reader would count. */
static const char *count_of(const Port *port)
{
    static const char *const words[] = {"",      "",     "two ",   "three ", "four ",
                                        "five ", "six ", "seven ", "eight "};
    return (size_t)port->units < COUNT(words) ? words[port->units] : "";
}

static const char *last_word(const char *words)
{
    const char *space = strrchr(words, ' ');
    return space ? space + 1 : words;
}

/* What a port is for, with a space after it; "" if it has no purpose of at least that kind.
 * "load" covers "vector load", and "vector add" with "vector shift" is "vector add and shift". */
static const char *purposes_of(Analyst *analyst, const Port *port, EntryKind least)
{
    const size_t count = glossary_size(analyst);
    const char *first = NULL;

    for (size_t i = 0; i < count; i++) {
        const GlossaryEntry *entry = &analyst->glossary[i];
        const char *purpose = entry->value;

        if (entry->kind > (first ? ENTRY_PORT : least) ||
            (first && !strcmp(last_word(first), last_word(purpose))) ||
            !relies_on(analyst->machine, entry->opcodes, port->members))
            continue;
        if (first) {
            const size_t shared = (size_t)(last_word(first) - first);
            return arena_printf(&analyst->arena, "%s and %s ", first,
                                strncmp(first, purpose, shared) != 0 ? purpose : purpose + shared);
        }
        first = purpose;
    }
    return first ? arena_printf(&analyst->arena, "%s ", first) : "";
}

/* "the two load ports", or NULL if the port has no purpose of at least that kind. */
static const char *by_purpose(Analyst *analyst, const Port *port, EntryKind least)
{
    const char *purposes = purposes_of(analyst, port, least);

    return *purposes ? arena_printf(&analyst->arena, "the %s%sport%s", count_of(port), purposes,
                                    port->units > 1 ? "s" : "")
                     : NULL;
}

/* "one of the two load ports", for the smallest group around it that has a purpose; or NULL. */
static const char *by_group(Analyst *analyst, const Port *port)
{
    const Port *ports = analyst->machine->ports;
    const char *group = NULL, *text;
    int units = INT_MAX;

    for (int r = 0; r < analyst->machine->nports; r++)
        if (ports[r].units < units && ports[r].units > port->units &&
            !(port->members & ~ports[r].members) &&
            (text = by_purpose(analyst, &ports[r], ENTRY_PORT)))
            group = text, units = ports[r].units;
    return group ? arena_printf(&analyst->arena, "%sof %s",
                                port->units > 1 ? count_of(port) : "one ", group)
                 : NULL;
}

/* "the three load and store ports" for a resource that others are parts of; or NULL. */
static const char *by_parts(Analyst *analyst, int resource)
{
    const Machine *machine = analyst->machine;
    const char *all = "", *own;

    for (int r = 0; r < machine->nports; r++)
        if (machine->model->resources[r].super == resource &&
            *(own = purposes_of(analyst, &machine->ports[r], ENTRY_PORT)))
            all = arena_printf(&analyst->arena, "%s%s%s", all, *all ? "and " : "", own);
    return *all ? arena_printf(&analyst->arena, "the %s%sports",
                               count_of(&machine->ports[resource]), all)
                : NULL;
}

const char *port_description(Analyst *analyst, int resource)
{
    const Port *port = &analyst->machine->ports[resource];
    const char **description = &analyst->descriptions[resource], *text;

    if (*description)
        return *description;
    const char *label = port_label(analyst, resource);
    if ((text = by_purpose(analyst, port, ENTRY_PORT)) || (text = by_group(analyst, port)) ||
        (text = by_purpose(analyst, port, ENTRY_MINOR_PORT)) ||
        (text = by_parts(analyst, resource)))
        return *description = arena_printf(&analyst->arena, "%s (%s)", text, label);
    return *description = arena_printf(&analyst->arena, "the %sport%s %s", count_of(port),
                                       port->units > 1 ? "s" : "", label);
}

const char *limit_description(Analyst *analyst, Limit limit)
{
    if (!*limit.name)
        return "";
    return limit.bound == BOUND_PORT ? port_description(analyst, limit.resource)
                                     : bound_phrase(limit.name);
}

const char *port_labels(Analyst *analyst, const Op *ops, size_t count)
{
    const Resource *resources = analyst->machine->model->resources;
    int cycles[RESOURCE_LIMIT] = {0};
    uint64_t used = 0, enclosing = 0;
    Buf *out = &analyst->last_labels;

    for (const Op *op = ops; op < ops + count; op++) {
        for (size_t i = 0; i < op->usage->nclaims; i++) {
            const Claim *claim = &op->usage->claims[i];
            cycles[claim->resource] += claim->cycles;
            used |= claim->cycles ? bit_at(claim->resource) : 0;
            enclosing |=
                resources[claim->resource].super < 0 ? 0 : bit_at(resources[claim->resource].super);
        }
    }
    buf_clear(out);
    for (used &= ~enclosing; used; used &= used - 1) {
        buf_puts(out, out->length ? "+" : "");
        if (cycles[lowest_bit(used)] > 1)
            buf_printf(out, "%d*", cycles[lowest_bit(used)]);
        buf_puts(out, port_label(analyst, lowest_bit(used)));
    }
    return buf_text(out);
}
