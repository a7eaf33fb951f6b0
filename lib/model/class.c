/* Scheduling classes: reading them, editing them, and the figures that follow from them. */
#include "lib/model/store.h"

#include "lib/model/resource.h"
#include "lib/text.h"

#include <fnmatch.h>
#include <string.h>

enum { LIST_LIMIT = 1024 }; /* latencies or advances of one class */

/* Cuts "HEAD<mark>TAIL" in two and returns the tail, or NULL. */
static char *cut(char *text, const char *mark)
{
    char *at = strstr(text, mark);
    if (!at)
        return NULL;
    *at = '\0';
    return at + strlen(mark);
}

static bool has_room(size_t count, Buf *why)
{
    if (count == LIST_LIMIT)
        buf_printf(why, "the list is longer than the limit of %d", LIST_LIMIT);
    return count < LIST_LIMIT;
}

/* "CYCLES[/WRITE] ..." */
bool class_parse_latencies(Model *model, char *text, SchedClass *class, Buf *why)
{
    WriteLatency list[LIST_LIMIT];
    size_t count = 0;

    for (char *word; (word = next_word(&text, " "));) {
        const char *write = cut(word, "/");
        int64_t cycles, id = 0;
        if (!has_room(count, why) || !parse_bounded(word, -1, CYCLE_LIMIT, &cycles, why) ||
            (write && !parse_bounded(write, 0, UINT16_MAX, &id, why)))
            return false;
        list[count++] = (WriteLatency){(int16_t)cycles, (uint16_t)id};
    }
    class->latencies = arena_copy(&model->store->arena, list, count * sizeof *list);
    class->nlatencies = count;
    return true;
}

int model_match_resource(const Model *model, const char *name, Buf *why)
{
    int found = -1;

    for (size_t i = 0; strpbrk(name, "*?[") && i < model->nresources; i++) {
        if (fnmatch(name, model->resources[i].name, 0) != 0)
            continue;
        if (found >= 0) {
            buf_printf(why, "%s matches both %s and %s", name, model->resources[found].name,
                       model->resources[i].name);
            return -1;
        }
        found = (int)i;
    }
    return found >= 0 ? found : model_need_resource(model, name, why);
}

/* "RESOURCE[=[ACQUIRE..]RELEASE] ..." */
bool class_parse_uses(Model *model, char *text, SchedClass *class, Buf *why)
{
    ResourceUse list[RESOURCE_LIMIT];
    size_t count = 0;
    uint64_t seen = 0;

    for (char *word; (word = next_word(&text, " "));) {
        char *cycles = cut(word, "=");
        const char *last = cycles ? cut(cycles, "..") : NULL;
        const int resource = model_match_resource(model, word, why);
        int64_t acquire = 0, release = 1;
        if (resource < 0 || (last && !parse_bounded(cycles, 0, CYCLE_LIMIT, &acquire, why)) ||
            (cycles && !parse_bounded(last ? last : cycles, acquire, CYCLE_LIMIT, &release, why)))
            return false;
        if (seen >> resource & 1) {
            buf_printf(why, "%s is listed twice", word);
            return false;
        }
        seen |= UINT64_C(1) << resource;
        list[count++] = (ResourceUse){(uint8_t)resource, (uint16_t)acquire, (uint16_t)release};
    }
    class->uses = arena_copy(&model->store->arena, list, count * sizeof *list);
    class->nuses = count;
    return true;
}

/* "READ[/WRITE]=CYCLES ..." */
bool class_parse_advances(Model *model, char *text, SchedClass *class, Buf *why)
{
    ReadAdvance list[LIST_LIMIT];
    size_t count = 0;

    for (char *word; (word = next_word(&text, " "));) {
        const char *amount = cut(word, "="), *write = cut(word, "/");
        int64_t use, cycles, id = 0;
        if (!has_room(count, why) || !parse_bounded(word, 0, UINT8_MAX, &use, why) ||
            (write && !parse_bounded(write, 0, UINT16_MAX, &id, why)) ||
            !parse_bounded(amount ? amount : "", -CYCLE_LIMIT, CYCLE_LIMIT, &cycles, why))
            return false;
        list[count++] = (ReadAdvance){(uint16_t)use, (uint16_t)id, (int16_t)cycles};
    }
    class->advances = arena_copy(&model->store->arena, list, count * sizeof *list);
    class->nadvances = count;
    return true;
}

/* One of the set that contains no other; of two groups with the same members, the first. */
static size_t innermost(const Model *model, uint64_t set)
{
    size_t inner = take_resource(&set);

    while (set) {
        const size_t other = take_resource(&set);
        if (resource_contains(model, inner, other) && !resource_contains(model, other, inner))
            inner = other;
    }
    return inner;
}

/* The first `nlisted` resources are those whose uses include the cycles of what they contain. */
static void own_cycles(const Model *model, const SchedClass *class, size_t nlisted, int cycles[])
{
    uint64_t open = 0;

    memset(cycles, 0, RESOURCE_LIMIT * sizeof *cycles);
    for (size_t i = 0; i < class->nuses; i++) {
        cycles[class->uses[i].resource] = class->uses[i].release - class->uses[i].acquire;
        open |= UINT64_C(1) << class->uses[i].resource;
    }
    while (open) {
        const size_t inner = innermost(model, open);
        open &= ~(UINT64_C(1) << inner);
        for (uint64_t rest = open; rest;) {
            const size_t outer = take_resource(&rest);
            if (outer < nlisted && resource_contains(model, outer, inner))
                cycles[outer] -= cycles[inner] < cycles[outer] ? cycles[inner] : cycles[outer];
        }
    }
}

void class_own_cycles(const Model *model, const SchedClass *class, int cycles[RESOURCE_LIMIT])
{
    own_cycles(model, class, model->nresources, cycles);
}

/* Charges the resources from number `first` on for the uses that they contain. */
static void charge_containers(Model *model, SchedClass *class, size_t first)
{
    ResourceUse list[RESOURCE_LIMIT];
    int own[RESOURCE_LIMIT];
    size_t count = 0;

    own_cycles(model, class, first, own);
    for (size_t outer = 0; outer < model->nresources; outer++) {
        int acquire = CYCLE_LIMIT, cycles = 0;
        for (size_t i = 0; i < class->nuses; i++) {
            const ResourceUse *use = &class->uses[i];
            if (use->resource == outer)
                cycles += use->release - use->acquire;
            else if (outer >= first && resource_contains(model, outer, use->resource))
                cycles += own[use->resource];
            else
                continue;
            acquire = use->acquire < acquire ? use->acquire : acquire;
        }
        const int release = acquire + cycles < CYCLE_LIMIT ? acquire + cycles : CYCLE_LIMIT;
        if (cycles)
            list[count++] = (ResourceUse){(uint8_t)outer, (uint16_t)acquire, (uint16_t)release};
    }
    class->uses = arena_copy(&model->store->arena, list, count * sizeof *list);
    class->nuses = count;
}

/* Some models hold a pipelined unit for the whole latency, where a micro-op takes one cycle. */
static void shorten_pipelined_uses(Model *model, SchedClass *class)
{
    ResourceUse list[RESOURCE_LIMIT];
    int own[RESOURCE_LIMIT], roles = 0;
    size_t count = 0;

    for (size_t i = 0; i < class->nuses; i++)
        roles |= model->resources[class->uses[i].resource].roles;
    if (!(roles & ROLE_PIPELINED))
        return;
    class_own_cycles(model, class, own);
    for (size_t r = 0; r < model->nresources; r++)
        if (own[r])
            list[count++] = (ResourceUse){(uint8_t)r, 0, (uint16_t)own[r]};
    const size_t most = class->uops > count ? class->uops - count + 1 : 1;
    for (size_t i = 0; i < count; i++)
        if (model->resources[list[i].resource].roles & ROLE_PIPELINED && list[i].release > most)
            list[i].release = (uint16_t)most;
    class->uses = list;
    class->nuses = count;
    charge_containers(model, class, 0);
}

/* The longest writes take the new latency, and the others are capped by it. */
static void set_latency(Model *model, SchedClass *class, int16_t cycles)
{
    const int longest = class_latency(class);
    const size_t count = class->nlatencies ? class->nlatencies : 1;
    WriteLatency *list = arena_alloc(&model->store->arena, count, sizeof *list);

    for (size_t i = 0; i < count; i++) {
        if (class->nlatencies)
            list[i] = class->latencies[i];
        if (list[i].cycles == longest || list[i].cycles > cycles)
            list[i].cycles = cycles;
    }
    class->latencies = list;
    class->nlatencies = count;
}

void class_apply(Model *model, SchedClass *class, const Edit *edit)
{
    if (!class->valid) {
        class->valid = true;
        class->uops = 1;
    }
    switch (edit->kind) {
    case EDIT_LATENCY:
        set_latency(model, class, (int16_t)edit->number);
        class->latency_fraction = edit->lists.latency_fraction;
        break;
    case EDIT_LATENCIES:
        class->latencies = edit->lists.latencies;
        class->nlatencies = edit->lists.nlatencies;
        class->latency_fraction = 0;
        break;
    case EDIT_UOPS:
        class->uops = (uint16_t)edit->number;
        break;
    case EDIT_RESOURCES:
        class->uses = edit->lists.uses;
        class->nuses = edit->lists.nuses;
        charge_containers(model, class, 0);
        break;
    case EDIT_ADVANCES:
        class->advances = edit->lists.advances;
        class->nadvances = edit->lists.nadvances;
        break;
    case EDIT_CLASS:
        *class = *model_class(model, (uint16_t)edit->number);
        break;
    case EDIT_TRAIT:
        break;
    }
}

static void read_class(Model *model, SchedClass *class)
{
    enum { ID, UOPS, FLAGS, LATENCIES, RESOURCES, ADVANCES, NFIELDS };
    static const char *const flag_names[] = {"begin_group", "end_group", "retire_out_of_order"};
    struct ModelStore *store = model->store;
    char key[8], *fields[NFIELDS];
    Buf why = {0};

    snprintf(key, sizeof key, "%u", class->id);
    Cursor row = table_find(&store->class_names, key);
    class->name = cursor_next(&row, &store->arena, fields, 2) ? fields[1] : "";
    row = table_find(&store->classes, key);
    class->valid = cursor_next(&row, &store->arena, fields, NFIELDS);
    if (!class->valid)
        return;
    const uint32_t flags = cursor_flags(&row, fields[FLAGS], flag_names, COUNT(flag_names));
    class->begin_group = flags & 1;
    class->end_group = flags & 2;
    class->retire_out_of_order = flags & 4;
    class->uops = (uint16_t)cursor_int(&row, fields[UOPS], 0, UOP_LIMIT);
    if (!class_parse_latencies(model, fields[LATENCIES], class, &why) ||
        !class_parse_uses(model, fields[RESOURCES], class, &why) ||
        !class_parse_advances(model, fields[ADVANCES], class, &why))
        die_at(cursor_place(&row), "%s", buf_text(&why));
    if (model->nresources > store->nexported)
        charge_containers(model, class, store->nexported);
    shorten_pipelined_uses(model, class);
}

const SchedClass *model_class(Model *model, uint16_t id)
{
    struct ModelStore *store = model->store;
    MapEntry *entry = map_add(&store->classes_by_id, &id, sizeof id);

    if (entry->value)
        return entry->value;
    SchedClass *class = entry->value = arena_alloc(&store->arena, 1, sizeof *class);
    const RuleInput input = {.hints = "", .class_id = id};
    class->id = id;
    read_class(model, class);
    const MapEntry *edits = map_find(&store->class_edits, class->name, strlen(class->name));
    for (const EditLink *link = edits ? ((EditList *)edits->value)->first : NULL; link;
         link = link->next)
        if (condition_holds(&link->edit->when, &input))
            class_apply(model, class, link->edit);
    return class;
}

static void index_class_names(struct ModelStore *store)
{
    char *fields[2];

    for (Cursor row = table_scan(&store->class_names, "");
         cursor_next(&row, &store->arena, fields, 2);) {
        MapEntry *entry = map_add(&store->ids_by_name, fields[1], strlen(fields[1]));
        const ClassName name = {(uint16_t)cursor_int(&row, fields[0], 0, UINT16_MAX), false};
        if (entry->value)
            ((ClassName *)entry->value)->shared = true;
        else
            entry->value = arena_copy(&store->arena, &name, sizeof name);
    }
}

const ClassName *model_find_class(Model *model, const char *name)
{
    if (model->store->ids_by_name.count == 0)
        index_class_names(model->store);
    const MapEntry *entry = map_find(&model->store->ids_by_name, name, strlen(name));
    return entry ? entry->value : NULL;
}

bool class_name_is_shared(Model *model, const SchedClass *class)
{
    const ClassName *name = model_find_class(model, class->name);
    return name && name->shared;
}

int class_latency(const SchedClass *class)
{
    int longest = 0;

    for (size_t i = 0; i < class->nlatencies; i++) {
        if (class->latencies[i].cycles < 0)
            return -1;
        if (class->latencies[i].cycles > longest)
            longest = class->latencies[i].cycles;
    }
    return longest;
}

double class_rthroughput(const Model *model, const SchedClass *class)
{
    double slowest = 0; /* instructions per cycle, inverted last so as to round as LLVM does */

    for (size_t i = 0; i < class->nuses; i++) {
        const ResourceUse *use = &class->uses[i];
        if (use->release == use->acquire)
            continue;
        const double rate =
            model->resources[use->resource].units / (double)(use->release - use->acquire);
        if (slowest == 0 || rate < slowest)
            slowest = rate;
    }
    return slowest > 0 ? 1 / slowest : class->uops / (double)model->params[PARAM_DISPATCH_WIDTH];
}
