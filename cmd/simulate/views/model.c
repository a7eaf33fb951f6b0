/* What the model says, without a run: of each instruction, and of its own resources. */
#include "views.h"

/* The longest delay with which a source arrives, whatever wrote it. */
static int forwarding_delay(const SchedClass *class)
{
    int delay = 0;

    for (size_t i = 0; i < class->nadvances; i++)
        if (!class->advances[i].write_id && -class->advances[i].cycles > delay)
            delay = -class->advances[i].cycles;
    return delay;
}

/* What the class saves when it reads its own slowest result. */
static int bypass_gain(const SchedClass *class)
{
    WriteLatency slowest = {0};

    for (size_t i = 0; i < class->nlatencies; i++)
        if (class->latencies[i].cycles > slowest.cycles)
            slowest = class->latencies[i];
    for (size_t i = 0; i < class->nadvances; i++)
        if (class->advances[i].write_id == slowest.write_id)
            return class->advances[i].cycles;
    return 0;
}

static void describe_uses(const Model *model, const SchedClass *class, Buf *text)
{
    buf_clear(text);
    for (size_t i = 0; i < class->nuses; i++) {
        const ResourceUse *use = &class->uses[i];
        if (!use->release)
            continue;
        buf_printf(text, "%s%s", text->length ? " " : "", model->resources[use->resource].name);
        if (use->release > 1 && use->acquire)
            buf_printf(text, "[%d,%d]", use->acquire, use->release);
        else if (use->release > 1)
            buf_printf(text, "[%d]", use->release);
    }
}

/* llvm-mca simulates a latency from a comment, but lists the model's. */
int shown_latency(const Machine *machine, const Instruction *instruction)
{
    const SchedClass *class = instruction->resolved.class;
    const bool is_hinted = instruction->latency >= 0 && !machine->as_llvm;
    const int latency = is_hinted ? instruction->latency : class_latency(class);

    return (latency < 0 ? machine->params[PARAM_CALL_LATENCY] : latency) + forwarding_delay(class);
}

static void write_info(const Report *report, TsvOut *out)
{
    const Machine *machine = report->plan->machine;
    SCOPED(buf_free) Buf uses = {0};

    for (size_t i = 0, op = 0; i < report->plan->ninstructions; i++) {
        const Instruction *instruction = &report->plan->instructions[i];
        const SchedClass *class = instruction->resolved.class;
        const uint32_t flags = instruction->insn.opcode->flags;
        const int latency = shown_latency(machine, instruction);

        describe_uses(machine->model, class, &uses);
        report_row(report, out);
        report_instruction(report, i, out);
        tsv_put(out, instruction->insn.opcode->name);
        tsv_put_int(out, class->uops);
        tsv_put_int(out, latency);
        tsv_put_real(out, class_rthroughput(machine->model, class), VIEW_DECIMALS);
        tsv_put_int(out, (flags & OPCODE_LOAD) != 0);
        tsv_put_int(out, (flags & OPCODE_STORE) != 0);
        tsv_put_int(out, (flags & OPCODE_SIDE_EFFECTS) != 0);
        tsv_put_int(out, latency - bypass_gain(class));
        tsv_put(out, buf_text(&uses));
        tsv_put_int(out, instruction->size);
        tsv_put(out, instruction->bytes);
        tsv_put_int(out, machine->params[PARAM_HOOKS] && flags & OPCODE_LOAD_BARRIER);
        tsv_put_int(out, machine->params[PARAM_HOOKS] && flags & OPCODE_STORE_BARRIER);
        tsv_put(out, class->name);
        op += put_ports_and_fusion(report, op, out);
        tsv_put(out, instruction->annotation->source);
        tsv_end(out);
    }
}

static void write_resources(const Report *report, TsvOut *out)
{
    const Machine *machine = report->plan->machine;

    for (int r = 0; r < machine->nports; r++) {
        const Resource *resource = &machine->model->resources[r];

        report_row(report, out);
        tsv_put(out, resource->name);
        tsv_put_int(out, resource->units);
        tsv_put_int(out, resource->buffer);
        tsv_put(out, resource->member_names ? resource->member_names : "");
        tsv_put(out, port_label(report->analyst, r));
        tsv_put(out, port_description(report->analyst, r));
        tsv_end(out);
    }
}

const View info_view = {
    "info",
    "index text opcode uops latency rthroughput may_load may_store side_effects bypass_latency "
    "resources size bytes load_barrier store_barrier class ports fusion source",
    0,
    write_info,
};

const View resources_view = {"resources", "resource units buffer members ports description", 0,
                             write_resources};
