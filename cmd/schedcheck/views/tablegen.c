/* The proposal for LLVM's sources. What must be edited in place is in comments, so that the whole
 * text can be pasted and builds. */
#include "views.h"

#include "cmd/schedcheck/tablegen/tablegen.h"
#include "lib/model/resource.h"
#include "lib/text.h"

#include <stdlib.h>

enum { LINE_WIDTH = 100 };

/* Lines for one place in the sources, or for the text to paste. */
typedef struct {
    const char *place; /* "" for the text to paste */
    const char *head;
    Buf opcodes; /* joined by spaces */
} Item;

typedef struct {
    const char *title;
    Map items; /* place and head -> Item */
} Section;

enum { TRAITS, WRITES, OVERRIDES, SPLITS, VARIANTS, UNPLACED, PASTE, SECTION_COUNT };

static Item *item_for(Definitions *d, Section *section, const char *place, const char *head)
{
    const char *key = TEXT(d, "%s\t%s", head, place);
    Item *item = map_object(&section->items, TEXT_KEY(key), sizeof *item);

    item->place = place;
    item->head = head;
    return item;
}

static void add_record_edit(Section sections[], Definitions *d, const RecordEdit *edit)
{
    const Record *record = edit->record;
    const char *head,
        *more = edit->nopcodes > 1 ? TEXT(d, " and %zu more", edit->nopcodes - 1) : "";

    if (record->kind == RECORD_WRITE || record->kind == RECORD_PRIVATE) {
        head = TEXT(d, "%s: %s -> %s", record->name,
                    spell_figures(d, d->plan->before, &edit->like->old),
                    spell_figures(d, d->plan->after, &edit->costs));
    } else {
        const char *write = define_write(d, &edit->costs, edit->like->before);
        head = record->kind == RECORD_ALIAS
                   ? TEXT(d, "alias of %s: %s -> %s", record->name, record->uses, write)
                   : TEXT(d, "%s -> [%s]", record->uses, with_present_reads(d, write, record));
    }
    item_for(d, &sections[record->kind == RECORD_OVERRIDE ? OVERRIDES : WRITES], record->place,
             TEXT(d, "%s (%s%s)", head, edit->like->name, more));
}

/* LLVM names a class after its writes unless some model has an InstRW for it. */
static size_t section_for(const OpcodeEdit *opcode)
{
    if (opcode->variant)
        return VARIANTS;
    if (opcode->record)
        return opcode->record->kind == RECORD_OVERRIDE ? SPLITS : PASTE;
    return past_prefix(opcode->before->name, "Write") ? PASTE : UNPLACED;
}

static void add_opcode(Section sections[], Definitions *d, const OpcodeEdit *opcode)
{
    const size_t section = section_for(opcode);
    const Record *record = opcode->record;
    const char *place = !record || section == PASTE         ? ""
                        : *record->place || !record->nparts ? record->place
                                                            : record->parts[0]->place;
    const char *list = define_operands(d, opcode);
    const char *head = section == VARIANTS ? TEXT(d, "%s -> [%s] for", opcode->before->name, list)
                                           : TEXT(d, "def : InstRW<[%s], (instrs", list);

    list_add_word(&item_for(d, &sections[section], place, head)->opcodes, opcode->name);
}

static int by_place(const void *left, const void *right)
{
    const Item *a = ((const MapEntry *)left)->value, *b = ((const MapEntry *)right)->value;
    const size_t file = strcspn(a->place, ":");
    const int order = strncmp(a->place, b->place, file + 1);

    if (order || !a->place[file])
        return order ? order : strcmp(a->head, b->head);
    const long lines =
        strtol(a->place + file + 1, NULL, 10) - strtol(b->place + file + 1, NULL, 10);
    return lines ? (lines < 0 ? -1 : 1) : strcmp(a->head, b->head);
}

static void print_item(const Item *item, const char *margin)
{
    const char *rest = buf_text(&item->opcodes);
    int column = printf("%s%s%s%s", margin, item->place, *item->place ? " " : "", item->head);

    for (int length; (length = (int)strcspn(rest, " ")); rest += length + (rest[length] != '\0')) {
        if (column + length + 2 > LINE_WIDTH)
            column = printf("\n%s   ", margin) - 1;
        column += printf(" %.*s%s", length, rest, rest[length] ? "," : "");
    }
    puts(strstr(item->head, "(instrs") ? ")>;" : "");
}

/* Frees the section. */
static void print_section(Section *section, const char *margin)
{
    Map *items = &section->items;

    if (items->count) {
        printf("\n// %s\n", section->title);
        qsort(items->entries, items->count, sizeof *items->entries, by_place);
    }
    for (size_t i = 0; i < items->count; i++) {
        Item *item = items->entries[i].value;
        print_item(item, margin);
        buf_free(&item->opcodes);
    }
    map_free(items);
}

/* What a patch did to the machine itself, which the writes may depend on. */
static void print_machine(const EditPlan *plan)
{
    const Model *before = plan->before, *after = plan->after;

    if (before->params[PARAM_DISPATCH_WIDTH] != after->params[PARAM_DISPATCH_WIDTH])
        printf("// Edit the SchedMachineModel: let IssueWidth = %d;\n",
               after->params[PARAM_DISPATCH_WIDTH]);
    for (size_t i = 0; i < after->nresources; i++) {
        const Resource *old = &before->resources[i], *new = &after->resources[i];
        if (i < before->nresources && (old->units != new->units || old->buffer != new->buffer))
            printf("// Edit %s: %u units, BufferSize = %d.\n", new->name, new->units, new->buffer);
        if (i < before->nresources)
            continue;
        printf("def %s : ", new->name);
        for (uint64_t rest = new->members; rest;) {
            fputs(rest == new->members ? "ProcResGroup<[" : ", ", stdout);
            fputs(after->resources[take_resource(&rest)].name, stdout);
        }
        new->members ? printf("]>") : printf("ProcResource<%u>", new->units);
        printf(" { let BufferSize = %d; }\n", new->buffer);
    }
}

static void add_traits(Section *section, Definitions *d, const Findings *findings,
                       const Model *model)
{
    for (size_t i = 0; i < findings->nchanges; i++) {
        const Change *row = findings->changes[i];
        if (subject_entry(row->subject)->model != model || !is_wanted(findings, row) ||
            !row->trait || row->special || row->scope == ON_PROCESSOR)
            continue;
        list_add_word(&item_for(d, section, "", TEXT(d, "%s:", row->trait))->opcodes,
                      row->subject->opcode->name);
    }
}

static void print_additions(const EditPlan *plan, Definitions *definitions, Section *overrides)
{
    const Record *model = plan->records.model;

    if (!definitions->names.count && !overrides->items.count &&
        plan->before->nresources == plan->after->nresources) {
        print_machine(plan);
        return;
    }
    if (model)
        printf("\n// PASTE this at the end of %.*s.\nlet SchedModel = %s in {\n",
               (int)strcspn(model->place, ":"), model->place, model->name);
    else
        puts("\n// PASTE this into the model's file, where SchedModel is set.");
    print_machine(plan);
    definitions_print(definitions);
    print_section(overrides, "");
    if (model)
        puts("}");
}

static void print_plan(const Findings *findings, const Model *model, const EditPlan *plan)
{
    Section sections[SECTION_COUNT] = {
        {.title = "NO WRITE can say this; see IsDepBreakingFunction, or hasPartialRegUpdate()."},
        {.title =
             "EDIT these writes. The figures are [resources], latency, [cycles], micro-ops.\n"
             "// Where one defm also defines the write with a load, that one is listed apart."},
        {.title = "EDIT these InstRWs, to give them another write."},
        {.title = "TAKE these opcodes out of the InstRW at that place, and then add this one."},
        {.title = "EDIT these variants, to give these opcodes other writes in that case."},
        {.title = "CHECK that the model has no InstRW for these opcodes, and then add this one."},
        {.title = "No InstRW of the model names these opcodes."}};
    Definitions definitions = {.plan = plan};

    add_traits(&sections[TRAITS], &definitions, findings, model);
    for (size_t i = 0; i < plan->nedits; i++)
        add_record_edit(sections, &definitions, &plan->edits[i]);
    for (size_t i = 0; i < plan->nopcodes; i++)
        if (!plan->opcodes[i].settled)
            add_opcode(sections, &definitions, &plan->opcodes[i]);

    printf("// Proposed by schedcheck for %s.\n", model->cpu);
    if (findings->only)
        printf("// Finding %zu: %s.\n", findings->only,
               findings->causes[findings->only - 1]->title);
    if (strcmp(model->cpu, model->name) != 0)
        printf("// WARNING: it only borrows the model of %s, which would change too.\n",
               model->name);
    if (findings->points.catalog.npatches)
        puts("// A patch's conditions on operands, processor rows and effects are not converted.");
    for (size_t i = 0; i < PASTE; i++)
        print_section(&sections[i], "// ");
    print_additions(plan, &definitions, &sections[PASTE]);
    map_free(&definitions.names);
    arena_free(&definitions.arena);
}

void show_tablegen(const Findings *findings)
{
    const Catalog *catalog = &findings->points.catalog;

    for (size_t i = 0; i < catalog->nllvm; i++) {
        SCOPED(edit_plan_free) EditPlan plan;
        if (i)
            putchar('\n');
        edit_plan_make(&plan, findings, catalog->llvm[i]);
        print_plan(findings, catalog->llvm[i], &plan);
    }
}
