/* Fits what only whole loops show, such as widths, fusion and forwarding. It tries the choices of
 * probes/ARCH-choices.tsv among the models, and a few for each resource, one at a time. */
#include "structure.h"

#include "lib/model/patch_file.h"
#include "lib/text.h"

#include <stdlib.h>

enum { OPTION_LIMIT = 16, PASSES = 3 };

/* As much as one probe that was off by half. What gains less differs from one sweep to the next. */
static const double CLEAR_GAIN = 1.2;

/* Each option is some rows. The first has none, and leaves the core as it is. Loads and stores
 * meet several limits in a row, so that lifting one alone shows nothing. All those start out
 * lifted. */
typedef struct {
    Buf options[OPTION_LIMIT];
    size_t count, taken;
    bool adds; /* a resource, of which a model has only so many */
} Choice;

typedef struct {
    Choice *items;
    size_t count;
    size_t room; /* for resources */
    Parent parent;
    Buf *rows; /* of the patch, where those of the choices come after `length` bytes */
    size_t length;
    unsigned long ntrials;
} Choices;

static Choice *add_choice(Choices *choices)
{
    PUSH(choices->items, choices->count, (Choice){.count = 1});
    return &choices->items[choices->count - 1];
}

static void put_row(Buf *rows, char *const row[], const char *value)
{
    buf_printf(rows, "%s\t%s\t%s\t%s%s%s\n", row[PATCH_KIND], row[PATCH_NAME], row[PATCH_FIELD],
               value, *row[PATCH_WHEN] ? "\t" : "", row[PATCH_WHEN]);
}

static void read_choices(Choices *choices, const char *arch)
{
    SCOPED(buf_free) Buf name = {0}, path = {0};
    Choice *choice = NULL;
    PatchFile file;

    table_path(&path, "probes", buf_format(&name, "%s-choices", arch));
    for (patch_file_open(&file, path.data); patch_file_row(&file);) {
        char *values = file.row[PATCH_VALUE];

        if (choice && !strchr(values, '|')) {
            for (size_t i = 1; i < choice->count; i++)
                put_row(&choice->options[i], file.row, values);
            continue;
        }
        choice = add_choice(choices);
        choice->adds = !strcmp(file.row[PATCH_FIELD], "add");
        for (const char *value;
             choice->count < OPTION_LIMIT && (value = next_word(&values, "|"));) {
            choice->taken = *value == '*' ? choice->count : choice->taken;
            put_row(&choice->options[choice->count++], file.row, value + (*value == '*'));
        }
    }
}

static void put_roles(Buf *rows, const Resource *resource, int roles)
{
    char names[] = RESOURCE_ROLES, *rest = names;

    buf_printf(rows, "resource\t%s\troles\t%s", resource->name, roles ? "" : "none");
    for (const char *name; (name = next_word(&rest, " ")); roles >>= 1)
        if (roles & 1)
            buf_printf(rows, "%s%s", name, roles > 1 ? " " : "");
    buf_putc(rows, '\n');
}

static bool serves_memory(const Resource *resource)
{
    return resource->roles & (ROLE_LOAD | ROLE_STORE);
}

/* LLVM has many groups of the same ports. */
static bool is_first_alike(const Model *model, const Resource *group)
{
    const Resource *first = model->resources;

    while (first->members != group->members)
        first++;
    return first == group;
}

static void add_port_choice(Choices *choices, const Resource *group)
{
    Choice *choice = add_choice(choices);

    choice->adds = true;
    choice->taken = serves_memory(group);
    for (int units = 1; units <= 2; units++)
        buf_printf(&choice->options[choice->count++],
                   "resource\t%sProbed\tadd\t%d\nresource\t%s\tmembers\t+%sProbed\n", group->name,
                   units, group->name, group->name);
}

/* A successor often has more ports or units of some kind, and other schedulers. */
static void add_resource_choices(Choices *choices, const Model *model)
{
    for (const Resource *it = model->resources; it < model->resources + model->nresources; it++) {
        if (it->members && is_first_alike(model, it))
            add_port_choice(choices, it);
        if (!it->members && it->units < UNIT_LIMIT) {
            Choice *choice = add_choice(choices);
            choice->taken = serves_memory(it);
            buf_printf(&choice->options[choice->count++], "resource\t%s\tunits\t%u\n", it->name,
                       it->units + 1);
        }
        if (it->members && !serves_memory(it) && is_first_alike(model, it)) {
            Choice *choice = add_choice(choices);
            put_roles(&choice->options[choice->count++], it, it->roles ^ ROLE_ASSIGNED);
        }
        if (it->buffer > 1 && it->buffer < BUFFER_LIMIT / 4) {
            static const int quarters[] = {3, 6, 8, 12};
            Choice *choice = add_choice(choices);

            for (size_t i = 0; i < COUNT(quarters); i++)
                buf_printf(&choice->options[choice->count++], "resource\t%s\tbuffer\t%d\n",
                           it->name, it->buffer * quarters[i] / 4);
        }
    }
}

/* It leaves out those for whose resource the model has no room. */
static void put_taken(const Choices *choices)
{
    size_t added = 0;

    choices->rows->length = choices->length;
    buf_puts(choices->rows, "# From the loops.\n");
    for (const Choice *choice = choices->items; choice < choices->items + choices->count;
         choice++) {
        const bool adds = choice->adds && choice->taken;

        if (!adds || ++added <= choices->room)
            buf_puts(choices->rows, buf_text(&choice->options[choice->taken]));
    }
}

/* Each option that is taken has a price, so it goes again if later ones explain its loops. */
static double cost(Choices *choices, const Loops *loops)
{
    double price = 0;

    for (const Choice *choice = choices->items; choice < choices->items + choices->count; choice++)
        price += choice->taken ? CLEAR_GAIN : 0;
    progress(++choices->ntrials, "trials");
    put_taken(choices);
    return price + loops_score(loops, choices->parent, buf_text(choices->rows)).misfit;
}

static void descend(Choices *choices, const Loops *loops)
{
    double least = cost(choices, loops);

    for (size_t turn = 0, unchanged = 0;
         unchanged < choices->count && turn < PASSES * choices->count; turn++) {
        Choice *choice = &choices->items[turn % choices->count];
        const size_t before = choice->taken;
        size_t best = before;

        for (choice->taken = 0; choice->taken < choice->count; choice->taken++) {
            const double tried = choice->taken == before ? least : cost(choices, loops);

            if (tried < least) {
                least = tried;
                best = choice->taken;
            }
        }
        choice->taken = best;
        unchanged = best == before ? unchanged + 1 : 1;
    }
}

/* Random loops meet many limits at once, and would keep a narrow one for the sake of others that
 * are not known yet. So the loops that probe one part have the first word. */
void fit_choices(const Loops loops[LOOP_SETS], const Model *model, Parent parent, Buf *rows)
{
    Choices choices = {.room = RESOURCE_LIMIT - model->nresources,
                       .parent = parent,
                       .rows = rows,
                       .length = rows->length};

    read_choices(&choices, isa_name(model->isa));
    add_resource_choices(&choices, model);
    descend(&choices, &loops[LOOPS_PROBING]);
    descend(&choices, &loops[LOOPS_FITTED]);
    put_taken(&choices);
    for (size_t i = 0; i < choices.count * OPTION_LIMIT; i++)
        buf_free(&choices.items[i / OPTION_LIMIT].options[i % OPTION_LIMIT]);
    free(choices.items);
}
