#include "costs.h"

#include "lib/text.h"

Costs class_costs(const Model *model, const Records *records, const SchedClass *class)
{
    Costs costs = {.latency = class_latency(class) + class->latency_fraction, .uops = class->uops};

    class_own_cycles(model, class, costs.cycles);
    records_name_resources(records, model, class, costs.cycles);
    return costs;
}

int result_latency(const SchedClass *class, size_t result)
{
    return result < class->nlatencies ? class->latencies[result].cycles : class_latency(class);
}

int advance_between(const SchedClass *class, size_t read, size_t result)
{
    const unsigned write_id = result < class->nlatencies ? class->latencies[result].write_id : 0;

    for (size_t i = 0; i < class->nadvances; i++) {
        const ReadAdvance *advance = &class->advances[i];
        if (advance->use == read && (!advance->write_id || advance->write_id == write_id))
            return advance->cycles;
    }
    return 0;
}

int path_latency(const SchedClass *class, uint64_t reads, uint64_t results)
{
    int longest = 0;

    for (; reads; reads &= reads - 1) {
        for (uint64_t rest = results; rest; rest &= rest - 1) {
            const size_t result = (size_t)__builtin_ctzll(rest);
            const int cycles = result_latency(class, result) -
                               advance_between(class, (size_t)__builtin_ctzll(reads), result);
            longest = cycles > longest ? cycles : longest;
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
    buf_putc(list, '=');
    buf_puts(list, format_real(number, value, DECIMALS));
}

void list_add_cycles(Buf *list, const Model *model, const int cycles[RESOURCE_LIMIT])
{
    for (size_t i = 0; i < model->nresources; i++)
        if (cycles[i] > 0)
            list_add_pair(list, model->resources[i].name, cycles[i]);
}

static void add_number(Buf *list, int number, unsigned write_id)
{
    buf_printf(list, "%s%d", list->length ? " " : "", number);
    if (write_id)
        buf_printf(list, "/%u", write_id);
}

void list_add_latencies(Buf *list, const SchedClass *class)
{
    for (size_t i = 0; i < class->nlatencies; i++)
        add_number(list, class->latencies[i].cycles, class->latencies[i].write_id);
}

void list_add_advances(Buf *list, const SchedClass *class)
{
    for (size_t i = 0; i < class->nadvances; i++) {
        add_number(list, class->advances[i].use, class->advances[i].write_id);
        buf_printf(list, "=%d", class->advances[i].cycles);
    }
}
