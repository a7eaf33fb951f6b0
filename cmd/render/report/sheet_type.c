/* The tables that the renderers know. */
#include "sheet.h"

/* The sentences and the overview say these, so only the totals of the run are left to list. */
static const char summary_hidden[] =
    "region cpu cycles_per_iteration bound lifted_cycles lifted_bound skipped error function "
    "source callers share measured spread measure_error assumes bytes_per_iteration "
    "flops_per_iteration loop paths weight bound_text lifted_text bound_cycles excess "
    "best_aligned worst_aligned run repeat bytes_accessed lanes listing advice loop_cycles "
    "loop_weight loop_share trips loop_cycles_low loop_cycles_high at_least functions lines";
static const char summary_order[] = "iterations instructions total_uops total_cycles ipc "
                                    "uops_per_cycle dispatch_width block_rthroughput";

/* The first that fits is taken; the renderers make those that need no column themselves.
 * A simulation's region and cpu are headings, and not columns. */
static const SheetType types[] = {
    {SHEET_PLAIN, "plain", "Table", "", "", "", "", ""},
    {SHEET_OPCODES, "opcodes", "Instruction table", "", "", "", "",
     "Latency is the cycles from a source to a result, as a range if the operands differ; with ≤ "
     "it includes a helper instruction. Throughput is the cycles from one independent copy to the "
     "next. A dash means that the CPU's model could not run the instruction."},
    {SHEET_OPCODES, "operands", "Latency by operand", "", "", "", "",
     "Cycles from each source to each result, where they differ. Operands are numbered as in "
     "LLVM."},
    {SHEET_GRID, "grid", "", "", "", "", "", ""},
    {SHEET_RESULTS, "overview", "Overview", "", "", "link keywords", "share", ""},
    {SHEET_WHOLE, "run-what-if", "What if", "what_if cycles saving", "", "", "", ""},
    {SHEET_WHOLE, "run-advice", "Advice", "advice cause saving", "", "", "", ""},
    {SHEET_WHOLE, "stacks", "Stacks", "cycles retiring stack", "", "", "", ""},
    {SHEET_WHOLE, "code", "Code", "cycles retiring text", "", "", "", ""},
    {SHEET_WHOLE, "lines", "Lines", "cycles retiring source", "", "", "", ""},
    {SHEET_WHOLE, "own", "Own lines", "cycles retiring own_source", "", "", "", ""},
    {SHEET_WHOLE, "functions", "Functions", "cycles retiring function", "", "", "", ""},
    {SHEET_WHOLE, "total", "Total", "cycles retiring", "", "", "", ""},
    {SHEET_COSTS, "causes", "", "", "cause time meaning", "", "time", ""},
    {SHEET_COSTS, "cpus", "CPUs side by side", "",
     "cpu cycles causes retiring front_end bad_speculation core memory", "link", "", ""},
    {SHEET_COSTS, "cpu-functions", "Cycles in each function", "", "", "", "", ""},
    {SHEET_COSTS, "gains", "Where most could be gained", "",
     "saves function place cause advice source_text", "link class", "",
     "Each percentage is what the whole program saves in the model when that cost is gone."},
    {SHEET_COSTS, "own-lines", "Your lines, with the library code that they run", "",
     "time causes function callee mostly place source_text", "link", "", ""},
    {SHEET_COSTS, "ideals", "What if", "", "if cycles saves", "", "saves",
     "Each is a run of the whole program with that one cost taken away."},
    {SHEET_COSTS, "hot-functions", "Functions", "",
     "function inclusive time cycles causes mostly calls from", "link", "", ""},
    {SHEET_COSTS, "hot-lines", "Hot lines", "",
     "time causes function mostly mispredicts l1_misses l2_misses l3_misses place source_text",
     "link", "", ""},
    {SHEET_COSTS, "source", "Source", "",
     "line time causes mispredicts l1_misses l2_misses l3_misses source_text", "link anchor", "",
     ""},
    {SHEET_COSTS, "assembly", "Assembly", "",
     "hex_address text executions time causes mispredicts l1_misses l2_misses l3_misses place "
     "source_text",
     "anchor", "", ""},
    {SHEET_COSTS, "sampled-functions", "Time by function", "", "function time", "", "time",
     "Each sample counts for the function that it fell in, and not for its callers."},
    {SHEET_COSTS, "sampled-lines", "Time by line", "", "time function place source_text", "", "",
     ""},
    {SHEET_RESULTS, "changes", "Comparison", "change opcode old_verdict",
     "change opcode chain cpu mode old_value value old_expected expected usage class_label",
     "old_verdict verdict old_cpu old_file file", "", ""},
    {SHEET_POINTS, "points", "Measurements", "mode opcode instructions value",
     "id opcode mode chain value predicted expected delta verdict case cpu config class_label "
     "cluster stable",
     "triple instructions snippet_value measurements info snippet min_instructions register_values "
     "validation_counters extra asm distance class_verdict class_distance class_id tolerance "
     "variant model_valid model_uops model_latencies model_rthroughput model_resources "
     "model_pressure expected_measurements class_differs group class_set_aside class_usage "
     "class_score class_fix identified file from to copies helpers breakers helper_latency",
     "", ""},
    {SHEET_RESULTS, "classes", "Scheduling classes", "class points mean expected verdict",
     "cpu mode class cluster stable points mean min max expected delta verdict", "group", "", ""},
    {SHEET_RESULTS, "cyclediff", "Changes in speed", "region old_cycles new_cycles verdict",
     "benchmark region verdict percent unit old_per_unit new_per_unit old_cycles new_cycles",
     "delta", "", ""},
    {SHEET_RESULTS, "run-verdicts", "Changes in speed", "old_cycles verdict explanation",
     "benchmark verdict old_cpu cpu percent explanation old_cycles new_cycles",
     "delta cause tolerance old_system_calls new_system_calls old_pages new_pages old_instructions "
     "new_instructions",
     "", ""},
    {SHEET_RESULTS, "run-changes", "What changed most", "old_cycles function explanation",
     "benchmark cpu explanation old_cycles new_cycles",
     "delta percent function source line_delta cause", "", ""},
    {SHEET_PLAIN, "patch", "Model patch", "kind name field value", "cpu kind name field value when",
     "", "", ""},
    {SHEET_SUMMARY, "summary", "Totals of the simulation", "region cycles_per_iteration",
     summary_order, summary_hidden, "", ""},
    {SHEET_SUMMARY, "summary", "Totals of the simulation", "region iterations total_cycles",
     summary_order, summary_hidden, "", ""},
    {SHEET_SUMMARY, "long-summary", "Summary", "", "region cpu cycles_per_iteration bound assumes",
     "listing advice functions lines callers run bound_text lifted_text excess", "", ""},
    {SHEET_ADVICE, "advice", "What would help", "advice cycles speedup", "speedup advice",
     "kind index text cycles", "", "Each change was tried in the model."},
    {SHEET_STATISTICS, "what-if", "What if", "change description cycles speedup",
     "description cycles speedup", "change index text resource", "speedup",
     "Each row is a run of the model with that one change."},
    {SHEET_LISTING, "listing", "The code", "index text blame",
     "index text hazard_text executions instruction_share blame latency uops ports fusion "
     "hex_address",
     "source callers address file_address chain function sets_pace hazard", "", ""},
    {SHEET_BOUNDS, "bounds", "Bounds", "limit cycles binding",
     "description limit lifted_cycles busy cycles", "binding kind units ports", "cycles",
     "The loop can be no faster than its slowest limit."},
    {SHEET_CRITICAL, "critical", "Critical chain", "step index text latency through",
     "index text through on distance latency", "step binding chain_cycles source", "latency",
     "The slowest chain of results that leads from one iteration into the next: each step feeds "
     "the next, and the last feeds the first."},
    {SHEET_PRESSURE, "static-pressure", "Port pressure when spread evenly",
     "index text resource cycles spread", "index text resource", "spread", "",
     "Cycles in an iteration for which each unit would be busy if the work were shared evenly."},
    {SHEET_PRESSURE, "pressure", "Port pressure", "index text resource cycles",
     "index text resource", "", "", "Cycles in an iteration for which each unit is busy."},
    {SHEET_TIMELINE, "timeline", "Timeline",
     "iteration index text dispatched issued executed retired",
     "iteration index text dispatched ready issued executed retired", "cut", "", ""},
    {SHEET_WAITS, "waits", "Average waits", "index text queue_wait",
     "index text executions queue_wait ready_wait retire_wait", "buffer_size rob_size", "", ""},
    {SHEET_INSTRUCTIONS, "sequence", "Critical sequence", "step index text dependency",
     "iteration index text dependency on probability", "step on_id", "",
     "The costliest run of waits that the simulation saw. Unlike the critical chain it counts "
     "waits for ports too, and need not repeat."},
    {SHEET_INSTRUCTIONS, "info", "Instructions", "index text uops latency",
     "index text uops latency bypass_latency rthroughput ports fusion may_load may_store "
     "side_effects load_barrier store_barrier opcode size bytes class resources",
     "source", "", ""},
    {SHEET_STATISTICS, "stalls", "Dispatch stalls", "stall cycles", "stall cycles percent", "",
     "percent", "The cycles in which nothing more could enter the core, by cause."},
    {SHEET_STATISTICS, "dispatch", "Micro-ops dispatched per cycle", "dispatched cycles",
     "dispatched cycles percent", "", "percent", ""},
    {SHEET_STATISTICS, "scheduler", "Micro-ops issued per cycle", "issued cycles",
     "issued cycles percent", "", "percent", ""},
    {SHEET_STATISTICS, "retire", "Instructions retired per cycle", "retired cycles",
     "retired cycles percent", "", "percent", ""},
    {SHEET_STATISTICS, "queues", "Scheduler queues", "queue average maximum",
     "queue average maximum size", "", "", "Entries in use, and how many there are."},
    {SHEET_STATISTICS, "rob", "Reorder buffer", "rob_size rob_maximum",
     "rob_average rob_maximum rob_size", "", "", "Entries in use, and how many there are."},
    {SHEET_STATISTICS, "registers", "Register files", "register_file mappings",
     "register_file size mappings max_mappings", "", "",
     "Physical registers taken in the whole run (mappings), and at most at once."},
    {SHEET_STATISTICS, "bottleneck", "Bottlenecks", "cause resource percent",
     "cause resource cycles percent", "", "percent",
     "The cycles in which work piled up in the schedulers, by cause."},
    {SHEET_STATISTICS, "resources", "Resources", "resource units members",
     "resource description ports units buffer members", "", "", ""},
};

const SheetType *sheet_type_named(const char *name)
{
    const SheetType *type = types;

    while (strcmp(type->name, name) != 0)
        type++;
    return type;
}

const SheetType *sheet_type(const Tsv *in)
{
    char word[SHOWN_SIZE];

    tsv_check_header(in);
    for (size_t i = 0; i < COUNT(types); i++) {
        bool fits = *types[i].needs;
        for (const char *list = types[i].needs; fits && take_word(&list, word);)
            fits = tsv_find(in, word) >= 0;
        if (fits)
            return &types[i];
    }
    return sheet_type_named("plain");
}
