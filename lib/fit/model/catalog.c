#include "catalog.h"

#include <stdlib.h>

enum { LABEL_LENGTH = 20 }; /* before the class's number */

/* Moves the scratch text into the arena. */
static char *keep_scratch(Catalog *catalog)
{
    char *text = arena_strdup(&catalog->arena, buf_text(&catalog->scratch));

    buf_clear(&catalog->scratch);
    return text;
}

Model *catalog_model(Catalog *catalog, const char *cpu, const char *triple, bool shipped, Buf *why)
{
    const char *arch = arch_of_triple(triple);
    Buf *key = &catalog->scratch;

    if (catalog->core)
        return catalog->core;
    if (*triple && !arch) {
        buf_printf(why, "there are no models for the triple %s", triple);
        return NULL;
    }
    buf_clear(key);
    buf_puts(key, arch ? arch : "");
    buf_putc(key, shipped ? '+' : '\t');
    buf_puts(key, cpu);
    MapEntry *model = map_add(&catalog->models, key->data, key->length);
    if (model->value)
        return model->value;

    MapEntry *reason = map_add(&catalog->reasons, key->data, key->length);
    if (reason->value) {
        buf_puts(why, reason->value);
        return NULL;
    }
    model->value = shipped ? model_open_core(cpu, arch, true, why) : model_open(cpu, arch, why);
    if (!model->value)
        reason->value = arena_strdup(&catalog->arena, buf_text(why));
    else if (!shipped)
        PUSH(catalog->llvm, catalog->nllvm, model->value);
    for (size_t i = 0; model->value && i < catalog->npatches; i++)
        model_patch(model->value, catalog->patches[i]);
    return model->value;
}

const Opcode *catalog_opcode(Catalog *catalog, Isa *isa, const char *name, Buf *why)
{
    const Opcode *opcode = isa_find_opcode(isa, name);

    if (opcode)
        return opcode;
    buf_format(&catalog->scratch, "%s opcode %s", isa_name(isa), name);
    MapEntry *reason = map_add(&catalog->reasons, catalog->scratch.data, catalog->scratch.length);
    if (!reason->value) {
        buf_format(&catalog->scratch, "unknown opcode %s", name);
        isa_suggest_opcode(isa, name, &catalog->scratch);
        reason->value = keep_scratch(catalog);
    }
    buf_puts(why, reason->value);
    return NULL;
}

const Counters *catalog_counters(Catalog *catalog, const Model *model, const char *names)
{
    buf_clear(&catalog->scratch);
    buf_add(&catalog->scratch, POINTERS(model));
    buf_puts(&catalog->scratch, names);
    MapEntry *slot = map_add(&catalog->counters, catalog->scratch.data, catalog->scratch.length);
    return slot->value ? slot->value
                       : (slot->value = counters_match(model, names, &catalog->arena));
}

static const ModelFacts *catalog_facts(Catalog *catalog, Model *model)
{
    ModelFacts *facts = map_object(&catalog->facts, POINTERS(model), sizeof *facts);
    uint64_t used = 0;
    bool llvm = false;

    if (facts->ports.model)
        return facts;
    for (size_t i = 0; i < catalog->nllvm; i++)
        llvm |= catalog->llvm[i] == model;
    facts->is_fitted = llvm || catalog->core;
    if (llvm)
        records_read(&facts->records, model);
    for (size_t i = 0; i < model->nresources; i++)
        used |= (uint64_t)(facts->records.mentions[i] > 0) << i;
    port_map_open(&facts->ports, model, used, llvm);
    return facts;
}

/* Many classes are named after all of their opcodes. Those keep the names that fit. */
static const char *keep_label(Catalog *catalog, const ClassEntry *entry)
{
    const char *name = entry->class->name;
    size_t length = strlen(name);

    if (length <= LABEL_LENGTH + strlen("#65535") && !entry->name_is_shared)
        return name;
    if (length > LABEL_LENGTH) {
        for (length = LABEL_LENGTH; length > 0 && name[length] != '_';)
            length--;
        length = length ? length : LABEL_LENGTH;
    }
    return arena_printf(&catalog->arena, "%.*s#%u", (int)length, name, entry->class->id);
}

static void describe(Catalog *catalog, ClassEntry *entry)
{
    const Model *model = entry->model;
    Buf *list = &catalog->scratch;
    double pressure[RESOURCE_LIMIT];

    entry->label = keep_label(catalog, entry);
    buf_clear(list);
    for (size_t i = 0; i < entry->class->nlatencies; i++)
        buf_printf(list, "%s%d", i ? " " : "", entry->class->latencies[i].cycles);
    entry->latencies = keep_scratch(catalog);
    field_spell(FIELD_RESOURCES, model, entry->class, &entry->cost, list);
    entry->resources = keep_scratch(catalog);
    idealize_pressure(model, &entry->cost.ports, pressure);
    for (size_t i = 0; i < model->nresources; i++)
        if (pressure[i] > 0 && !model->resources[i].members)
            list_add_pair(list, model->resources[i].name, pressure[i]);
    entry->pressure = keep_scratch(catalog);
}

const ClassEntry *catalog_entry(Catalog *catalog, Model *model, const SchedClass *class)
{
    ClassEntry *entry = map_object(&catalog->entries, POINTERS(model, class), sizeof *entry);

    if (entry->model)
        return entry;
    entry->model = model;
    entry->class = class;
    entry->name_is_shared = class_name_is_shared(model, class);
    entry->facts = catalog_facts(catalog, model);
    entry->cost = cost_of_class(model, class);
    records_name_resources(&entry->facts->records, model, class, &entry->cost.ports);
    entry->rthroughput = class_rthroughput(model, class);
    describe(catalog, entry);
    return entry;
}

void catalog_free(Catalog *catalog)
{
    for (size_t i = 0; i < catalog->models.count; i++)
        if (catalog->models.entries[i].value)
            model_close(catalog->models.entries[i].value);
    for (size_t i = 0; i < catalog->facts.count; i++)
        records_free(&((ModelFacts *)catalog->facts.entries[i].value)->records);
    free(catalog->llvm);
    map_free(&catalog->models);
    map_free(&catalog->facts);
    map_free(&catalog->reasons);
    map_free(&catalog->entries);
    map_free(&catalog->counters);
    arena_free(&catalog->arena);
    buf_free(&catalog->scratch);
}
