#include "plan.h"

#include "lib/scratch.h"

#include <fnmatch.h>
#include <stdlib.h>

/* The proposal goes the way of any patch, so that there is one reading of what its rows mean. */
static Model *open_patched(const Findings *findings, const Model *like)
{
    const Catalog *catalog = &findings->points.catalog;
    SCOPED(buf_free) Buf text = {0};
    Model *model = model_open(like->cpu, isa_name(like->isa), &text);
    FILE *file = open_nameless();

    for (size_t i = 0; i < catalog->npatches; i++)
        model_patch(model, catalog->patches[i]);
    const size_t nrows = write_patch(findings, like, file);
    if (fflush(file) != 0)
        die("cannot keep the patch in a temporary file; see TMPDIR");
    if (nrows)
        model_patch(model, buf_format(&text, "/dev/fd/%d", fileno(file)));
    fclose(file);
    return model;
}

static Cost whole_costs(const EditPlan *plan, const Model *model, const SchedClass *class)
{
    Cost costs = cost_of_class(model, class);

    records_name_resources(&plan->records, model, class, &costs.ports);
    for (size_t i = 0; i < costs.ports.count; i++)
        costs.ports.uses[i].cycles = fmax(1, floor(costs.ports.uses[i].cycles));
    costs.latency = class_latency(class);
    return costs;
}

/* Such as V2Write_2c_1V. It stands for its figures, so it stays, as does one that is shared. */
static bool is_named_by_figures(const Record *write)
{
    return fnmatch("*_[0-9]*c*", write->name, 0) == 0;
}

static const Record *sole_write(const EditPlan *plan, const OpcodeEdit *opcode)
{
    const Record *write = opcode->variant ? records_of_case(&plan->records, opcode->before)
                          : opcode->record && opcode->record->nparts == 1 ? opcode->record->parts[0]
                                                                          : NULL;
    if (!write || opcode->before->nlatencies > 1)
        return NULL;
    return write->kind == RECORD_WRITE ||
                   (write->kind == RECORD_PRIVATE && write->nusers == 1 &&
                    !is_named_by_figures(write)) ||
                   (write->kind == RECORD_ALIAS && !opcode->variant)
               ? write
               : NULL;
}

/* A patch that someone wrote is `exact`: the opcodes that it leaves out stay. */
static void add_opcode(EditPlan *plan, const Opcode *opcode, bool exact)
{
    const Resolved before = resolve_opcode(plan->before, opcode->name);
    OpcodeEdit edit = {.name = opcode->name,
                       .variant = before.variant,
                       .before = before.class,
                       .after = resolve_opcode(plan->after, opcode->name).class,
                       .record = records_of_class(&plan->records, opcode->class_id)};

    if (!edit.after->valid)
        return;
    edit.write = sole_write(plan, &edit);
    edit.old = whole_costs(plan, plan->before, edit.before);
    edit.new = whole_costs(plan, plan->after, edit.after);
    for (Field field = 0; field < FIELD_COUNT; field++)
        edit.firm[field] = exact || !field_equal(field, &edit.old, &edit.new);
    PUSH(plan->opcodes, plan->nopcodes, edit);
}

static int by_name(const void *name, const void *opcode)
{
    return strcmp(name, ((const OpcodeEdit *)opcode)->name);
}

static OpcodeEdit *find_opcode(const EditPlan *plan, const Opcode *opcode)
{
    return bsearch(opcode->name, plan->opcodes, plan->nopcodes, sizeof *plan->opcodes, by_name);
}

/* What a point confirms must stay. */
static void add_confirmations(EditPlan *plan, const Points *points, const Model *model)
{
    for (size_t i = 0; i < points->njudged; i++) {
        const Point *point = points->judged[i];
        if (point->verdict != VERDICT_OK || point->objection ||
            point->snippet.entry->model != model)
            continue;
        OpcodeEdit *opcode = find_opcode(plan, point->snippet.opcode);
        for (Field field = 0; opcode && field < FIELD_COUNT; field++)
            opcode->firm[field] |= field_quantity(field) == point_quantity(point) &&
                                   (field != FIELD_UOPS || point->counters);
    }
}

/* Whether the patches changed more than the Cost: the latency of one result, or a read. */
static bool opcode_results_differ(const OpcodeEdit *opcode)
{
    const size_t count = opcode->after->nlatencies;

    for (size_t i = 0; count > 1 && i < count; i++)
        if (result_latency(opcode->after, i) != result_latency(opcode->before, i))
            return true;
    return false;
}

static bool opcode_reads_differ(const OpcodeEdit *opcode)
{
    const SchedClass *a = opcode->before, *b = opcode->after;

    return a->nadvances != b->nadvances ||
           (a->nadvances &&
            memcmp(a->advances, b->advances, a->nadvances * sizeof *a->advances) != 0);
}

/* The opcodes that a record gives their costs. */
typedef struct {
    OpcodeEdit **list;
    size_t count;
} Members;

/* The value that most of the members insist on. The present one has `head_start` more votes, gets
 * half a vote from each member that does not mind, and wins a tie. */
static const Cost *elect(const Members *members, Field field, size_t head_start)
{
    const Cost *winner = &members->list[0]->old;
    double most = (double)head_start;

    for (size_t i = 0; i < members->count; i++)
        most += !members->list[i]->firm[field] ? 0.5
                                               : field_equal(field, &members->list[i]->new, winner);
    for (size_t i = 0; i < members->count; i++) {
        const Cost *candidate = &members->list[i]->new;
        double votes = 0;
        if (field_equal(field, candidate, winner) ||
            field_equal(field, candidate, &members->list[0]->old))
            continue;
        for (size_t j = i; j < members->count; j++)
            votes += members->list[j]->firm[field] &&
                     field_equal(field, &members->list[j]->new, candidate);
        if (votes > most) {
            winner = candidate;
            most = votes;
        }
    }
    return winner;
}

static bool costs_are_equal(const Cost *a, const Cost *b)
{
    return field_equal(FIELD_LATENCY, a, b) && field_equal(FIELD_UOPS, a, b) &&
           field_equal(FIELD_RESOURCES, a, b);
}

/* Gives the members the record's costs where they do not insist on others. */
static void follow(const Members *members, const Cost *costs)
{
    for (size_t i = 0; i < members->count; i++) {
        OpcodeEdit *opcode = members->list[i];
        for (Field field = 0; field < FIELD_COUNT; field++)
            if (!opcode->firm[field])
                field_copy(field, &opcode->new, costs);
        opcode->settled = costs_are_equal(&opcode->new, costs) && !opcode_results_differ(opcode) &&
                          !opcode_reads_differ(opcode);
    }
}

static void add_edit(EditPlan *plan, const Record *record, const Members *members,
                     const Cost *costs)
{
    const OpcodeEdit *like = members->list[0];

    for (size_t i = members->count; i-- > 0;)
        like = costs_are_equal(&members->list[i]->new, costs) ? members->list[i] : like;
    PUSH(plan->edits, plan->nedits, (RecordEdit){record, like, members->count, *costs});
}

static bool is_bystander(const OpcodeEdit *opcode, const Record *write, Field field)
{
    return opcode->firm[field] && opcode->write != write && !opcode->variant && opcode->record &&
           record_includes(opcode->record, write);
}

/* An opcode that has a write as a part, in a sequence or beside others, votes for it to stay. An
 * InstRW whose opcodes such an edit would move needs a write of its own. */
static void settle_record(EditPlan *plan, const Record *record, const Members *members)
{
    const bool is_write = record->kind != RECORD_OVERRIDE;
    const size_t nothers = is_write ? plan->nopcodes : 0;
    const Cost *old = &members->list[0]->old;
    Cost costs = *old;
    bool disturbed = false;

    for (Field field = 0; field < FIELD_COUNT; field++) {
        size_t bystanders = 0;
        if (elect(members, field, 0) == old)
            continue;
        for (size_t i = 0; i < nothers; i++)
            bystanders += is_bystander(&plan->opcodes[i], record, field);
        field_copy(field, &costs, elect(members, field, bystanders));
        for (size_t i = 0; !field_equal(field, &costs, old) && i < nothers; i++)
            plan->opcodes[i].disturbed |= is_bystander(&plan->opcodes[i], record, field);
    }
    for (size_t i = 0; !is_write && i < members->count; i++) {
        disturbed |= members->list[i]->disturbed;
        members->list[i]->disturbed = false;
    }
    if (disturbed || !costs_are_equal(&costs, old))
        add_edit(plan, record, members, &costs);
    follow(members, &costs);
}

/* Only an InstRW with one result: the latencies of several do not follow from the Cost. */
static const Record *override_of(const OpcodeEdit *opcode)
{
    return !opcode->write && !opcode->variant && opcode->before->nlatencies < 2 && opcode->record &&
                   opcode->record->kind == RECORD_OVERRIDE
               ? opcode->record
               : NULL;
}

static void settle_records(EditPlan *plan, bool writes)
{
    SCOPED(map_free) Map records = {0};

    for (OpcodeEdit *opcode = plan->opcodes; opcode != plan->opcodes + plan->nopcodes; opcode++) {
        const Record *record = writes ? opcode->write : override_of(opcode);
        if (!record)
            continue;
        Members *members = map_object(&records, POINTERS(record), sizeof *members);
        PUSH(members->list, members->count, opcode);
    }
    for (size_t i = 0; i < records.count; i++) {
        const Members *members = records.entries[i].value;
        settle_record(plan, writes ? members->list[0]->write : members->list[0]->record, members);
        free(members->list);
    }
}

/* A row with a condition becomes a variant, in an InstRW of the opcode's own. */
static void add_cases(EditPlan *plan, const Findings *findings, const Model *model)
{
    for (size_t i = 0; i < findings->nchanges; i++) {
        const Change *change = findings->changes[i];
        OpcodeEdit *opcode = change->special && subject_entry(change->subject)->model == model &&
                                     is_wanted(findings, change)
                                 ? find_opcode(plan, change->subject->opcode)
                                 : NULL;
        if (!opcode)
            continue;
        if (!opcode->when)
            opcode->special = opcode->new;
        for (Field field = 0; field < FIELD_COUNT; field++)
            if (change->field == field_names[field])
                field_copy(field, &opcode->special, change->special);
        opcode->when = change->when;
        opcode->settled = false;
    }
}

void edit_plan_make(EditPlan *plan, const Findings *findings, const Model *model)
{
    Buf why = {0};

    *plan = (EditPlan){.before = model_open(model->cpu, isa_name(model->isa), &why),
                       .after = open_patched(findings, model)};
    records_read(&plan->records, plan->before);
    Cursor rows = table_scan(isa_opcode_table(plan->before->isa), "");
    for (const Opcode *opcode; (opcode = next_real_opcode(plan->before->isa, &rows));)
        add_opcode(plan, opcode, findings->points.catalog.npatches > 0);
    add_confirmations(plan, &findings->points, model);
    for (OpcodeEdit *opcode = plan->opcodes; opcode != plan->opcodes + plan->nopcodes; opcode++)
        follow(&(Members){&opcode, 1}, &opcode->old);
    settle_records(plan, true);
    settle_records(plan, false);
    for (size_t i = 0; i < plan->nopcodes; i++)
        plan->opcodes[i].settled &= !plan->opcodes[i].disturbed;
    add_cases(plan, findings, model);
}

void edit_plan_free(EditPlan *plan)
{
    model_close(plan->before);
    model_close(plan->after);
    records_free(&plan->records);
    free(plan->opcodes);
    free(plan->edits);
}
