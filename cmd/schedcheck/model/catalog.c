#include "catalog.h"

#include "lib/text.h"
#include "pressure.h"

#include <string.h>

void list_add_word(Buf *list, const char *word)
{
    if (list->length)
        buf_putc(list, ' ');
    buf_puts(list, word);
}

void list_add_pair(Buf *list, const char *key, double value)
{
    char number[NUMBER_SIZE];

    list_add_word(list, key);
    buf_putc(list, '=');
    buf_puts(list, format_real(number, value, DECIMALS));
}

void list_add_cycles(Buf *list, const Model *model, const int cycles[RESOURCE_LIMIT])
{
    for (size_t i = 0; i < model->nresources; i++)
        if (cycles[i] > 0)
            list_add_pair(list, model->resources[i].name, cycles[i]);
}

/* Moves the scratch text into the arena. */
static const char *keep_scratch(Catalog *catalog)
{
    const char *text = arena_strdup(&catalog->arena, buf_text(&catalog->scratch));

    buf_clear(&catalog->scratch);
    return text;
}

static const char *keep_number(Catalog *catalog, double value)
{
    char number[NUMBER_SIZE];
    return arena_strdup(&catalog->arena, format_real(number, value, DECIMALS));
}

static Model *open_model(Catalog *catalog, const char *cpu, const char *triple, Buf *why)
{
    const char *arch = arch_of_triple(triple);

    if (*triple && !arch) {
        buf_printf(why, "there are no models for the triple %s", triple);
        return NULL;
    }
    Model *model = model_open(cpu, arch, why);
    for (size_t i = 0; model && i < catalog->npatches; i++)
        model_patch(model, catalog->patches[i]);
    return model;
}

Model *catalog_model(Catalog *catalog, const char *cpu, const char *triple, Buf *why)
{
    const char *arch = arch_of_triple(triple);
    Buf *key = &catalog->scratch;

    buf_clear(key);
    buf_puts(key, arch ? arch : triple);
    buf_putc(key, '\t');
    buf_puts(key, cpu);
    MapEntry *model = map_add(&catalog->models, key->data, key->length);
    if (model->value)
        return model->value;

    MapEntry *reason = map_add(&catalog->reasons, key->data, key->length);
    if (reason->value)
        buf_puts(why, reason->value);
    else if (!(model->value = open_model(catalog, cpu, triple, why)))
        reason->value = arena_strdup(&catalog->arena, buf_text(why));
    return model->value;
}

const Opcode *catalog_opcode(Catalog *catalog, Isa *isa, const char *name, Buf *why)
{
    const Opcode *opcode = isa_find_opcode(isa, name);

    if (opcode)
        return opcode;
    buf_clear(&catalog->scratch);
    buf_printf(&catalog->scratch, "%s opcode %s", isa_name(isa), name);
    MapEntry *reason = map_add(&catalog->reasons, catalog->scratch.data, catalog->scratch.length);
    if (!reason->value) {
        buf_clear(&catalog->scratch);
        buf_printf(&catalog->scratch, "unknown opcode %s", name);
        isa_suggest_opcode(isa, name, &catalog->scratch);
        reason->value = arena_strdup(&catalog->arena, buf_text(&catalog->scratch));
    }
    buf_puts(why, reason->value);
    return NULL;
}

static bool find_counter(const Model *model, const char *name, int *resource, Buf *why)
{
    static const char uops[] = "NumMicroOps";
    Nearest nearest = {.word = name};
    int64_t number;

    /* Files from 2018 give LLVM's number for the resource, which counts from 1. */
    if (parse_int(name, 1, (int64_t)model->nresources, &number))
        *resource = (int)number - 1;
    else if (!strcmp(name, uops))
        *resource = COUNTER_UOPS;
    else if ((*resource = model_find_resource(model, name)) < 0) {
        nearest_offer(&nearest, uops, strlen(uops));
        for (size_t i = 0; i < model->nresources; i++)
            nearest_offer(&nearest, model->resources[i].name, strlen(model->resources[i].name));
        buf_printf(why, "%s has no resource for the counter %s", model->cpu, name);
        nearest_suggest(&nearest, why);
        return false;
    }
    return true;
}

const Counters *catalog_counters(Catalog *catalog, const Model *model, const char *names, Buf *why)
{
    Buf *key = &catalog->scratch;
    const uintptr_t address = (uintptr_t)model;

    buf_clear(key);
    buf_add(key, &address, sizeof address);
    buf_puts(key, names);
    const MapEntry *known = map_find(&catalog->counters, key->data, key->length);
    if (known)
        return known->value;

    Counters counters = {0};
    char *rest = arena_strdup(&catalog->arena, names);
    for (char *name; counters.count < COUNTER_LIMIT && (name = next_word(&rest, " "));
         counters.count++) {
        counters.names[counters.count] = name;
        if (!find_counter(model, name, &counters.resources[counters.count], why))
            return NULL;
    }
    return map_add(&catalog->counters, key->data, key->length)->value =
               arena_copy(&catalog->arena, &counters, sizeof counters);
}

static void describe(Catalog *catalog, ClassEntry *entry)
{
    const Model *model = entry->model;
    const bool valid = entry->class->valid;
    Buf *list = &catalog->scratch;

    entry->text.id = keep_number(catalog, entry->class->id);
    entry->text.uops = valid ? keep_number(catalog, entry->costs.uops) : "";
    entry->text.rthroughput = valid ? keep_number(catalog, entry->rthroughput) : "";
    buf_clear(list);
    for (size_t i = 0; i < entry->class->nlatencies; i++)
        buf_printf(list, "%s%d", i ? " " : "", entry->class->latencies[i].cycles);
    entry->text.latencies = keep_scratch(catalog);
    list_add_cycles(list, model, entry->costs.cycles);
    entry->text.resources = keep_scratch(catalog);
    for (size_t i = 0; i < model->nresources; i++)
        if (entry->pressure[i] > 0 && !model->resources[i].members)
            list_add_pair(list, model->resources[i].name, entry->pressure[i]);
    entry->text.pressure = keep_scratch(catalog);
}

const ClassEntry *catalog_entry(Catalog *catalog, Model *model, const SchedClass *class)
{
    const uintptr_t key[] = {(uintptr_t)model, (uintptr_t)(class)};
    MapEntry *slot = map_add(&catalog->entries, key, sizeof key);

    if (slot->value)
        return slot->value;
    ClassEntry *entry = slot->value = arena_alloc(&catalog->arena, 1, sizeof *entry);
    entry->model = model;
    entry->class = class;
    entry->name_is_shared = class_name_is_shared(model, class);
    entry->number = catalog->entries.count - 1;
    entry->costs.latency = class_latency(class) + class->latency_fraction;
    entry->costs.uops = class->uops;
    class_own_cycles(model, class, entry->costs.cycles);
    entry->rthroughput = class_rthroughput(model, class);
    idealize_pressure(model, entry->costs.cycles, entry->pressure);
    describe(catalog, entry);
    return entry;
}

void catalog_free(Catalog *catalog)
{
    for (size_t i = 0; i < catalog->models.count; i++)
        if (catalog->models.entries[i].value)
            model_close(catalog->models.entries[i].value);
    map_free(&catalog->models);
    map_free(&catalog->reasons);
    map_free(&catalog->entries);
    map_free(&catalog->counters);
    arena_free(&catalog->arena);
    buf_free(&catalog->scratch);
}
