/*
 * Follows the few kinds of value that a switch is compiled to, through the function in order of
 * address. On x86:
 *
 *     lea    table(%rip), %rdx        rdx: the ADDRESS of the table
 *     cmp    $5, %eax
 *     ja     default                  so it has 6 entries
 *     movslq (%rdx,%rax,4), %rax      rax: an ENTRY of it, 4 bytes with a sign
 *     add    %rdx, %rax               rax: that entry, counted from the table
 *     jmp    *%rax
 *
 * Order of address is not order of execution, so a table counts only as far as its entries lead
 * to instructions of the function.
 */
#include "body.h"

#include "cmd/disasm/object/contents.h"
#include "lib/isa/semantics.h"

enum { SHARER_LIMIT = 64, ENTRY_LIMIT = 4096, PAGE = 4096 };

typedef struct {
    size_t section; /* counts only in a file that is not linked */
    uint64_t address;
} Pointer;

typedef enum {
    UNKNOWN,
    ADDRESS,
    SLOT, /* somewhere in a table */
    ENTRY,
    FUNCTION, /* the word at a fixed address, as in the GOT: a jump there is a tail call */
} ValueKind;

typedef struct {
    ValueKind kind;
    Pointer table; /* or the address itself */
    /* An entry leads to base + (entry << shift). */
    unsigned width, shift;
    bool is_signed, has_base;
    Pointer base;
} Value;

typedef struct {
    uint32_t step;
    Value entry;
    uint64_t bound; /* how many entries its guard allows; 0 without one */
    size_t sharers; /* of its table, if it is the first of them */
} Jump;

typedef struct {
    Listing *listing;
    const Step *step;
    Semantics does;
    Value values[GENERAL_REGISTERS], loaded;
    Value addresses[GENERAL_REGISTERS]; /* the last ADDRESS of each: set-up is often far from use */
    uint64_t written;                   /* a bit for each register, since the last jump */
    uint64_t constant, bound;           /* from the last comparison, and the last guard */
} Scan;

static Value value_of(const Scan *scan, uint8_t reg)
{
    return reg < GENERAL_REGISTERS ? scan->values[reg] : reg == LOADED ? scan->loaded : (Value){0};
}

static Value base_of(const Scan *scan, uint8_t reg)
{
    return reg < GENERAL_REGISTERS && !(scan->written >> reg & 1) ? scan->addresses[reg]
                                                                  : value_of(scan, reg);
}

/* The address that the step's relocation gives, or else `plain`. */
static Value address_value(const Scan *scan, uint64_t plain)
{
    const Fixup *fixup = step_fixup(scan->listing, scan->step);

    if (!fixup)
        return (Value){.kind = ADDRESS,
                       .table = {span_of(scan->listing, scan->step)->section, plain}};
    return (Value){.kind = fixup->section != 0 ? ADDRESS : UNKNOWN,
                   .table = {fixup->section,
                             fixup->value + (uint64_t)listing_addend(scan->listing, scan->step)}};
}

/* The sum of two registers, the second shifted. */
static Value add(const Scan *scan, uint8_t first, uint8_t second, unsigned shift)
{
    const bool swaps = value_of(scan, first).kind == ENTRY && value_of(scan, second).kind != ENTRY;
    const Value base = base_of(scan, swaps ? second : first);
    Value other = value_of(scan, swaps ? first : second);

    if (other.kind == ENTRY && !other.has_base && base.kind == ADDRESS) {
        other.has_base = true;
        other.base = base.table;
        other.shift = shift;
        other.is_signed |= scan->does.facts[FACT_SIGNED];
        return other;
    }
    if (other.kind != ADDRESS)
        other = base.kind == ADDRESS ? base : base_of(scan, second);
    return (Value){.kind = other.kind == ADDRESS ? SLOT : UNKNOWN, .table = other.table};
}

/* A fixed address, alone or with a scaled index. Where an instruction is one word, an address is
 * built in two steps, and a number that is too small for the first is just a number. */
static Value fixed_value(const Scan *scan, const Sum *sum, bool is_address)
{
    const bool is_upper_half = !scan->listing->target->byte_aligned && sum->constant >= PAGE;
    Value value = {0};

    if (is_address || is_upper_half || sum->is_relative || step_fixup(scan->listing, scan->step))
        value = address_value(scan, (uint64_t)sum->constant);
    if (sum->nterms > 0 && value.kind == ADDRESS)
        value.kind = SLOT;
    return value;
}

static Value value_of_sum(const Scan *scan, const Sum *sum, bool is_address)
{
    const bool is_relocated = step_fixup(scan->listing, scan->step);
    Value value = {0};

    if (sum->nterms == 0 || (is_relocated && scan->listing->target->byte_aligned) ||
        (sum->nterms == 1 && sum->terms[0].factor != 1))
        return fixed_value(scan, sum, is_address);
    if (sum->nterms == 1) {
        value = value_of(scan, sum->terms[0].reg);
    } else if (sum->nterms == 2 && sum->terms[0].factor > 0 && sum->terms[1].factor > 0) {
        const size_t scaled = sum->terms[0].factor == 1;

        value = add(scan, sum->terms[!scaled].reg, sum->terms[scaled].reg,
                    (unsigned)__builtin_ctzll((uint64_t)sum->terms[scaled].factor));
    }
    /* Under a relocation the first step has told all of an address. */
    if (!is_relocated)
        value.table.address += (uint64_t)sum->constant;
    return value.kind == ADDRESS || value.kind == SLOT || sum->constant == 0 ? value : (Value){0};
}

static Value load(const Scan *scan, const Access *access)
{
    Value from = value_of_sum(scan, &access->address, true);
    const bool is_got = access->address.nterms == 0 && from.kind == UNKNOWN;

    /* The index of one table may be an entry of another, as in printf. */
    if (from.kind == ENTRY && from.has_base)
        from = (Value){.kind = SLOT, .table = from.base};
    if (access->width == sizeof(uint64_t) && (from.kind == ADDRESS || is_got))
        return (Value){.kind = FUNCTION};
    if (from.kind != SLOT || access->width == 0 || access->width > sizeof(uint64_t))
        return (Value){0};
    return (Value){.kind = ENTRY,
                   .table = from.table,
                   .width = access->width,
                   .is_signed = access->width >= sizeof(uint32_t)};
}

static void note_guard(Scan *scan)
{
    const Comparison *comparison = &scan->does.comparison;

    if (comparison->bits && !comparison->adds && comparison->right.nterms == 0)
        scan->constant = (uint64_t)comparison->right.constant + 1;
    else if (scan->step->flow == FLOW_BRANCH)
        scan->bound = scan->does.facts[FACT_GUARDS] ? scan->constant : 0;
}

static void write_register(Scan *scan, uint8_t reg, Value value)
{
    if (reg >= GENERAL_REGISTERS)
        return;
    scan->written |= UINT64_C(1) << reg;
    scan->values[reg] = value;
    if (value.kind == ADDRESS)
        scan->addresses[reg] = value;
}

static void run_step(Scan *scan)
{
    const Semantics *does = &scan->does;
    Value results[COUNT(does->assignments)];

    for (size_t i = 0; i < does->nassignments; i++)
        results[i] = value_of_sum(scan, &does->assignments[i].value, false);
    for (size_t i = 0; i < does->nwrites; i++)
        write_register(scan, does->writes[i], (Value){0});
    for (size_t i = 0; i < does->nassignments; i++)
        write_register(scan, does->assignments[i].reg, results[i]);
}

static bool parse_step(Listing *listing, const Step *step, Insn *insn)
{
    SCOPED(buf_free) Buf why = {0};

    if (!listing->facts)
        listing->facts = facts_open(isa_open(listing->target->name));
    return listing_decode(listing, step) &&
           insn_parse(facts_isa(listing->facts), buf_text(&listing->decoded.instruction),
                      buf_text(&listing->decoded.prefixes), insn, &why);
}

/* Returns where the step jumps to, if it is an indirect jump. */
static Value evaluate(Scan *scan, const Step *step)
{
    Semantics *does = &scan->does;
    Value target = {0};
    Insn insn;

    if (!parse_step(scan->listing, step, &insn))
        return target;
    scan->step = step;
    semantics_find(scan->listing->facts, &(Site){&insn, step->address, step->size, 0, 0}, does);
    note_guard(scan);
    scan->loaded =
        does->naccesses == 1 && does->accesses->loads ? load(scan, does->accesses) : (Value){0};
    if (step->flow == FLOW_NEXT)
        run_step(scan);
    else if (does->naccesses > 0 || does->nreads > 0)
        target = value_of(scan, does->naccesses > 0 ? LOADED : does->reads[0]);
    if (!runs_on(step)) {
        memset(scan->values, 0, sizeof scan->values);
        scan->written = 0;
    }
    return target;
}

/* Whether the code from this step on runs into an indirect jump. */
static bool leads_to_jump(const Body *body, uint32_t i)
{
    while (i + 1 < body->count && runs_on(&body->steps[i]))
        i++;
    return is_indirect_jump(&body->steps[i]);
}

/* Marks the tail calls, and returns how many jumps have a table. A near pass reads only the code
 * that runs into a jump, which mostly sets up the table too. */
static size_t find_jumps(Scan *scan, Body *body, Jump *jumps, bool is_near)
{
    size_t count = 0;
    bool is_read = true;

    for (uint32_t i = 0; i < body->count; i++) {
        Step *step = &body->steps[i];

        if (is_near && (i == 0 || !runs_on(step - 1)))
            is_read = leads_to_jump(body, i);

        const Value value = step->decodes && is_read ? evaluate(scan, step) : (Value){0};

        if (is_indirect_jump(step) && value.kind == ENTRY)
            jumps[count++] = (Jump){i, value, scan->bound, 0};
        step->is_tail_call = is_indirect_jump(step) && value.kind == FUNCTION;
        if (!runs_on(step))
            scan->constant = scan->bound = 0;
    }
    return count;
}

static Pointer read_entry(const Span *span, const Value *entry, uint64_t at)
{
    const Fixup *fixup = span_fixup(span, at, 1);
    const uint64_t bits = contents_number(span_contents(span), at - span->address, entry->width);
    const uint64_t number = entry->is_signed ? sign_extend(bits, 8 * (size_t)entry->width) : bits;

    if (fixup) {
        /* A difference of two labels is one relocation, relative to the entry, or a pair. */
        const bool is_pair = fixup + 1 < span->fixups + span->nfixups && fixup[1].address == at;

        fixup += is_pair && fixup->section == span->section;
        return (Pointer){fixup->section,
                         fixup->value + (uint64_t)fixup->addend -
                             (entry->has_base && !is_pair ? at - entry->table.address : 0)};
    }
    return (Pointer){entry->base.section, entry->base.address + (number << entry->shift)};
}

/* `tables` has the start of each table of the function, where the one before it must end. */
static void read_table(Body *body, const Listing *listing, const Jump *jump, const Map *tables,
                       uint32_t *last_jump_to)
{
    const Value *entry = &jump->entry;
    const Image *image = &listing->image;
    const Span *span =
        image->span ? image->span(image->file, entry->table.section, entry->table.address) : NULL;
    const uint64_t count = jump->bound > 0 && jump->bound < ENTRY_LIMIT ? jump->bound : ENTRY_LIMIT;
    Pointer at = entry->table;

    /* Any small number leads to some instruction. */
    if (!span || (entry->width < 4 && jump->bound == 0))
        return;
    for (uint64_t i = 0; i < count && at.address - span->address + entry->width <= span->size &&
                         (i == 0 || !map_find(tables, VALUE_KEY(at)));
         i++, at.address += entry->width) {
        const Pointer target = read_entry(span, entry, at.address);
        const uint32_t to = body_find(body, listing, target.section, target.address);

        if (to == NONE && jump->bound == 0)
            return;
        if (to == NONE || to == 0 || last_jump_to[to] == jump->step + 1)
            continue;
        last_jump_to[to] = jump->step + 1;
        ARENA_PUSH(body->arena, body->cases, body->ncases, (Case){jump->step, to});
    }
}

static void set_leader(Body *body, uint32_t jump, uint32_t leader)
{
    const size_t size = body->count * sizeof *body->leaders;

    if (!body->leaders)
        body->leaders = memset(arena_alloc(body->arena, 1, size), 0xff, size);
    body->leaders[jump] = leader;
}

void jump_tables_read(Body *body, Listing *listing)
{
    Scan scan = {.listing = listing};
    SCOPED(map_free) Map tables = {0};
    size_t indirect = 0;

    for (uint32_t i = 0; i < body->count; i++)
        indirect += is_indirect_jump(&body->steps[i]);
    body->is_completed |= indirect > 0;
    if (indirect == 0)
        return;

    Jump *jumps = arena_alloc(body->arena, indirect, sizeof *jumps);
    uint32_t *last_jump_to = arena_alloc(body->arena, body->count, sizeof *last_jump_to);
    size_t count = find_jumps(&scan, body, jumps, true);

    /* The last pass knows the addresses that are set up further down. */
    for (int pass = 0; pass < 2 && count < indirect; pass++) {
        if (pass == 0)
            scan = (Scan){.listing = listing};
        count = find_jumps(&scan, body, jumps, false);
    }
    for (size_t i = 0; i < count; i++) {
        MapEntry *table = map_add(&tables, VALUE_KEY(jumps[i].entry.table));

        table->value = table->value ? table->value : &jumps[i];
        ((Jump *)table->value)->sharers++;
    }
    for (size_t i = 0; i < count; i++) {
        const Jump *first = map_get(&tables, VALUE_KEY(jumps[i].entry.table));

        if (first->sharers > SHARER_LIMIT)
            set_leader(body, jumps[i].step, first->step);
        if (first->sharers <= SHARER_LIMIT || first == &jumps[i])
            read_table(body, listing, &jumps[i], &tables, last_jump_to);
    }
}
