#include "port_names.h"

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

    buf_clear(stem);
    buf_clear(number);
    buf_printf(stem, "%.*s%s", (int)length - (numbered ? 4 : 0), name,
               numbered || !length ? "p" : "");
    if (!*digits || port->units > 1)
        buf_puts(number, digits);
    else
        buf_printf(number, value < 16 ? "%lX" : "[%lu]", value);
}

const char *port_label(PortNames *names, int resource)
{
    const Machine *machine = names->machine;
    Buf label = {0}, stem = {0}, last_stem = {0}, number = {0};

    if (names->labels[resource])
        return names->labels[resource];
    for (uint64_t rest = machine->ports[resource].members; rest; rest &= rest - 1) {
        split_name(machine, &machine->ports[lowest_bit(rest)], &stem, &number);
        if (!number.length || machine->ports[lowest_bit(rest)].units > 1 ||
            strcmp(buf_text(&stem), buf_text(&last_stem)) != 0)
            buf_printf(&label, "%s%s", label.length ? "/" : "", buf_text(&stem));
        buf_puts(&label, buf_text(&number));
        buf_clear(&last_stem);
        buf_puts(&last_stem, number.length ? buf_text(&stem) : "");
    }
    names->labels[resource] = arena_strdup(&names->arena, buf_text(&label));
    buf_free(&label);
    buf_free(&stem);
    buf_free(&last_stem);
    buf_free(&number);
    return names->labels[resource];
}

/* Whether the opcode holds just these units, and nothing else for longer. */
static bool relies_on(const PortNames *names, const char *opcode, uint64_t members)
{
    const Machine *machine = names->machine;
    int cycles[RESOURCE_LIMIT], longest = 0, here = 0;
    Resolved resolved;

    if (!glossary_resolve(names->glossary, opcode, &resolved))
        return false;
    class_own_cycles(machine->model, resolved.class, cycles);
    for (int r = 0; r < machine->nports; r++) {
        longest = max_int(longest, cycles[r]);
        here = max_int(here, machine->ports[r].members == members ? cycles[r] : 0);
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

/* "load" covers "vector load", and "vector add" with "vector shift" is "vector add and shift". */
static void add_purposes(Buf *out, const PortNames *names, uint64_t members, EntryKind least)
{
    const GlossaryEntry *entries;
    const size_t count = glossary_entries(names->glossary, &entries);
    const char *first = NULL;

    for (size_t i = 0; i < count; i++) {
        const char *purpose = entries[i].value;

        if (entries[i].kind > (first ? ENTRY_PORT : least) ||
            (first && !strcmp(last_word(first), last_word(purpose))) ||
            !relies_on(names, entries[i].opcodes, members))
            continue;
        if (first) {
            const size_t shared = (size_t)(last_word(first) - first);
            buf_printf(out, "and %s ",
                       strncmp(first, purpose, shared) != 0 ? purpose : purpose + shared);
            return;
        }
        first = purpose;
        buf_printf(out, "%s ", purpose);
    }
}

/* Appends "the two load ports", if the resource has a purpose of at least that kind. */
static bool say_purpose(Buf *out, const PortNames *names, int resource, EntryKind least)
{
    const Port *port = &names->machine->ports[resource];
    Buf purposes = {0};

    add_purposes(&purposes, names, port->members, least);
    const bool known = purposes.length;
    if (known)
        buf_printf(out, "the %s%sport%s", count_of(port), buf_text(&purposes),
                   port->units > 1 ? "s" : "");
    buf_free(&purposes);
    return known;
}

/* Appends "one of the two load ports", for the smallest group around it that has a purpose. */
static bool say_group(Buf *out, const PortNames *names, int resource)
{
    const Port *ports = names->machine->ports, *port = &ports[resource];
    Buf group = {0};
    int units = INT_MAX;

    for (int r = 0; r < names->machine->nports; r++) {
        Buf text = {0};
        if (ports[r].units < units && ports[r].units > port->units &&
            !(port->members & ~ports[r].members) && say_purpose(&text, names, r, ENTRY_PORT)) {
            buf_free(&group);
            group = text, units = ports[r].units;
        }
    }
    if (units < INT_MAX)
        buf_printf(out, "%sof %s", port->units > 1 ? count_of(port) : "one ", buf_text(&group));
    buf_free(&group);
    return units < INT_MAX;
}

/* Appends "the three load and store ports" for a resource that others are parts of. */
static bool say_parts(Buf *out, const PortNames *names, int resource)
{
    const Machine *machine = names->machine;
    Buf purposes = {0};

    for (int r = 0; r < machine->nports; r++) {
        Buf own = {0};
        if (machine->model->resources[r].super == resource)
            add_purposes(&own, names, machine->ports[r].members, ENTRY_PORT);
        buf_printf(&purposes, "%s%s", purposes.length && own.length ? "and " : "", buf_text(&own));
        buf_free(&own);
    }
    const bool known = purposes.length;
    if (known)
        buf_printf(out, "the %s%sports", count_of(&machine->ports[resource]), buf_text(&purposes));
    buf_free(&purposes);
    return known;
}

const char *port_description(PortNames *names, int resource)
{
    const Port *port = &names->machine->ports[resource];
    Buf text = {0};

    if (names->descriptions[resource])
        return names->descriptions[resource];
    if (say_purpose(&text, names, resource, ENTRY_PORT) || say_group(&text, names, resource) ||
        say_purpose(&text, names, resource, ENTRY_MINOR_PORT) || say_parts(&text, names, resource))
        buf_printf(&text, " (%s)", port_label(names, resource));
    else
        buf_printf(&text, "the %sport%s %s", count_of(port), port->units > 1 ? "s" : "",
                   port_label(names, resource));
    names->descriptions[resource] = arena_strdup(&names->arena, buf_text(&text));
    buf_free(&text);
    return names->descriptions[resource];
}

const char *limit_description(PortNames *names, Limit limit)
{
    if (!*limit.name)
        return "";
    return limit.bound == BOUND_PORT ? port_description(names, limit.resource)
                                     : bound_phrase(limit.name);
}

void add_port_labels(Buf *out, PortNames *names, const Op *ops, size_t count)
{
    const Resource *resources = names->machine->model->resources;
    int cycles[RESOURCE_LIMIT] = {0};
    uint64_t used = 0, enclosing = 0;
    const char *plus = "";

    for (const Op *op = ops; op < ops + count; op++) {
        for (size_t i = 0; i < op->usage->nclaims; i++) {
            const Claim *claim = &op->usage->claims[i];
            cycles[claim->resource] += claim->cycles;
            used |= claim->cycles ? bit_at(claim->resource) : 0;
            enclosing |=
                resources[claim->resource].super < 0 ? 0 : bit_at(resources[claim->resource].super);
        }
    }
    for (used &= ~enclosing; used; used &= used - 1, plus = "+") {
        buf_puts(out, plus);
        if (cycles[lowest_bit(used)] > 1)
            buf_printf(out, "%d*", cycles[lowest_bit(used)]);
        buf_puts(out, port_label(names, lowest_bit(used)));
    }
}
