#include "benchmarks.h"

#include "lib/fit/points/blocked.h"

/* Enough for a latency of 6 on two pipes, or of 3 on four. */
enum { MOST_COPIES = 12 };
/* Enough for a latency of 1 beside a store that is forwarded in 8. */
enum { UPDATED_PLACES = 8 };

static void begin(Benchmark *benchmark)
{
    const Target *target = benchmark->form->machine->target;

    if (target->begin)
        target->begin(benchmark->form, &benchmark->setup);
    benchmark->is_set[FILE_GENERAL] = target->reserved;
}

static void finish_building(Benchmark *benchmark, PointWriter *writer)
{
    points_write(writer, benchmark);
    buf_free(&benchmark->setup);
    buf_free(&benchmark->body);
}

static void end_part(Benchmark *benchmark, PartKind kind)
{
    benchmark->kinds[benchmark->nparts] = kind;
    benchmark->ends[benchmark->nparts++] = benchmark->body.length;
}

static void set_up(Benchmark *benchmark, const Form *form, Units units, Holds holds)
{
    units.numbers &= ~benchmark->is_set[units.file];
    benchmark->is_set[units.file] |= units.numbers;
    for (; units.numbers; units.numbers &= units.numbers - 1)
        form->machine->target->set(form, first_unit(units), holds, &benchmark->setup);
}

/* Whether the next copy would wait for this one through that result, though it should not. A result
 * in a field needs no breaker: a throughput changes its register, and a latency has it in hand. */
static bool needs_breaker(const Benchmark *benchmark, const Port *result)
{
    const Form *form = benchmark->form;
    bool is_read = result->fixed.file == FILE_FLAGS && form->merges_flags;

    if (result->field != NO_FIELD)
        return form->clears_mask && result->holds == HOLDS_ONES;
    for (EACH_PORT(source, form))
        is_read |= !source->is_result && source->field == NO_FIELD &&
                   source->fixed.file == result->fixed.file &&
                   source->fixed.numbers == result->fixed.numbers;
    return is_read && !(benchmark->on_chain[result->fixed.file] & result->fixed.numbers);
}

static void add_copy(Benchmark *benchmark, const Choice *choice, unsigned place)
{
    const Form *form = benchmark->form;

    for (EACH_PORT(port, form))
        set_up(benchmark, form, units_of_port(form, choice, port), port->holds);
    form->machine->target->encode(form, choice->values, place, &benchmark->body);
    end_part(benchmark, PART_SUBJECT);
}

static void add_breakers(Benchmark *benchmark, const Choice *choice)
{
    const Form *form = benchmark->form;

    for (EACH_PORT(port, form)) {
        if (!port->is_result || !needs_breaker(benchmark, port))
            continue;
        form->machine->target->set(form, first_unit(units_of_port(form, choice, port)), port->holds,
                                   &benchmark->body);
        end_part(benchmark, PART_BREAKER);
    }
    if (form->stack_growth != 0) {
        form->machine->target->balance(form, &benchmark->body);
        end_part(benchmark, PART_BREAKER);
    }
}

/* ---- Throughput ---- */

/* Each copy writes other registers, so a dependency on the old result, true or false, is as far
 * back as it can be. A gather's mask is set again anyway. */
static bool move_results(const Form *form, Choice *choice)
{
    bool moved = form->opcode->flags & OPCODE_STORE;

    for (int field = 0; field < (int)form->nfields; field++) {
        if (!field_is_written(form, field))
            continue;
        if (form->clears_mask && form->fields[field].holds == HOLDS_ONES)
            continue;
        if (!choose_fresh(form, field, choice))
            return false;
        moved = true;
    }
    return moved;
}

void write_throughput(const Form *form, PointWriter *writer)
{
    Choice choice = {0};

    if (form->on_stack_top || !choose_all(form, NO_FIELD, NO_FIELD, &choice))
        return;
    Benchmark benchmark = {.form = form};
    unsigned copies = 0;

    begin(&benchmark);
    do {
        add_copy(&benchmark, &choice, copies);
        add_breakers(&benchmark, &choice);
    } while (++copies < MOST_COPIES && move_results(form, &choice));
    finish_building(&benchmark, writer);
}

/* ---- Ports ---- */

/* Fills `turns` from the first, with other registers for the results. Returns how many there are.
 */
static unsigned take_turns(const Form *form, Choice turns[], unsigned most)
{
    unsigned count = 1;

    for (Choice next = turns[0]; count < most && move_results(form, &next);)
        turns[count++] = next;
    return count;
}

/* Its vectors hold zeros, since the subject's data may be subnormal in its format. */
static void add_blocker(Benchmark *benchmark, const Choice *choice, unsigned place)
{
    const Form *form = benchmark->blocker;

    for (EACH_PORT(port, form))
        set_up(benchmark, form, units_of_port(form, choice, port),
               port->fixed.file == FILE_VECTOR ? HOLDS_ZERO : port->holds);
    form->machine->target->encode(form, choice->values, place, &benchmark->body);
    end_part(benchmark, PART_BLOCKER);
}

void write_alone(const Form *form, const char *blocked, PointWriter *writer)
{
    Choice copies[MOST_COPIES] = {0};

    if (!choose_all(form, NO_FIELD, NO_FIELD, copies))
        return;
    Benchmark benchmark = {form, .blocked = blocked ? blocked : NOTHING_BLOCKED,
                           .blocker = blocked ? form : NULL};

    begin(&benchmark);
    for (unsigned i = 0, count = take_turns(form, copies, MOST_COPIES); i < count; i++)
        add_copy(&benchmark, &copies[i], i);
    finish_building(&benchmark, writer);
}

void write_among(const Form *form, const Blocker *blocker, Mixing mixing, PointWriter *writer)
{
    enum { COPIES = 4 };
    const unsigned each = mixing.cycles * blocker->ports;
    Choice copies[COPIES] = {0}, turns[MOST_COPIES];

    if (!choose_all(form, NO_FIELD, NO_FIELD, copies) || COPIES * (1 + each) > PART_LIMIT)
        return;
    const unsigned ncopies = take_turns(form, copies, COPIES);
    turns[0] = copies[ncopies - 1];
    if (!choose_all(&blocker->form, NO_FIELD, NO_FIELD, turns))
        return;
    const unsigned nturns = take_turns(&blocker->form, turns, MOST_COPIES);
    Benchmark benchmark = {form, .special = mixing.special, .blocked = blocker->resource,
                           .blocker = &blocker->form, .nblockers = each};

    begin(&benchmark);
    for (unsigned copy = 0, step = 0; copy < COPIES; copy++) {
        add_copy(&benchmark, &copies[copy % ncopies], copy);
        for (; step < (copy + 1) * each && (!mixing.grouped || copy + 1 == COPIES); step++)
            add_blocker(&benchmark, &turns[step % nturns], BLOCKER_PLACE + step % COPIES);
    }
    finish_building(&benchmark, writer);
}

/* ---- Latency ---- */

static bool takes_one_cycle(File file)
{
    return file == FILE_GENERAL || file == FILE_FLAGS;
}

static void add_helper(Benchmark *benchmark, Unit from, Unit to)
{
    const Form *form = benchmark->form;

    form->machine->target->carry(form, from, to, &benchmark->body);
    end_part(benchmark, PART_HELPER);
    if (benchmark->helper_latency != UNKNOWN_LATENCY)
        benchmark->helper_latency = takes_one_cycle(from.file) && takes_one_cycle(to.file)
                                        ? benchmark->helper_latency + 1
                                        : UNKNOWN_LATENCY;
}

/* Every route leads through a general register. Two exclusive ors leave a general source as it was,
 * which an address or a divisor must be. */
static void add_route(Benchmark *benchmark, Choice *choice, Unit result, Unit source)
{
    Unit general = result;

    if (result.file != FILE_GENERAL) {
        general = choose_spare(benchmark->form, choice);
        set_up(benchmark, benchmark->form, (Units){FILE_GENERAL, 1U << general.number}, HOLDS_DATA);
        add_helper(benchmark, result, general);
    }
    add_helper(benchmark, general, source);
    if (source.file == FILE_GENERAL)
        add_helper(benchmark, general, source);
}

/* The same registers with those of the two ports exchanged. */
static bool exchange(const Form *form, const Port *from, const Port *to, Choice *choice)
{
    const Units source = units_of_port(form, choice, from);
    const Units result = units_of_port(form, choice, to);

    return from->field != NO_FIELD && to->field != NO_FIELD && from->holds == to->holds &&
           choose_exactly(form, from->field, result, choice) &&
           choose_exactly(form, to->field, source, choice);
}

/* In `op a, b; op b, a` the chain from b to a passes both copies, and one from a to a only one of
 * them. So neither a tied operand nor a false dependency hides the pair, and it needs no helper. */
static void add_link(Benchmark *benchmark, const Port *from, const Port *to, Choice choice,
                     unsigned place)
{
    const Units source = units_of_port(benchmark->form, &choice, from);
    const Units result = units_of_port(benchmark->form, &choice, to);
    Choice exchanged = choice;

    benchmark->on_chain[source.file] |= source.numbers;
    benchmark->on_chain[result.file] |= result.numbers;
    add_copy(benchmark, &choice, place);
    if (source.file != result.file || source.numbers != result.numbers) {
        if (exchange(benchmark->form, from, to, &exchanged)) {
            add_breakers(benchmark, &choice);
            add_copy(benchmark, &exchanged, place + 1);
            choice = exchanged;
        } else {
            add_route(benchmark, &choice, first_unit(result), first_unit(source));
        }
    }
    add_breakers(benchmark, &choice);
}

static bool updates_memory(const Form *form)
{
    return form->opcode->flags & OPCODE_LOAD && form->opcode->flags & OPCODE_STORE;
}

/* An update of one address would be a second chain, so such links take turns at several. */
static void write_pair(const Form *form, const Port *from, const Port *to, PointWriter *writer)
{
    const unsigned links = updates_memory(form) ? UPDATED_PLACES : 1;
    Choice choice = {0};

    if (!choose_all(form, from->field, to->field, &choice))
        return;
    Benchmark benchmark = {form, from->name, to->name,
                           .special = from->holds == HOLDS_ADDRESS ? "address" : NULL};

    begin(&benchmark);
    for (unsigned i = 0; i < links; i++)
        add_link(&benchmark, from, to, choice, 2 * i);
    finish_building(&benchmark, writer);
}

static void write_single(const Form *form, const Choice *choice, const char *from, const char *to,
                         const char *special, PointWriter *writer)
{
    Benchmark benchmark = {form, from, to, .special = special};

    begin(&benchmark);
    add_copy(&benchmark, choice, 0);
    add_breakers(&benchmark, choice);
    finish_building(&benchmark, writer);
}

/* xor a, a and its like may not wait for a at all, and mov a, a may not be eliminated. */
static void write_same_register(const Form *form, const Port *result, PointWriter *writer)
{
    SCOPED(buf_free) Buf names = {0};
    size_t count = 0;
    Choice choice = {0};
    bool possible = choose_all(form, result->field, NO_FIELD, &choice);

    for (EACH_PORT(port, form)) {
        if (port->is_result || port->field == NO_FIELD)
            continue;
        possible = possible && port->holds == HOLDS_DATA &&
                   choose_exactly(form, port->field, units_of_port(form, &choice, result), &choice);
        buf_printf(&names, "%s%s", count++ ? " " : "", port->name);
    }
    if (possible &&
        (count > 1 || (count && form->nports == 2 && strstr(form->opcode->name, "MOV"))))
        write_single(form, &choice, buf_text(&names), result->name, "same-register", writer);
}

/* op a, b repeated is no chain, unless the core waits for the old value of a. */
static void write_destination(const Form *form, const Port *result, PointWriter *writer)
{
    Choice choice = {0};

    for (EACH_PORT(port, form))
        if (!port->is_result && (port->field == result->field || port->holds == HOLDS_ADDRESS))
            return;
    if (choose_all(form, NO_FIELD, NO_FIELD, &choice))
        write_single(form, &choice, result->name, result->name, "destination", writer);
}

/* Indices and a gather's mask must keep their values, which no route does. */
static bool is_pair(const Form *form, const Port *from, const Port *to)
{
    const bool keeps =
        from->holds == HOLDS_ZERO || from->fixed.file == FILE_X87 ||
        (form->clears_mask && (from->holds == HOLDS_ONES || to->holds == HOLDS_ONES));

    /* A variety takes only the sources that it bears on, to the first result. */
    for (const Port *port = form->ports; form->variety && port < to; port++)
        if (port->is_result)
            return false;
    if (form->variety == INDEXED ? from->holds != HOLDS_INDEX
                                 : form->variety && from->holds != HOLDS_DATA)
        return false;
    return !from->is_result && to->is_result && !keeps &&
           (from->holds != HOLDS_ADDRESS || from->field != NO_FIELD);
}

void write_latencies(const Form *form, PointWriter *writer)
{
    const Port *first = form->ports;
    bool has_address = false;
    Choice choice = {0};

    if (!choose_all(form, NO_FIELD, NO_FIELD, &choice))
        return;
    for (EACH_PORT(from, form)) {
        has_address |= from->holds == HOLDS_ADDRESS && from->field != NO_FIELD;
        for (EACH_PORT(to, form))
            if (is_pair(form, from, to))
                write_pair(form, from, to, writer);
    }
    if (form->variety)
        return;
    if (form->on_stack_top)
        write_single(form, &choice, "ST0", "ST0", "", writer);
    else if (has_address && updates_memory(form) && !form->clears_mask)
        write_single(form, &choice, "memory", "memory", "", writer);
    if (form->nports > 0 && first->is_result && first->field != NO_FIELD) {
        write_same_register(form, first, writer);
        write_destination(form, first, writer);
    }
}
