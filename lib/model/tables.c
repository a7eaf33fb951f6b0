/* Reads LLVM's tables of a model: its parameters, resources and register files. */
#include "lib/model/store.h"

#include <stdlib.h>

enum { COST_LIMIT = 64 };

void model_set_param(Model *model, RowPlace from, const char *field, const char *value)
{
#define AS_NAME(constant, name, ...) name,
#define AS_RANGE(constant, name, ...) {__VA_ARGS__},
    static const char *const names[] = {PROCESSOR_PARAMS(AS_NAME) "load_queue", "store_queue"};
    static const int ranges[][3] = {PROCESSOR_PARAMS(AS_RANGE)};
    const int param = need_name(from, field, names, COUNT(names), "processor field");

    if (param >= PARAM_COUNT)
        *(param == PARAM_COUNT ? &model->load_queue : &model->store_queue) =
            *value ? model_need_resource(model, from, value) : -1;
    else if (ranges[param][1] == A_REGISTER)
        model->params[param] = *value ? isa_need_register(model->isa, from, value) : 0;
    else
        model->params[param] = (int)need_int(from, value, ranges[param][0], ranges[param][1]);
}

static void read_resources(Model *model, const char *folder)
{
    enum { NUMBER, NAME, UNITS, BUFFER, SUPER, MEMBERS, NFIELDS };
    char *rows[RESOURCE_LIMIT + 1][NFIELDS];
    Cursor places[RESOURCE_LIMIT];
    SCOPED(table_close) Table table = {0};

    table_open(&table, folder, "resources", "number\tresource\tunits\tbuffer\tsuper\tmembers");
    Cursor row = table_scan(&table, "");
    while (cursor_next(&row, &model->store->arena, rows[model->nresources], NFIELDS)) {
        if (model->nresources == RESOURCE_LIMIT)
            die_at(cursor_place(&row), "more resources than the limit of %d", RESOURCE_LIMIT);
        char **fields = rows[model->nresources];
        places[model->nresources] = row;
        model->resources[model->nresources++] = (Resource){
            .name = fields[NAME],
            .units = (unsigned)cursor_int(&row, fields[UNITS], 0, UNIT_LIMIT),
            .buffer = (int)cursor_int(&row, fields[BUFFER], -1, BUFFER_LIMIT),
            .super = -1,
        };
    }
    for (size_t i = 0; i < model->nresources; i++) {
        Resource *resource = &model->resources[i];
        if (*rows[i][SUPER])
            resource->super = model_need_resource(model, ROW_PLACE(&places[i]), rows[i][SUPER]);
        model_set_members(model, ROW_PLACE(&places[i]), resource, rows[i][MEMBERS]);
        size_t depth = 0;
        for (int outer = resource->super; outer >= 0; outer = model->resources[outer].super)
            if (++depth > RESOURCE_LIMIT)
                die_at(cursor_place(&places[i]), "%s is a part of itself", resource->name);
    }
    model->store->nexported = model->nresources;
}

static void read_params(Model *model, const char *folder)
{
    char *fields[2];
    SCOPED(table_close) Table table = {0};

    memcpy(model->params, (const int[PARAM_COUNT])PARAM_DEFAULTS, sizeof model->params);
    model->load_queue = model->store_queue = -1;
    table_open(&table, folder, "processor", "field\tvalue");
    for (Cursor row = table_scan(&table, ""); cursor_next(&row, &model->store->arena, fields, 2);)
        model_set_param(model, ROW_PLACE(&row), fields[0], fields[1]);
}

static void read_register_files(Model *model, const char *folder)
{
    enum { NUMBER, NAME, SIZE, MOVES, ZERO_ONLY, COST, ELIMINATES, REGISTERS, NFIELDS };
    Arena *arena = &model->store->arena;
    RegisterCost *costs = arena_alloc(arena, COST_LIMIT, sizeof *costs);
    RegisterFile *file = NULL;
    char *fields[NFIELDS];
    SCOPED(table_close) Table table = {0};

    table_open(&table, folder, "register_files",
               "number\tfile\tsize\tmoves_per_cycle\tzero_moves_only\tcost\teliminates_moves\t"
               "registers");
    model->register_files = arena_alloc(arena, REGISTER_FILE_LIMIT, sizeof *file);
    Cursor row = table_scan(&table, "");
    for (size_t n = 0; cursor_next(&row, arena, fields, NFIELDS);) {
        if (n == COST_LIMIT || model->nregister_files == REGISTER_FILE_LIMIT)
            die_at(cursor_place(&row), "more than %d rows or %d files", COST_LIMIT,
                   REGISTER_FILE_LIMIT - 1);
        if (!file || strcmp(file->name, fields[NAME]) != 0) {
            file = &model->register_files[model->nregister_files++];
            *file = (RegisterFile){
                .name = fields[NAME],
                .size = (unsigned)cursor_int(&row, fields[SIZE], 0, UINT16_MAX),
                .moves_per_cycle = (unsigned)cursor_int(&row, fields[MOVES], 0, UINT16_MAX),
                .zero_moves_only = cursor_int(&row, fields[ZERO_ONLY], 0, 1),
                .costs = &costs[n],
            };
        }
        if (!*fields[REGISTERS])
            continue;
        costs[n++] = (RegisterCost){
            .registers = isa_register_list(model->isa, &row, fields[REGISTERS]),
            .cost = (unsigned)cursor_int(&row, fields[COST], 0, UINT8_MAX),
            .eliminates_moves = cursor_int(&row, fields[ELIMINATES], 0, 1),
        };
        file->ncosts++;
    }
}

Model *model_open_tables(const char *cpu, const char *arch, bool fitted, bool as_llvm, Buf *why)
{
    struct ModelStore *store = xcalloc(1, sizeof *store);
    Lineage *lineage = &store->lineage;

    if (!lineage_find(cpu, arch, fitted, &store->arena, lineage, why)) {
        arena_free(&store->arena);
        free(store);
        return NULL;
    }
    if (as_llvm) {
        lineage->tables = lineage->llvm;
        lineage->name = lineage->llvm.model;
    }
    const char *folder =
        arena_printf(&store->arena, "%s/%s", lineage->tables.arch, lineage->tables.model);
    Model *model = xcalloc(1, sizeof *model);

    model->store = store;
    model->core = model->hardware = lineage->core;
    model->cpu = lineage->cpu;
    model->name = lineage->name;
    model->checked = *lineage->checked;
    model->isa = isa_open(lineage->tables.arch);
    model->facts = facts_open(model->isa);
    read_resources(model, folder);
    read_params(model, folder);
    read_register_files(model, folder);
    table_open(&store->classes, folder, "classes",
               "class\tuops\tflags\tlatencies\tresources\tadvances");
    table_open(&store->rules, folder, "rules", "opcode\tabout\tcpus\trule");
    table_open(&store->class_names, lineage->tables.arch, "class_names", "class\tname");
    return model;
}

void model_close(Model *model)
{
    if (!model)
        return;
    struct ModelStore *store = model->store;
    model_close(store->replaced);
    table_close(&store->classes);
    table_close(&store->class_names);
    table_close(&store->rules);
    map_free(&store->classes_by_id);
    map_free(&store->edited_classes);
    map_free(&store->ids_by_name);
    map_free(&store->class_edits);
    map_free(&store->opcode_edits);
    buf_free(&store->key);
    arena_free(&store->arena);
    free(store->opcodes);
    free(store->rows);
    free(store);
    facts_close(model->facts);
    isa_close(model->isa);
    free(model);
}
