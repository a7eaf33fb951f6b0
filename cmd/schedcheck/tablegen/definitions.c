#include "tablegen.h"

#include "lib/text.h"

#include <ctype.h>
#include <stdlib.h>

static const char *with_item(Definitions *d, const char *list, const char *item)
{
    return *list ? TEXT(d, "%s, %s", list, item) : item;
}

/* "Znver4" for Znver4Model. */
static const char *prefix(Definitions *d)
{
    const char *model = d->plan->records.model ? d->plan->records.model->name : "Measured";
    const char *suffix = strstr(model, "Model");

    return suffix ? TEXT(d, "%.*s", (int)(suffix - model), model) : model;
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

static Uses spell_uses(Definitions *d, const Model *model, const Ports *ports)
{
    Uses uses = {"", "", ""};

    for (const Use *use = ports->uses; use < ports->uses + ports->count; use++) {
        const char *name = model->resources[use->resource].name, *rest = name + shared_start(model);
        uses.resources = with_item(d, uses.resources, name);
        uses.cycles = with_item(d, uses.cycles, TEXT(d, "%.0f", use->cycles));
        uses.brief = TEXT(d, "%s_%.0f%s%s", uses.brief, use->cycles,
                          isdigit((unsigned char)*rest) ? "x" : "", rest);
    }
    return uses;
}

const char *spell_figures(Definitions *d, const Model *model, const Cost *cost)
{
    const Uses uses = spell_uses(d, model, &cost->ports);

    return TEXT(d, "[%s], %.0f, [%s], %d", uses.resources, cost->latency, uses.cycles,
                cost->ports.uops);
}

static const char *define(Definitions *d, const char *name, char *body)
{
    map_add(&d->names, TEXT_KEY(name))->value = body;
    return name;
}

const char *define_write(Definitions *d, const Cost *cost, const SchedClass *like)
{
    static const char *const flag_names[] = {"BeginGroup", "EndGroup", "RetireOOO"};
    const bool flags[] = {like->begin_group, like->end_group, like->retire_out_of_order};
    const Uses uses = spell_uses(d, d->plan->after, &cost->ports);
    const double latency = fmax(cost->latency, 0);
    const char *name =
        TEXT(d, "%sWrite_%.0fc_%du%s", prefix(d), latency, cost->ports.uops, uses.brief);
    const char *rest = *uses.cycles ? TEXT(d, " let ReleaseAtCycles = [%s];", uses.cycles) : "";

    for (size_t i = 0; i < COUNT(flags); i++) {
        name = flags[i] ? TEXT(d, "%s_%s", name, flag_names[i]) : name;
        rest = flags[i] ? TEXT(d, "%s let %s = true;", rest, flag_names[i]) : rest;
    }
    return define(d, name,
                  TEXT(d, "SchedWriteRes<[%s]> {\n  let Latency = %.0f; let NumMicroOps = %d;%s\n}",
                       uses.resources, latency, cost->ports.uops, rest));
}

const char *with_present_reads(Definitions *d, const char *list, const Record *record)
{
    for (char *read, *rest = TEXT(d, "%s", record->reads); (read = next_word(&rest, " "));)
        list = with_item(d, list, read);
    return list;
}

/* A read that the patches left alone keeps its name, and with it any list of valid writes. */
static const char *with_reads(Definitions *d, const char *list, const OpcodeEdit *opcode)
{
    const SchedClass *class = opcode->after;
    char *rest = TEXT(d, "%s", opcode->record && !opcode->variant ? opcode->record->reads : "");
    const char *name;
    size_t count = 0;

    for (size_t i = 0; i < class->nadvances; i++)
        count = class->advances[i].use >= count ? class->advances[i].use + 1U : count;
    for (size_t read = 0; (name = next_word(&rest, " ")) || read < count; read++) {
        const int cycles = advance_between(class, read, 0);
        if (!name || cycles != advance_between(opcode->before, read, 0))
            name = !cycles ? "ReadDefault"
                           : define(d,
                                    TEXT(d, "%sRead%s_%dc", prefix(d),
                                         cycles < 0 ? "Early" : "Late", abs(cycles)),
                                    TEXT(d, "SchedReadAdvance<%d>;", cycles));
        list = with_item(d, list, name);
    }
    return list;
}

/* The words of a condition are op1=op2, op1!=op2 or op3=%noreg. Definitions are printed by name and
 * this one needs both writes, so its name starts with the later of theirs. */
static const char *define_variant(Definitions *d, const OpcodeEdit *opcode, const Cost *usual)
{
    const char *then = define_write(d, &opcode->special, opcode->after),
               *otherwise = define_write(d, usual, opcode->after);
    const bool later = strcmp(then, otherwise) > 0;
    const char *name = TEXT(d, "%s_Or%s", later ? then : otherwise,
                            strchr(later ? otherwise : then, '_')),
               *checks = "";

    for (char *word, *rest = TEXT(d, "%s", opcode->when); (word = next_word(&rest, " "));) {
        const long first = strtol(word + strlen("op"), &word, 10),
                   second = strtol(word + strcspn(word, "0123456789"), NULL, 10);
        const char *same = TEXT(d, "CheckSameRegOperand<%ld, %ld>", first, second);
        if (strchr(word, '%')) {
            name = TEXT(d, "%s_No%ld", name, first);
            checks = with_item(d, checks, TEXT(d, "CheckInvalidRegOperand<%ld>", first));
        } else {
            name = TEXT(d, "%s_%s%ld_%ld", name, *word == '!' ? "Other" : "Same", first, second);
            checks = with_item(d, checks, *word == '!' ? TEXT(d, "CheckNot<%s>", same) : same);
        }
    }
    return define(d, name,
                  TEXT(d,
                       "SchedWriteVariant<[\n  SchedVar<MCSchedPredicate<CheckAll<[%s]>>, [%s]>,\n"
                       "  SchedVar<NoSchedPred, [%s]>\n]>;",
                       checks, then, otherwise));
}

/* The first write has all the resources and micro-ops, and the others only their latencies. */
const char *define_operands(Definitions *d, const OpcodeEdit *opcode)
{
    const SchedClass *class = opcode->after;
    Cost first = opcode->new;

    if (class->nlatencies > 1)
        first.latency = result_latency(class, 0);
    const char *list =
        opcode->when ? define_variant(d, opcode, &first) : define_write(d, &first, class);
    for (size_t result = 1; result < class->nlatencies; result++)
        list = with_item(
            d, list,
            define_write(d, &(Cost){.latency = result_latency(class, result)}, &(SchedClass){0}));
    return with_reads(d, list, opcode);
}

static int by_key(const void *left, const void *right)
{
    return strcmp(((const MapEntry *)left)->key, ((const MapEntry *)right)->key);
}

void definitions_print(Definitions *d)
{
    if (d->names.count)
        qsort(d->names.entries, d->names.count, sizeof *d->names.entries, by_key);
    for (size_t i = 0; i < d->names.count; i++)
        printf("def %s : %s\n", d->names.entries[i].key, (const char *)d->names.entries[i].value);
}
