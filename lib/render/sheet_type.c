/* The tables that the renderers know. */
#include "lib/render/sheet.h"

#include <string.h>

const SheetType plain_sheet = {SHEET_PLAIN, "Table", "", "", ""};

static const char summary_order[] =
    "region cpu cycles_per_iteration bound lifted_cycles lifted_bound ipc uops_per_cycle "
    "block_rthroughput dispatch_width iterations instructions total_cycles total_uops skipped "
    "error";

/* The first that fits is taken. A simulation's region and cpu are headings, and not columns. */
static const SheetType types[] = {
    {SHEET_POINTS, "Measurements", "mode opcode instructions value",
     "id cpu mode opcode config class cluster stable value expected delta verdict",
     "triple instructions snippet_value measurements info snippet min_instructions register_values "
     "validation_counters extra asm distance class_verdict class_distance class_id tolerance "
     "variant "
     "model_valid model_uops model_latencies model_rthroughput model_resources model_pressure "
     "expected_measurements class_differs"},
    {SHEET_CLASSES, "Scheduling classes", "class points mean expected verdict",
     "cpu mode class cluster stable points mean min max expected delta verdict", ""},
    {SHEET_PLAIN, "Model patch", "kind name field value", "cpu kind name field value when", ""},
    {SHEET_SUMMARY, "Summary", "region cycles_per_iteration", summary_order, ""},
    {SHEET_SUMMARY, "Summary", "region iterations total_cycles", summary_order, ""},
    {SHEET_BOUNDS, "Bounds", "limit cycles binding", "limit kind lifted_cycles cycles", "binding"},
    {SHEET_CRITICAL, "Critical chain", "step index text latency through",
     "index text through on distance latency", "step"},
    {SHEET_PRESSURE, "Port pressure when spread evenly", "index text resource cycles spread",
     "index text resource", "spread"},
    {SHEET_PRESSURE, "Port pressure", "index text resource cycles", "index text resource", ""},
    {SHEET_TIMELINE, "Timeline", "iteration index text dispatched issued executed retired",
     "iteration index text dispatched ready issued executed retired", ""},
    {SHEET_WAITS, "Average waits", "index text queue_wait",
     "index text executions queue_wait ready_wait retire_wait", "buffer_size rob_size"},
    {SHEET_LISTING, "Critical sequence", "step index text dependency",
     "iteration index text dependency on probability", "step on_id"},
    {SHEET_LISTING, "Instructions", "index text uops latency",
     "index text uops latency bypass_latency rthroughput may_load may_store side_effects "
     "load_barrier store_barrier opcode size bytes class resources",
     ""},
    {SHEET_STATISTICS, "Dispatch stalls", "stall cycles", "stall cycles percent", ""},
    {SHEET_STATISTICS, "Micro-ops dispatched per cycle", "dispatched cycles",
     "dispatched cycles percent", ""},
    {SHEET_STATISTICS, "Micro-ops issued per cycle", "issued cycles", "issued cycles percent", ""},
    {SHEET_STATISTICS, "Instructions retired per cycle", "retired cycles", "retired cycles percent",
     ""},
    {SHEET_STATISTICS, "Scheduler queues", "queue average maximum", "queue average maximum size",
     ""},
    {SHEET_STATISTICS, "Reorder buffer", "rob_size rob_maximum", "rob_average rob_maximum rob_size",
     ""},
    {SHEET_STATISTICS, "Register files", "register_file mappings",
     "register_file size mappings max_mappings", ""},
    {SHEET_STATISTICS, "Bottlenecks", "cause resource percent", "cause resource cycles percent",
     ""},
    {SHEET_STATISTICS, "Resources", "resource units members", "resource units buffer members", ""},
};

bool take_word(const char **list, char word[SHOWN_SIZE])
{
    const size_t length = strcspn(*list, " ");

    memcpy(word, *list, length);
    word[length] = '\0';
    *list += length + ((*list)[length] == ' ');
    return length > 0;
}

const SheetType *sheet_type(const Tsv *in)
{
    char word[SHOWN_SIZE];

    tsv_check_header(in);
    for (size_t i = 0; i < COUNT(types); i++) {
        bool fits = true;
        for (const char *list = types[i].needs; fits && take_word(&list, word);)
            fits = tsv_find(in, word) >= 0;
        if (fits)
            return &types[i];
    }
    return &plain_sheet;
}
