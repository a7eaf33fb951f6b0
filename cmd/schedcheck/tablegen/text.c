/* The proposal for LLVM's sources. What must be edited in place is in comments, so that the whole
 * text can be pasted and builds. */
#include "plan.h"

#include "lib/model/resource.h"
#include "lib/text.h"

#include <ctype.h>
#include <stdlib.h>

enum { LINE_WIDTH = 100 };

/* Lines for one place in the sources, or for the text to paste. */
typedef struct {
    const char *place; /* "" for the text to paste */
    const char *head;
    Buf opcodes; /* joined by spaces */
} Item;

typedef enum { TRAITS, WRITES, OVERRIDES, SPLITS, VARIANTS, UNPLACED, PASTE, SECTIONS } Section;

static const char *const titles[SECTIONS] = {
    "NO WRITE can say this; see IsDepBreakingFunction, or hasPartialRegUpdate().",
    ("EDIT these writes. The figures are [resources], latency, [cycles], micro-ops.\n"
     "// Where one defm also defines the write with a load, that one is listed apart."),
    "EDIT these InstRWs, to give them another write.",
    "TAKE these opcodes out of the InstRW at that place, and then add this one.",
    "EDIT these variants, to give these opcodes other writes in that case.",
    "CHECK that the model has no InstRW for these opcodes, and then add this one.",
    "No InstRW of the model names these opcodes."};

/* The text for a plan, before it is sorted. */
typedef struct {
    const EditPlan *plan;
    Map sections[SECTIONS]; /* head and place -> Item */
    Map names; /* of the records that it needs, after their figures -> the definition */
    Arena arena;
} Sheet;

#define TEXT(sheet, ...) arena_printf(&(sheet)->arena, __VA_ARGS__)

static const char *with_item(Sheet *s, const char *list, const char *item)
{
    return *list ? TEXT(s, "%s, %s", list, item) : item;
}

/* "Znver4" for Znver4Model. */
static const char *prefix(Sheet *s)
{
    const char *model = s->plan->records.model ? s->plan->records.model->name : "Measured";
    const char *suffix = strstr(model, "Model");

    return suffix ? TEXT(s, "%.*s", (int)(suffix - model), model) : model;
}

/* The start that the names of all resources share, such as "Zn4". */
static size_t shared_start(const Model *model)
{
    size_t length = model->nresources > 1 ? strlen(model->resources[0].name) : 0;

    for (size_t i = 1; i < model->nresources; i++)
        while (length && strncmp(model->resources[0].name, model->resources[i].name, length) != 0)
            length--;
    return length;
}

/* Two lists, and the same as a part of a name. */
typedef struct {
    const char *resources, *cycles, *brief;
} Uses;

static Uses spell_uses(Sheet *s, const Model *model, const Ports *ports)
{
    Uses uses = {"", "", ""};

    for (const Use *use = ports->uses; use < ports->uses + ports->count; use++) {
        const char *name = model->resources[use->resource].name, *rest = name + shared_start(model);
        uses.resources = with_item(s, uses.resources, name);
        uses.cycles = with_item(s, uses.cycles, TEXT(s, "%.0f", use->cycles));
        uses.brief = TEXT(s, "%s_%.0f%s%s", uses.brief, use->cycles,
                          isdigit((unsigned char)*rest) ? "x" : "", rest);
    }
    return uses;
}

/* "[resources], latency, [cycles], micro-ops", as the models' own multiclasses take them. */
static const char *spell_figures(Sheet *s, const Model *model, const Cost *cost)
{
    const Uses uses = spell_uses(s, model, &cost->ports);

    return TEXT(s, "[%s], %.0f, [%s], %d", uses.resources, cost->latency, uses.cycles,
                cost->ports.uops);
}

static const char *define(Sheet *s, const char *name, char *body)
{
    map_add(&s->names, TEXT_KEY(name))->value = body;
    return name;
}

/* Returns the write's name. It takes the flags of `like`. */
static const char *define_write(Sheet *s, const Cost *cost, const SchedClass *like)
{
    static const char *const flag_names[] = {"BeginGroup", "EndGroup", "RetireOOO"};
    const bool flags[] = {like->begin_group, like->end_group, like->retire_out_of_order};
    const Uses uses = spell_uses(s, s->plan->after, &cost->ports);
    const double latency = fmax(cost->latency, 0);
    const char *name =
        TEXT(s, "%sWrite_%.0fc_%du%s", prefix(s), latency, cost->ports.uops, uses.brief);
    const char *rest = *uses.cycles ? TEXT(s, " let ReleaseAtCycles = [%s];", uses.cycles) : "";

    for (size_t i = 0; i < COUNT(flags); i++) {
        name = flags[i] ? TEXT(s, "%s_%s", name, flag_names[i]) : name;
        rest = flags[i] ? TEXT(s, "%s let %s = true;", rest, flag_names[i]) : rest;
    }
    return define(s, name,
                  TEXT(s, "SchedWriteRes<[%s]> {\n  let Latency = %.0f; let NumMicroOps = %d;%s\n}",
                       uses.resources, latency, cost->ports.uops, rest));
}

static const char *with_present_reads(Sheet *s, const char *list, const Record *record)
{
    for (char *read, *rest = TEXT(s, "%s", record->reads); (read = next_word(&rest, " "));)
        list = with_item(s, list, read);
    return list;
}

/* A read that the patches left alone keeps its name, and with it any list of valid writes. */
static const char *with_reads(Sheet *s, const char *list, const OpcodeEdit *opcode)
{
    const SchedClass *class = opcode->after;
    char *rest = TEXT(s, "%s", opcode->record && !opcode->variant ? opcode->record->reads : "");
    const char *name;
    size_t count = 0;

    for (size_t i = 0; i < class->nadvances; i++)
        count = class->advances[i].use >= count ? class->advances[i].use + 1U : count;
    for (size_t read = 0; (name = next_word(&rest, " ")) || read < count; read++) {
        const int cycles = advance_between(class, read, 0);
        if (!name || cycles != advance_between(opcode->before, read, 0))
            name = !cycles ? "ReadDefault"
                           : define(s,
                                    TEXT(s, "%sRead%s_%dc", prefix(s),
                                         cycles < 0 ? "Early" : "Late", abs(cycles)),
                                    TEXT(s, "SchedReadAdvance<%d>;", cycles));
        list = with_item(s, list, name);
    }
    return list;
}

/* The words of a condition are op1=op2, op1!=op2 or op3=%noreg. Definitions are printed by name and
 * this one needs both writes, so its name starts with the later of theirs. */
static const char *define_variant(Sheet *s, const OpcodeEdit *opcode, const Cost *usual)
{
    const char *then = define_write(s, &opcode->special, opcode->after),
               *otherwise = define_write(s, usual, opcode->after);
    const bool later = strcmp(then, otherwise) > 0;
    const char *name = TEXT(s, "%s_Or%s", later ? then : otherwise,
                            strchr(later ? otherwise : then, '_')),
               *checks = "";

    for (char *word, *rest = TEXT(s, "%s", opcode->when); (word = next_word(&rest, " "));) {
        const long first = strtol(word + strlen("op"), &word, 10),
                   second = strtol(word + strcspn(word, "0123456789"), NULL, 10);
        const char *same = TEXT(s, "CheckSameRegOperand<%ld, %ld>", first, second);
        if (strchr(word, '%')) {
            name = TEXT(s, "%s_No%ld", name, first);
            checks = with_item(s, checks, TEXT(s, "CheckInvalidRegOperand<%ld>", first));
        } else {
            name = TEXT(s, "%s_%s%ld_%ld", name, *word == '!' ? "Other" : "Same", first, second);
            checks = with_item(s, checks, *word == '!' ? TEXT(s, "CheckNot<%s>", same) : same);
        }
    }
    return define(s, name,
                  TEXT(s,
                       "SchedWriteVariant<[\n  SchedVar<MCSchedPredicate<CheckAll<[%s]>>, [%s]>,\n"
                       "  SchedVar<NoSchedPred, [%s]>\n]>;",
                       checks, then, otherwise));
}

/* The writes and reads of an InstRW. The first write has all the resources and micro-ops, and the
 * others only their latencies. */
static const char *define_operands(Sheet *s, const OpcodeEdit *opcode)
{
    const SchedClass *class = opcode->after;
    Cost first = opcode->new;

    if (class->nlatencies > 1)
        first.latency = result_latency(class, 0);
    const char *list =
        opcode->when ? define_variant(s, opcode, &first) : define_write(s, &first, class);
    for (size_t result = 1; result < class->nlatencies; result++)
        list = with_item(
            s, list,
            define_write(s, &(Cost){.latency = result_latency(class, result)}, &(SchedClass){0}));
    return with_reads(s, list, opcode);
}

static int by_key(const void *left, const void *right)
{
    return strcmp(((const MapEntry *)left)->key, ((const MapEntry *)right)->key);
}

static Item *item_for(Sheet *s, Section section, const char *place, const char *head)
{
    const char *key = TEXT(s, "%s\t%s", head, place);
    Item *item = map_object(&s->sections[section], TEXT_KEY(key), sizeof *item);

    item->place = place;
    item->head = head;
    return item;
}

static void add_record_edit(Sheet *s, const RecordEdit *edit)
{
    const Record *record = edit->record;
    const char *head,
        *more = edit->nopcodes > 1 ? TEXT(s, " and %zu more", edit->nopcodes - 1) : "";

    if (record->kind == RECORD_WRITE || record->kind == RECORD_PRIVATE) {
        head = TEXT(s, "%s: %s -> %s", record->name,
                    spell_figures(s, s->plan->before, &edit->like->old),
                    spell_figures(s, s->plan->after, &edit->costs));
    } else {
        const char *write = define_write(s, &edit->costs, edit->like->before);
        head = record->kind == RECORD_ALIAS
                   ? TEXT(s, "alias of %s: %s -> %s", record->name, record->uses, write)
                   : TEXT(s, "%s -> [%s]", record->uses, with_present_reads(s, write, record));
    }
    item_for(s, record->kind == RECORD_OVERRIDE ? OVERRIDES : WRITES, record->place,
             TEXT(s, "%s (%s%s)", head, edit->like->name, more));
}

/* LLVM names a class after its writes unless some model has an InstRW for it. */
static Section section_for(const OpcodeEdit *opcode)
{
    if (opcode->variant)
        return VARIANTS;
    if (opcode->record)
        return opcode->record->kind == RECORD_OVERRIDE ? SPLITS : PASTE;
    return past_prefix(opcode->before->name, "Write") ? PASTE : UNPLACED;
}

static void add_opcode(Sheet *s, const OpcodeEdit *opcode)
{
    const Section section = section_for(opcode);
    const Record *record = opcode->record;
    const char *place = !record || section == PASTE         ? ""
                        : *record->place || !record->nparts ? record->place
                                                            : record->parts[0]->place;
    const char *list = define_operands(s, opcode);
    const char *head = section == VARIANTS ? TEXT(s, "%s -> [%s] for", opcode->before->name, list)
                                           : TEXT(s, "def : InstRW<[%s], (instrs", list);

    list_add_word(&item_for(s, section, place, head)->opcodes, opcode->name);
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
static void print_section(Sheet *s, Section section)
{
    Map *items = &s->sections[section];

    if (items->count) {
        printf("\n// %s\n", titles[section]);
        qsort(items->entries, items->count, sizeof *items->entries, by_place);
    }
    for (size_t i = 0; i < items->count; i++) {
        Item *item = items->entries[i].value;
        print_item(item, section == PASTE ? "" : "// ");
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

static void add_traits(Sheet *s, const Findings *findings, const Model *model)
{
    for (size_t i = 0; i < findings->nchanges; i++) {
        const Change *row = findings->changes[i];
        if (subject_entry(row->subject)->model != model || !is_wanted(findings, row) ||
            !row->trait || row->special || row->scope == ON_PROCESSOR)
            continue;
        list_add_word(&item_for(s, TRAITS, "", TEXT(s, "%s:", row->trait))->opcodes,
                      row->subject->opcode->name);
    }
}

static void print_additions(Sheet *s)
{
    const EditPlan *plan = s->plan;
    const Record *model = plan->records.model;

    if (!s->names.count && !s->sections[PASTE].count &&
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
    if (s->names.count)
        qsort(s->names.entries, s->names.count, sizeof *s->names.entries, by_key);
    for (size_t i = 0; i < s->names.count; i++)
        printf("def %s : %s\n", s->names.entries[i].key, (const char *)s->names.entries[i].value);
    print_section(s, PASTE);
    if (model)
        puts("}");
}

static void print_plan(const Findings *findings, const Model *model, const EditPlan *plan)
{
    Sheet sheet = {.plan = plan};

    add_traits(&sheet, findings, model);
    for (size_t i = 0; i < plan->nedits; i++)
        add_record_edit(&sheet, &plan->edits[i]);
    for (size_t i = 0; i < plan->nopcodes; i++)
        if (!plan->opcodes[i].settled)
            add_opcode(&sheet, &plan->opcodes[i]);

    printf("// Proposed by schedcheck for %s.\n", model->cpu);
    if (findings->only)
        printf("// Finding %zu: %s.\n", findings->only,
               findings->causes[findings->only - 1]->title);
    if (strcmp(model->cpu, model->name) != 0)
        printf("// WARNING: it only borrows the model of %s, which would change too.\n",
               model->name);
    if (findings->points.catalog.npatches)
        puts("// A patch's conditions on operands, processor rows and effects are not converted.");
    for (Section section = 0; section < PASTE; section++)
        print_section(&sheet, section);
    print_additions(&sheet);
    map_free(&sheet.names);
    arena_free(&sheet.arena);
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
