/* Scheduling classes: reading them, editing them, and the figures that follow from them. */
#include "lib/model/resource.h"
#include "lib/model/store.h"
#include "lib/order.h"

#include <strings.h>

enum { PASS_LIMIT = 16 };
enum { LIST_LIMIT = 1024 }; /* latencies or advances of one class */

/* Cuts "/WRITE" off the word that is number `position` in its list; 0 if it has none. */
static uint16_t cut_write_id(RowPlace from, char *word, size_t position)
{
    const char *id = cut_at(word, "/");

    if (position == LIST_LIMIT)
        REJECT(from, "the list is longer than the limit of %d", LIST_LIMIT);
    return id ? (uint16_t)need_int(from, id, 0, UINT16_MAX) : 0;
}

/* "CYCLES[/WRITE] ..." */
static void parse_latencies(Model *model, RowPlace from, char *text, SchedClass *class)
{
    WriteLatency list[LIST_LIMIT];
    size_t count = 0;

    for (char *word; (word = next_word(&text, " ")); count++) {
        const uint16_t id = cut_write_id(from, word, count);
        list[count] = (WriteLatency){(int16_t)need_int(from, word, -1, CYCLE_LIMIT), id};
    }
    class->latencies = arena_copy(&model->store->arena, list, count * sizeof *list);
    class->nlatencies = count;
}

/* Cuts the fraction off a number of cycles. */
static void cut_fraction(RowPlace from, char *cycles, int resource, SchedClass *class)
{
    char *point = strchr(cycles, '.');

    if (!point)
        return;
    if (class->lost_cycles > 0 || !parse_real(point, &class->lost_cycles) ||
        class->lost_cycles >= 1)
        REJECT(from, "\"%s\" is no number of cycles, or the list's second with a fraction", cycles);
    class->losing_resource = (uint8_t)resource;
    *point = '\0';
}

/* "RESOURCE[=[ACQUIRE..]RELEASE] ..." */
static void parse_uses(Model *model, RowPlace from, char *text, SchedClass *class)
{
    ResourceUse list[RESOURCE_LIMIT];
    const char *names[RESOURCE_LIMIT] = {0}; /* by which each resource was listed */
    size_t count = 0;

    for (char *word; (word = next_word(&text, " "));) {
        char *cycles = cut_at(word, "="), *last = cycles ? cut_at(cycles, "..") : NULL;
        const int resource = model_need_resource(model, from, word);
        if (cycles)
            cut_fraction(from, last ? last : cycles, resource, class);
        const int64_t acquire = last ? need_int(from, cycles, 0, CYCLE_LIMIT) : 0;
        const int64_t release =
            cycles ? need_int(from, last ? last : cycles, acquire, CYCLE_LIMIT) : 1;
        /* Two of LLVM's names may have one heir. */
        if (names[resource] && (!model->store->exported || !strcmp(names[resource], word)))
            REJECT(from, "%s is listed twice", word);
        if (!names[resource])
            list[count++] = (ResourceUse){(uint8_t)resource, (uint16_t)acquire, (uint16_t)release};
        names[resource] = word;
    }
    class->uses = arena_copy(&model->store->arena, list, count * sizeof *list);
    class->nuses = count;
}

/* "READ[/WRITE]=CYCLES ..." */
static void parse_advances(Model *model, RowPlace from, char *text, SchedClass *class)
{
    ReadAdvance list[LIST_LIMIT];
    size_t count = 0;

    for (char *word; (word = next_word(&text, " ")); count++) {
        const char *amount = cut_at(word, "=");
        const uint16_t id = cut_write_id(from, word, count);
        const uint16_t use = (uint16_t)need_int(from, word, 0, UINT8_MAX);
        list[count] = (ReadAdvance){
            use, id, (int16_t)need_int(from, amount ? amount : "", -CYCLE_LIMIT, CYCLE_LIMIT)};
    }
    class->advances = arena_copy(&model->store->arena, list, count * sizeof *list);
    class->nadvances = count;
}

/* A measured average need not be whole: schedcheck expects it, and simulate rounds it. */
static void parse_latency(RowPlace from, const char *text, Edit *edit)
{
    double cycles;

    if (!parse_real(text, &cycles) || !(cycles >= 0 && cycles <= CYCLE_LIMIT))
        REJECT(from, "expected a number from 0 to %d, not \"%s\"", CYCLE_LIMIT, text);
    edit->latency = (int16_t)(cycles + 0.5);
    edit->part.latency_fraction = cycles - edit->latency;
}

void class_parse_edit(Model *model, RowPlace from, char *text, Edit *edit)
{
    SchedClass *part = &edit->part;

    if (!strcasecmp(text, "none"))
        *text = '\0';
    if (edit->kind == EDIT_LATENCY) {
        parse_latency(from, text, edit);
    } else if (edit->kind == EDIT_LATENCIES) {
        parse_latencies(model, from, text, part);
    } else if (edit->kind == EDIT_UOPS) {
        part->uops = (uint16_t)need_int(from, text, 0, UOP_LIMIT);
    } else if (edit->kind == EDIT_RESOURCES) {
        edit->adds = *text == '+';
        parse_uses(model, from, text + edit->adds, part);
        edit->previous = model->store->resource_edits;
        model->store->resource_edits = edit;
    } else if (edit->kind == EDIT_ADVANCES) {
        parse_advances(model, from, text, part);
    } else if (edit->kind == EDIT_PASSES) {
        part->passes = (uint8_t)need_int(from, text, 1, PASS_LIMIT);
    } else {
        part->id = model_need_class(model, from, text);
    }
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
                cycles[outer] -= MIN(cycles[inner], cycles[outer]);
        }
    }
}

void class_own_cycles(const Model *model, const SchedClass *class, int cycles[RESOURCE_LIMIT])
{
    own_cycles(model, class, model->nresources, cycles);
}

static uint16_t capped(int cycles)
{
    return (uint16_t)MIN(cycles, CYCLE_LIMIT);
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
            acquire = MIN(use->acquire, acquire);
        }
        if (cycles)
            list[count++] =
                (ResourceUse){(uint8_t)outer, (uint16_t)acquire, capped(acquire + cycles)};
    }
    class->uses = arena_copy(&model->store->arena, list, count * sizeof *list);
    class->nuses = count;
}

/* Leaves each resource only its own cycles, in `list`, for charge_containers() to follow. */
static void strip_containers(const Model *model, SchedClass *class, ResourceUse list[])
{
    int own[RESOURCE_LIMIT];
    size_t count = 0;

    class_own_cycles(model, class, own);
    for (size_t r = 0; r < model->nresources; r++)
        if (own[r])
            list[count++] = (ResourceUse){(uint8_t)r, 0, (uint16_t)own[r]};
    class->uses = list;
    class->nuses = count;
}

void class_move_uses(Model *model, SchedClass *class, const int heirs[RESOURCE_LIMIT])
{
    ResourceUse *list = arena_alloc(&model->store->arena, class->nuses + 1, sizeof *list);
    size_t count = 0;

    for (const ResourceUse *use = class->uses; use < class->uses + class->nuses; use++) {
        const int heir = heirs[use->resource];
        size_t at = 0;
        while (at < count && list[at].resource != heir)
            at++;
        if (at < count)
            list[at].release = capped(list[at].release + use->release - use->acquire);
        else if (heir >= 0)
            list[count++] = (ResourceUse){(uint8_t)heir, use->acquire, use->release};
    }
    if (class->lost_cycles > 0 && heirs[class->losing_resource] >= 0)
        class->losing_resource = (uint8_t)heirs[class->losing_resource];
    else
        class->lost_cycles = 0;
    class->uses = list;
    class->nuses = count;
}

/* Some models hold a pipelined unit for the whole latency, where a micro-op takes one cycle. */
static void shorten_pipelined_uses(Model *model, SchedClass *class)
{
    ResourceUse list[RESOURCE_LIMIT];
    int roles = 0;

    for (size_t i = 0; i < class->nuses; i++)
        roles |= model->resources[class->uses[i].resource].roles;
    if (!(roles & ROLE_PIPELINED))
        return;
    strip_containers(model, class, list);
    const size_t most = class->uops > class->nuses ? class->uops - class->nuses + 1 : 1;
    for (size_t i = 0; i < class->nuses; i++)
        if (model->resources[list[i].resource].roles & ROLE_PIPELINED && list[i].release > most)
            list[i].release = (uint16_t)most;
    charge_containers(model, class, 0);
}

/* If they are added, they replace only uses of the same resources. */
static void set_uses(Model *model, SchedClass *class, const SchedClass *part, bool added)
{
    ResourceUse list[RESOURCE_LIMIT];

    strip_containers(model, class, list);
    class->nuses = added ? class->nuses : 0;
    for (const ResourceUse *use = part->uses; use < part->uses + part->nuses; use++) {
        size_t at = 0;
        while (at < class->nuses && list[at].resource != use->resource)
            at++;
        list[at] = *use;
        class->nuses += at == class->nuses;
    }
    class->lost_cycles = part->lost_cycles;
    class->losing_resource = part->losing_resource;
    charge_containers(model, class, 0);
}

static void set_passes(Model *model, SchedClass *class, int passes)
{
    const int before = class->passes ? class->passes : 1;
    const int uops = (class->uops * passes + before - 1) / before;
    ResourceUse list[RESOURCE_LIMIT];

    strip_containers(model, class, list);
    for (size_t i = 0; i < class->nuses; i++)
        list[i].release = capped((list[i].release * passes + before - 1) / before);
    charge_containers(model, class, 0);
    class->uops = (uint16_t)MIN(uops, UOP_LIMIT);
    class->passes = (uint8_t)passes;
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
        set_latency(model, class, edit->latency);
        class->latency_fraction = edit->part.latency_fraction;
        break;
    case EDIT_LATENCIES:
        class->latencies = edit->part.latencies;
        class->nlatencies = edit->part.nlatencies;
        class->latency_fraction = 0;
        break;
    case EDIT_UOPS:
        class->uops = edit->part.uops;
        break;
    case EDIT_RESOURCES:
        set_uses(model, class, &edit->part, edit->adds);
        break;
    case EDIT_PASSES:
        set_passes(model, class, edit->part.passes);
        break;
    case EDIT_ADVANCES:
        class->advances = edit->part.advances;
        class->nadvances = edit->part.nadvances;
        break;
    case EDIT_CLASS:
        *class = *model_class(model, edit->part.id);
        break;
    case EDIT_TRAIT:
        break;
    }
}

static void read_class(Model *model, SchedClass *class)
{
    enum { ID, UOPS, FLAGS, LATENCIES, RESOURCES, ADVANCES, NFIELDS };
    struct ModelStore *store = model->store;
    char key[8], *fields[NFIELDS];

    snprintf(key, sizeof key, "%u", class->id);
    Cursor row = table_find(&store->class_names, key);
    class->name = cursor_next(&row, &store->arena, fields, 2) ? fields[1] : "";
    row = table_find(&store->classes, key);
    class->valid = cursor_next(&row, &store->arena, fields, NFIELDS);
    if (!class->valid)
        return;
    const int flags =
        need_words(ROW_PLACE(&row), fields[FLAGS], "begin_group end_group retire_out_of_order");
    class->begin_group = flags & 1;
    class->end_group = flags & 2;
    class->retire_out_of_order = flags & 4;
    class->uops = (uint16_t)cursor_int(&row, fields[UOPS], 0, UOP_LIMIT);
    parse_latencies(model, ROW_PLACE(&row), fields[LATENCIES], class);
    parse_uses(store->exported ? store->exported : model, ROW_PLACE(&row), fields[RESOURCES],
               class);
    parse_advances(model, ROW_PLACE(&row), fields[ADVANCES], class);
    if (store->exported) {
        ResourceUse list[RESOURCE_LIMIT];
        strip_containers(store->exported, class, list);
        class_move_uses(model, class, store->heirs);
        charge_containers(model, class, 0);
    } else if (model->nresources > store->nexported) {
        charge_containers(model, class, store->nexported);
    }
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
    for (const EditLink *link = edits_of(&store->class_edits, class->name); link; link = link->next)
        if (condition_holds(&link->edit->when, &input))
            class_apply(model, class, link->edit);
    return class;
}

static uint64_t length_bit(size_t length)
{
    return UINT64_C(1) << length % 64;
}

/* Only the names of some lengths, since all of them would take a fifth of a short run. */
static void index_class_names(struct ModelStore *store, uint64_t lengths)
{
    const uint64_t wanted = lengths & ~store->indexed_lengths;
    Cursor next = wanted ? table_scan(&store->class_names, "") : (Cursor){0};
    const char *line;
    char *fields[2];
    size_t length;

    store->indexed_lengths |= lengths;
    for (Cursor row = next; wanted && (line = cursor_line(&next, &length)); row = next) {
        const char *tab = memchr(line, '\t', length);

        if (tab && !(wanted & length_bit(length - (size_t)(tab + 1 - line))))
            continue;
        cursor_next(&row, &store->arena, fields, 2);
        MapEntry *entry = map_add(&store->ids_by_name, TEXT_KEY(fields[1]));
        const ClassName name = {(uint16_t)cursor_int(&row, fields[0], 0, UINT16_MAX), false};
        if (entry->value)
            ((ClassName *)entry->value)->shared = true;
        else
            entry->value = arena_copy(&store->arena, &name, sizeof name);
    }
}

const ClassName *model_find_class(Model *model, const char *name)
{
    index_class_names(model->store, length_bit(strlen(name)));
    const ClassName *found = map_get(&model->store->ids_by_name, TEXT_KEY(name));

    if (!found)
        index_class_names(model->store, UINT64_MAX); /* for a suggestion */
    return found;
}

uint16_t model_need_class(Model *model, RowPlace from, const char *name)
{
    const ClassName *found = model_find_class(model, name);
    const Map *names = &model->store->ids_by_name;
    Nearest nearest = {.word = name};
    Buf hint = {0};

    if (found)
        return found->id;
    for (size_t i = 0; i < names->count; i++)
        nearest_offer(&nearest, names->entries[i].key, names->entries[i].length);
    nearest_suggest(&nearest, &hint);
    REJECT(from, "unknown class \"%s\"%s", name, buf_text(&hint));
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
        longest = MAX(longest, class->latencies[i].cycles);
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
