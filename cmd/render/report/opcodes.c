/* Predicted points as a table of instructions, with columns for each CPU. */
#include "section.h"

#include <math.h>

enum { CPU_LIMIT = 64 };

/* The predictions of one kind for an entry on a CPU. */
typedef struct {
    bool asked;
    bool at_most; /* the greatest includes a helper's time */
    Sample given;
} Range;

typedef struct {
    Range latency, throughput;
    const Row *costs; /* the point that gives the micro-ops and ports */
} Figures;

/* An opcode, or a pair of its operands. */
typedef struct Entry {
    const char *opcode, *detail; /* the assembly, or the operands */
    const struct Entry *parent;
    Figures cpus[];
} Entry;

bool only_predicted(Rows points)
{
    bool predicted = false;

    for (const Row *row = points.list; row != rows_end(points); row++) {
        if (*row_text(row, "value") || *row_text(row, "verdict"))
            return false;
        predicted = predicted || *row_text(row, "predicted");
    }
    return predicted;
}

static void add_point(Range *range, const Row *point)
{
    const double value = row_number(point, "predicted");

    range->asked = true;
    if (!range->given.count || value > range->given.max)
        range->at_most = *row_text(point, "helpers") && !*row_text(point, "helper_latency");
    sample_include(&range->given, value);
}

static bool is_spread(const Range *range)
{
    return range->given.max - range->given.min >= 0.005;
}

static const char *range_cell(Arena *arena, const Range *range)
{
    if (!range->given.count)
        return range->asked ? "-" : "";
    return arena_printf(arena, "%s%s%s%s", is_spread(range) ? real(range->given.min, 2).text : "",
                        is_spread(range) ? ".." : "", range->at_most ? "≤" : "",
                        real(range->given.max, 2).text);
}

static void gather(Rows points, Map *cpus, Map *opcodes, Map *pairs)
{
    const size_t size = sizeof(Entry) + cpus->count * sizeof(Figures);
    SCOPED(buf_free) Buf key = {0};

    for (const Row *point = points.list; point != rows_end(points); point++) {
        const char *opcode = row_text(point, "opcode"), *text = row_text(point, "asm");
        const size_t cpu = map_intern(cpus, row_text(point, "cpu"));
        const bool latency = !strcmp(row_text(point, "mode"), "latency");
        Entry *entry = map_object(opcodes, TEXT_KEY(opcode), size);
        Figures *figures = &entry->cpus[cpu];

        if (!entry->opcode)
            *entry =
                (Entry){opcode, arena_copy(points.sheet->arena, text, strcspn(text, ";")), NULL};
        /* These two cases probe for idioms and false dependencies, and time no operand. */
        if (latency && has_word("same-register destination", row_text(point, "case")))
            continue;
        if (latency) {
            buf_format(&key, "%s\t%s", opcode, row_text(point, "info"));
            Entry *pair = map_object(pairs, key.data, key.length, size);
            *pair = (Entry){opcode, row_text(point, "info"), entry};
            add_point(&pair->cpus[cpu].latency, point);
            add_point(&figures->latency, point);
        } else if (!strcmp(row_text(point, "mode"), "inverse_throughput")) {
            add_point(&figures->throughput, point);
        }
        if (!figures->costs || !latency)
            figures->costs = point;
    }
}

static bool is_shown(const Entry *entry, size_t ncpus)
{
    for (size_t cpu = 0; entry->parent && cpu < ncpus; cpu++)
        if (is_spread(&entry->parent->cpus[cpu].latency))
            return true;
    return !entry->parent;
}

static Section make_table(Arena *arena, const char *type, const char *keys, const Map *entries,
                          const Map *cpus)
{
    static const char *const figures[] = {"latency", "throughput", "uops", "ports"};
    Rows rows = rows_of_type(arena, type);

    add_columns(rows, keys);
    for (size_t cpu = 0; cpu < cpus->count; cpu++)
        for (size_t i = 0; i < COUNT(figures); i++)
            add_column(rows, arena_printf(arena, "%s %s", cpus->entries[cpu].key, figures[i]));
    for (size_t i = 0; i < entries->count; i++) {
        const Entry *entry = entries->entries[i].value;
        if (!is_shown(entry, cpus->count))
            continue;
        const char **cell = add_row(&rows)->cells;
        *cell++ = entry->opcode;
        *cell++ = entry->detail;
        for (const Figures *on = entry->cpus; on < entry->cpus + cpus->count; on++) {
            *cell++ = range_cell(arena, &on->latency);
            *cell++ = range_cell(arena, &on->throughput);
            *cell++ = row_text(on->costs, "predicted_uops");
            *cell++ = row_text(on->costs, "predicted_ports");
        }
    }
    return section_of(rows, rows.count);
}

Sections sections_of_opcodes(Rows points)
{
    SCOPED(map_free) Map cpus = {0}, opcodes = {0}, pairs = {0};
    Arena *arena = points.sheet->arena;

    for (const Row *point = points.list; point != rows_end(points); point++)
        map_intern(&cpus, row_text(point, "cpu"));
    if (cpus.count > CPU_LIMIT)
        die("an instruction table has at most %d CPUs, not %zu; -p draws the points as they are",
            CPU_LIMIT, cpus.count);
    gather(points, &cpus, &opcodes, &pairs);
    const Section by_opcode = make_table(arena, "opcodes", "opcode asm", &opcodes, &cpus);
    const Section by_pair = make_table(arena, "operands", "opcode operands", &pairs, &cpus);
    return (Sections){{by_opcode, by_pair}, by_pair.rows.count ? 2 : 1};
}
