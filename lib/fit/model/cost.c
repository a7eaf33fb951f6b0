#include "cost.h"

#include "lib/order.h"
#include "lib/text.h"

#include <math.h>

const char *const field_names[FIELD_COUNT] = {"latency", "latencies", "advances", "uops",
                                              "resources"};

Cost cost_of_class(const Model *model, const SchedClass *class)
{
    return (Cost){.latency = class_latency(class) + class->latency_fraction,
                  .ports = ports_of_class(model, class)};
}

bool field_equal(Field field, const Cost *a, const Cost *b)
{
    switch (field) {
    case FIELD_LATENCY:
        return a->latency == b->latency;
    case FIELD_LATENCIES:
        return !memcmp(&a->results, &b->results, sizeof a->results);
    case FIELD_ADVANCES:
        return !memcmp(&a->advances, &b->advances, sizeof a->advances);
    case FIELD_UOPS:
        return a->ports.uops == b->ports.uops;
    default:
        return ports_equal(&a->ports, &b->ports);
    }
}

void field_copy(Field field, Cost *to, const Cost *from)
{
    if (field == FIELD_LATENCY) {
        to->latency = from->latency;
    } else if (field == FIELD_LATENCIES) {
        to->results = from->results;
    } else if (field == FIELD_ADVANCES) {
        to->advances = from->advances;
    } else if (field == FIELD_UOPS) {
        to->ports.uops = from->ports.uops;
    } else {
        to->ports.count = from->ports.count;
        memmove(to->ports.uses, from->ports.uses, sizeof to->ports.uses);
    }
}

bool costs_agree(Quantity quantity, const Cost *a, const Cost *b)
{
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (field_quantity(field) == quantity && !field_equal(field, a, b))
            return false;
    return true;
}

int result_latency(const SchedClass *class, size_t result)
{
    return result < class->nlatencies ? class->latencies[result].cycles : class_latency(class);
}

static unsigned write_id(const SchedClass *class, size_t result)
{
    return result < class->nlatencies ? class->latencies[result].write_id : 0;
}

int advance_between(const SchedClass *class, size_t read, size_t result)
{
    for (size_t i = 0; i < class->nadvances; i++) {
        const ReadAdvance *advance = &class->advances[i];
        if (advance->use == read &&
            (!advance->write_id || advance->write_id == write_id(class, result)))
            return advance->cycles;
    }
    return 0;
}

int cost_result(const SchedClass *class, const Cost *cost, size_t result)
{
    const int own = result_latency(class, result), longest = (int)lround(cost->latency);

    if (cost->results.count)
        return result < (size_t)cost->results.count ? cost->results.cycles[result] : longest;
    return own == class_latency(class) || own > longest ? longest : own;
}

static bool is_known(const Advances *advances, size_t read)
{
    return read < READ_LIMIT && advances->known >> read & 1;
}

int cost_advance(const SchedClass *class, const Cost *cost, size_t read, size_t result)
{
    return is_known(&cost->advances, read) ? cost->advances.cycles[read]
                                           : advance_between(class, read, result);
}

int cost_path(const SchedClass *class, const Cost *cost, uint64_t reads, uint64_t results)
{
    int longest = 0;

    for (; reads; reads &= reads - 1) {
        for (uint64_t rest = results; rest; rest &= rest - 1) {
            const size_t result = (size_t)__builtin_ctzll(rest);
            const int cycles = cost_result(class, cost, result) -
                               cost_advance(class, cost, (size_t)__builtin_ctzll(reads), result);
            longest = MAX(longest, cycles);
        }
    }
    return longest;
}

void list_add_word(Buf *list, const char *word)
{
    if (list->length)
        buf_putc(list, ' ');
    buf_puts(list, word);
}

void list_add_pair(Buf *list, const char *key, double value)
{
    char number[NUMBER_SIZE];

    list_add_word(list, key);
    buf_printf(list, "=%s", format_real(number, value, DECIMALS));
}

static void add_number(Buf *list, int number, unsigned write)
{
    buf_printf(list, "%s%d", list->length ? " " : "", number);
    if (write)
        buf_printf(list, "/%u", write);
}

static void add_advance(Buf *list, ReadAdvance advance)
{
    add_number(list, advance.use, advance.write_id);
    buf_printf(list, "=%d", advance.cycles);
}

static void spell_advances(const SchedClass *class, const Advances *advances, Buf *list)
{
    size_t own = 0;

    for (uint16_t read = 0; read < READ_LIMIT || own < class->nadvances; read++) {
        for (; own < class->nadvances && class->advances[own].use <= read; own++)
            if (!is_known(advances, class->advances[own].use))
                add_advance(list, class->advances[own]);
        if (is_known(advances, read) && advances->cycles[read])
            add_advance(list, (ReadAdvance){read, 0, advances->cycles[read]});
    }
}

void field_spell(Field field, const Model *model, const SchedClass *class, const Cost *cost,
                 Buf *text)
{
    const size_t nresults = cost->results.count ? (size_t)cost->results.count : class->nlatencies;
    char number[NUMBER_SIZE];

    if (field == FIELD_LATENCY || field == FIELD_UOPS)
        buf_puts(text,
                 format_real(number, field == FIELD_UOPS ? cost->ports.uops : cost->latency, 2));
    for (size_t i = 0; field == FIELD_LATENCIES && i < nresults; i++)
        add_number(text, cost_result(class, cost, i), write_id(class, i));
    if (field == FIELD_ADVANCES)
        spell_advances(class, &cost->advances, text);
    for (size_t i = 0; field == FIELD_RESOURCES && i < cost->ports.count; i++)
        list_add_pair(text, model->resources[cost->ports.uses[i].resource].name,
                      cost->ports.uses[i].cycles);
}
