/* Plain words for the names and keywords in streams. */
#include "sheet.h"

typedef struct {
    const char *table; /* NULL for any */
    const char *column, *label, *meaning;
} Term;

/* The first that fits is taken. */
static const Term terms[] = {
    {"overview", "share", "time %", "the share of the whole run, with the functions that it calls"},
    {"overview", "trips", "trips %", "how many of the loop's iterations take this path"},
    {"overview", "cycles_per_iteration", "cycles",
     "predicted for one iteration; with ≥ it takes at least that"},
    {"overview", "measured", NULL, "cycles for one iteration, timed on the hardware"},
    {"overview", "gap", "gap %", "the prediction less the measurement, as a share of the latter"},
    {"overview", "per_byte", NULL, "cycles for each byte that the loop moves through"},
    {"overview", "per_flop", NULL, "cycles for each floating-point operation"},
    {"overview", "limit", "limited by", NULL},
    {"overview", "assumes", "caveats", NULL},
    {"own-lines", "callee", "calls", NULL},
    {"hot-functions", "time", "self %", NULL},
    {"hot-functions", "cycles", "self cycles", NULL},
    {"hot-functions", "inclusive", "with callees %", NULL},
    {"cpus", "retiring", "useful work", NULL},
    {"cpus", "bad_speculation", "branches", NULL},
    {"cpus", "core", "execution", NULL},
    {"assembly", "executions", "runs", NULL},
    {"bounds", "description", "limit", NULL},
    {"bounds", "cycles", NULL, "what an iteration would need if this were the only limit"},
    {"bounds", "lifted_cycles", "if lifted", "the cycles that the others would need without it"},
    {"bounds", "busy", NULL,
     "the cycles of the busiest of these ports in the run, with all the other work that it took"},
    {"critical", "distance", NULL, "how many iterations later the result is used"},
    {"critical", "latency", NULL, "cycles until the next step can start"},
    {"what-if", "description", "change", NULL},
    {"what-if", "cycles", NULL, "for one iteration, after the change"},
    {"listing", "executions", NULL, "how often it ran; its blame is for all of them"},
    {"sequence", "probability", "how often %", NULL},
    {"changes", "chain", NULL, "the operands that the snippet times, as LLVM numbers them"},
    {"changes", "class_label", "class", NULL},
    {"changes", "old_value", "measured before", NULL},
    {"changes", "value", "measured", NULL},
    {"changes", "old_expected", "model before", NULL},
    {"changes", "expected", "model", NULL},
    {"cyclediff", "percent", "change %", "in the cycles for one unit of work"},
    {"run-verdicts", "percent", "change %", NULL},
    {"run-verdicts", "explanation", "why", NULL},
    {"run-changes", "explanation", "change, as a share of the old total", NULL},
    {"cyclediff", "unit", NULL, "the work that was compared"},
    {"cyclediff", "old_cycles", NULL, "for one iteration, however much work it does"},
    {"points", "class_label", "class", NULL},
    {"points", "value", "measured", NULL},
    {NULL, "usage", "use", "instructions in a million of real code that have this opcode"},
    {NULL, "time", "time %", NULL},
    {NULL, "saves", "saves %", NULL},
    {NULL, "l1_misses", "L1 misses", NULL},
    {NULL, "l2_misses", "L2 misses", NULL},
    {NULL, "l3_misses", "L3 misses", NULL},
    {NULL, "index", "#", NULL},
    {NULL, "text", "instruction", NULL},
    {NULL, "place", "line", NULL},
    {NULL, "source_text", "source", NULL},
    {NULL, "percent", "%", NULL},
    {NULL, "instruction_share", "time %", "the share of the run's samples that fell here"},
    {NULL, "blame", NULL, "the cycles of the binding limit that are due to this instruction"},
    {NULL, "latency", NULL, "cycles until the result can be used"},
    {NULL, "uops", NULL, "the micro-ops that it is split into"},
    {NULL, "ports", NULL,
     "where it runs; 01 or 0/1 is either port, and + joins those that it needs together"},
    {NULL, "fusion", NULL,
     "macro-fused shares a slot with the instruction before it, micro-fused has two parts in one "
     "slot, and eliminated needs no port"},
    {"changes", "change", NULL,
     "mended and broke mean that the verdict changed, better and worse only the gap; doubtful is a "
     "change in a snippet that is no evidence, and moved one in the measurement alone"},
    {NULL, "hazard_text", "hazard", "why the hardware may be slower here than the model"},
    {NULL, "hex_address", "address", NULL},
    {NULL, "speedup", "speed-up", "how many times as fast the code would be"},
    {NULL, "rthroughput", NULL, "cycles from one independent copy to the next"},
    {NULL, "bypass_latency", "bypass", "the latency to another instruction of its class"},
    {NULL, "may_load", "load", NULL},
    {NULL, "may_store", "store", NULL},
    {NULL, "queue_wait", NULL, "cycles from dispatch until it starts"},
    {NULL, "ready_wait", NULL, "those of them in which it had its operands, but no port"},
    {NULL, "retire_wait", NULL, "cycles from its end until it retires"},
    {NULL, "total_uops", "micro-ops", NULL},
    {NULL, "total_cycles", NULL, "from an empty pipeline to the last retirement"},
    {NULL, "ipc", "IPC", "instructions per cycle"},
    {NULL, "uops_per_cycle", "micro-ops per cycle", NULL},
    {NULL, "dispatch_width", NULL, "micro-ops that can enter the core in a cycle"},
    {NULL, "block_rthroughput", NULL,
     "cycles for an iteration if nothing had to wait for a result, as llvm-mca counts them"},
    {NULL, "rob_size", "size", NULL},
    {NULL, "rob_maximum", "maximum", NULL},
    {NULL, "rob_average", "average", NULL},
};

/* A column, a keyword in it, and the words for that. */
static const char *const keywords[][3] = {
    {"stall", "RAT", "RAT: no free register"},
    {"stall", "RCU", "RCU: reorder buffer full"},
    {"stall", "SCHEDQ", "SCHEDQ: scheduler full"},
    {"stall", "LQ", "LQ: load queue full"},
    {"stall", "SQ", "SQ: store queue full"},
    {"stall", "GROUP", "GROUP: dispatch group rules"},
    {"stall", "USH", "USH: other hazards"},
    {"cause", "pressure", "pressure rose"},
    {"cause", "resources", "from busy units"},
    {"cause", "resource", "from one unit"},
    {"cause", "data", "from dependencies"},
    {"cause", "register", "through registers"},
    {"cause", "memory", "through memory"},
    {"fusion", "macro", "macro-fused"},
    {"fusion", "micro", "micro-fused"},
};

void label_column(Arena *arena, const Sheet *sheet, Column *column)
{
    const Term *term = terms, *const end = terms + COUNT(terms);

    column->label = column->name;
    if (sheet->type->kind == SHEET_PLAIN)
        return;
    while (term < end && (strcmp(term->column, column->name) != 0 ||
                          (term->table && strcmp(term->table, sheet->type->name) != 0)))
        term++;
    column->meaning = term < end ? term->meaning : NULL;
    if (term < end && term->label) {
        column->label = term->label;
    } else if (sheet->type->kind != SHEET_GRID) {
        char *label = arena_strdup(arena, column->name);
        for (char *c = label; (c = strchr(c, '_'));)
            *c = ' ';
        column->label = label;
    }
}

static void explain_assumptions(Buf *out, Rows rows, int column)
{
    SCOPED(map_free) Map words = {0};
    char word[SHOWN_SIZE];

    for (const Row *row = rows.list; row != rows_end(rows); row++)
        for (const char *list = row->cells[column]; take_word(&list, word);)
            if (map_is_new(&words, TEXT_KEY(word)) && assumption_meaning(word))
                buf_printf(out, "%s\t%s\n", word, assumption_meaning(word));
}

void explain_terms(Buf *out, Rows rows, Columns columns)
{
    for (const Column *column = columns.list; column < columns.list + columns.count; column++) {
        if (column->meaning)
            buf_printf(out, "%s\t%s\n", column->label, column->meaning);
        else if (rows.sheet->type->kind != SHEET_PLAIN && !strcmp(column->name, "assumes"))
            explain_assumptions(out, rows, column->at);
    }
}

const char *cell_words(const char *column, const char *text)
{
    for (size_t i = 0; *text && i < COUNT(keywords); i++)
        if (!strcmp(text, keywords[i][1]) && !strcmp(column, keywords[i][0]))
            return keywords[i][2];
    return text;
}
