#include "records.h"

#include "lib/text.h"

enum { DEPTH_LIMIT = 8 }; /* of writes within writes */

static Record *read_record(Records *records, Cursor *row)
{
    static const char *const kinds[] = {"write",   "alias",    "private", "sequence",
                                        "variant", "override", "default", "model"};
    enum { KIND, NAME, PLACE, USES, READS, CLASSES, NFIELDS };
    char *fields[NFIELDS];

    if (!cursor_next(row, &records->arena, fields, NFIELDS))
        return NULL;
    const int kind = find_name(kinds, COUNT(kinds), fields[KIND]);
    if (kind < 0)
        die_at(cursor_place(row), "unknown word \"%s\"", fields[KIND]);
    Record *record = arena_alloc(&records->arena, 1, sizeof *record);
    *record = (Record){.kind = (RecordKind)kind,
                       .name = fields[NAME],
                       .place = fields[PLACE],
                       .uses = fields[USES],
                       .reads = fields[READS]};
    if (record->kind == RECORD_MODEL)
        records->model = record;
    else if (*record->name)
        map_add(&records->writes, TEXT_KEY(record->name))->value = record;
    for (const char *word; (word = next_word(&fields[CLASSES], " "));) {
        const uint16_t id = (uint16_t)cursor_int(row, word, 0, UINT16_MAX);
        map_add(&records->classes, VALUE_KEY(id))->value = record;
    }
    return record;
}

static void link_parts(Records *records, const Model *model, Record *record)
{
    char *rest = arena_strdup(&records->arena, record->uses);

    record->parts = arena_alloc(&records->arena, count_parts(rest, ' '), sizeof(Record *));
    for (const char *name; (name = next_word(&rest, " "));) {
        Record *write = map_get(&records->writes, TEXT_KEY(name));
        const int resource = write ? -1 : model_find_resource(model, name);
        if (resource >= 0)
            records->mentions[resource]++;
        if (write) {
            write->nusers++;
            record->parts[record->nparts++] = write;
        }
    }
}

void records_read(Records *records, const Model *model)
{
    const char *folder = arena_printf(&records->arena, "%s/%s", isa_name(model->isa), model->name);
    SCOPED(table_close) Table table = {0};
    OWNED Record **all = NULL;
    size_t count = 0;

    if (!table_exists(folder, "tablegen"))
        return;
    table_open(&table, folder, "tablegen", "kind\tname\tplace\tuses\treads\tclasses");
    Cursor row = table_scan(&table, "");
    for (Record *record; (record = read_record(records, &row));)
        PUSH(all, count, record);
    for (size_t i = 0; i < count; i++)
        link_parts(records, model, all[i]);
}

void records_free(Records *records)
{
    map_free(&records->writes);
    map_free(&records->classes);
    arena_free(&records->arena);
}

const Record *records_of_class(const Records *records, uint16_t id)
{
    return map_get(&records->classes, VALUE_KEY(id));
}

/* The name of a write may hold the "_" that joins them, so the longest one counts. */
const Record *records_of_case(const Records *records, const SchedClass *class)
{
    const Record *write = NULL;

    for (size_t length = strlen(class->name); length > 0 && !write; length--)
        if (class->name[length] == '_' || !class->name[length])
            write = map_get(&records->writes, class->name, length);
    return write;
}

static bool includes(const Record *record, const Record *write, int depth)
{
    for (size_t i = 0; depth < DEPTH_LIMIT && i < record->nparts; i++)
        if (includes(record->parts[i], write, depth + 1))
            return true;
    return record == write;
}

bool record_includes(const Record *record, const Record *write)
{
    return includes(record, write, 0);
}

static bool names_resource(const Record *record, const char *name, int depth)
{
    for (size_t i = 0; depth < DEPTH_LIMIT && i < record->nparts; i++)
        if (names_resource(record->parts[i], name, depth + 1))
            return true;
    return has_word(record->uses, name);
}

static size_t claim(const Records *records, const Record *record, const Model *model, size_t group)
{
    return record && names_resource(record, model->resources[group].name, 0)
               ? SIZE_MAX
               : records->mentions[group];
}

void records_name_resources(const Records *records, const Model *model, const SchedClass *class,
                            Ports *ports)
{
    const Record *record = records_of_class(records, class->id);
    const Ports before = *ports;

    record = record ? record : records_of_case(records, class);
    ports->count = 0;
    for (const Use *use = before.uses; use < before.uses + before.count; use++) {
        const uint64_t members = model->resources[use->resource].members;
        size_t best = use->resource;
        for (size_t to = 0; members && to < model->nresources; to++)
            if (model->resources[to].members == members &&
                claim(records, record, model, to) > claim(records, record, model, best))
                best = to;
        ports_add(ports, best, use->cycles);
    }
}
