/* Finds, for each region of the new summary, the region of the old one that does the same job.
 *
 * A compiler numbers nothing reliably: vectorising a loop adds loops for the remainder before or
 * after it. So the loops of one source line are paired by likeness, and a main loop that is left
 * over takes its remainder's partner:
 *
 *     old                      new                by likeness    in the end
 *     f:loop1  32 bytes        f:loop1  4 bytes   loop2 - loop1  loop1 - loop1
 *     f:loop2   4 bytes                           loop1 alone    loop2 is a remainder
 */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for strverscmp() */
#include "loops.h"

#include "lib/order.h"

#include <math.h>
#include <stdlib.h>

enum { OLD, NEW, SIDES };
enum { REACH = 32 }; /* places from its own within which a loop's or a path's partner is sought */
enum { NEAR_LINES = 1 };    /* by which a loop's copies may differ in their source line */
#define STAYING 1.5         /* times as well must moved lines fit, to be taken for moved */
#define SAME_INTENSITY 1.34 /* the ratio by which they may differ in flops per byte */

/* A loop, one of its paths, or a region that is no loop. */
typedef struct Item {
    Region *region; /* of a loop: its likeliest path */
    struct Item *partner;
    struct Item *next_path, *last_path;
    size_t npaths;
    size_t slot; /* odd: a source line that both sides have; even: the stretch between two such */
    bool stray;  /* the other side lacks its function */
} Item;

typedef struct {
    Item **items;
    size_t count;
} Items;

/* The items of both sides that may be paired with each other. */
typedef struct {
    Items sides[SIDES];
    bool by_likeness; /* else in their order */
    bool moved;       /* it holds the loops that found no partner in their own function */
} Group;

typedef struct {
    double cost;
    size_t places[SIDES];
} Candidate;

static void free_sides(Group *group)
{
    free((void *)group->sides[OLD].items);
    free((void *)group->sides[NEW].items);
}

static void pair(Item *a, Item *b)
{
    a->partner = b;
    b->partner = a;
}

/* How many doublings lie between two amounts. */
static double apart(double a, double b)
{
    return a > 0 && b > 0 ? fabs(log2(a / b)) : (a > 0) != (b > 0);
}

static double work_of(const Region *region)
{
    return region->bytes > 0 ? region->bytes : region->flops > 0 ? region->flops : region->lanes;
}

/* Whether work_of() counts the same thing for both. */
static bool same_unit(const Region *a, const Region *b)
{
    return a->bytes > 0 ? b->bytes > 0 : !(b->bytes > 0) && (a->flops > 0) == (b->flops > 0);
}

/* Flops per byte, which vectorising and unrolling leave as it is. */
static double intensity(const Region *region)
{
    return region->bytes > 0 ? region->flops / region->bytes : 0;
}

/* 0 for an unchanged loop. The weights only rank: what a loop computes tells most, then its size,
 * and its name and line settle ties. */
static double unlikeness(const Item *a, const Item *b)
{
    const Region *x = a->region, *y = b->region;

    return 4 * (apart(intensity(x), intensity(y)) + !same_unit(x, y)) +
           apart(work_of(x), work_of(y)) + apart(x->instructions, y->instructions) +
           (a->slot != b->slot ? 0.5 : 0) + (strcmp(x->loop, y->loop) != 0 ? 0.125 : 0) +
           (strcmp(x->name, y->name) != 0 ? 0.125 : 0);
}

static bool unchanged(const Region *a, const Region *b)
{
    return a->cycles == b->cycles && a->instructions == b->instructions && a->bytes == b->bytes &&
           a->flops == b->flops;
}

/* Whether the two could be the same loop of the source. */
static bool may_pair(const Group *group, const Item *a, const Item *b)
{
    const Region *x = a->region, *y = b->region;

    if (group->moved)
        return unchanged(x, y) ||
               (a->stray && b->stray && same_unit(x, y) && labs(x->line - y->line) <= NEAR_LINES);
    return a->slot == b->slot || (a->slot % 2 == 0 && b->slot % 2 == 0 &&
                                  (strcmp(x->file, y->file) != 0 || unchanged(x, y)));
}

static int compare_places(const Item *a, long shift, const Item *b)
{
    const int order = strcmp(a->region->file, b->region->file);
    const long lines = a->region->line + (a->region->line ? shift : 0) - b->region->line;

    return order ? order : COMPARE(lines, 0);
}

/* The items of one side come from one array. */
static int compare_items(const void *left, const void *right)
{
    const Item *a = *(Item *const *)left, *b = *(Item *const *)right;
    const int order = compare_places(a, 0, b);

    return order ? order : COMPARE(a, b);
}

/* Sets the slots as if the old lines had moved down by `shift`, and returns how well that fits. */
static double align_lines(const Items *old, const Items *new, long shift)
{
    size_t slot = 0;
    double fit = 0;

    for (size_t o = 0, n = 0; o < old->count || n < new->count;) {
        const int order = o == old->count   ? 1
                          : n == new->count ? -1
                                            : compare_places(old->items[o], shift, new->items[n]);
        if (order) {
            (order < 0 ? old->items[o++] : new->items[n++])->slot = slot;
            continue;
        }
        const Item *a = old->items[o], *b = new->items[n];
        while (o < old->count && !compare_places(a, 0, old->items[o]))
            old->items[o++]->slot = slot + 1;
        while (n < new->count && !compare_places(b, 0, new->items[n]))
            new->items[n++]->slot = slot + 1;
        fit += 1 + unchanged(a->region, b->region);
        slot += 2;
    }
    return fit;
}

/* An edit above the loops moves them all. They stayed, or moved as the first or the last did. */
static void find_slots(const Items *old, const Items *new)
{
    const long shifts[] = {new->items[0]->region->line - old->items[0]->region->line,
                           new->items[new->count - 1]->region->line -
                               old->items[old->count - 1]->region->line};
    double best_fit = STAYING * align_lines(old, new, 0);
    long best = 0;

    for (size_t i = 0; i < COUNT(shifts); i++) {
        const double fit = align_lines(old, new, shifts[i]);
        best = fit > best_fit ? shifts[i] : best;
        best_fit = fmax(best_fit, fit);
    }
    align_lines(old, new, best);
}

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;

    ORDER_BY(a->cost, b->cost);
    ORDER_BY(a->places[NEW], b->places[NEW]);
    return COMPARE(a->places[OLD], b->places[OLD]);
}

/* Pairs the most alike first, among those that have no partner yet, and unless `any`, only
 * those that count their work alike. */
static void pair_by_likeness(const Group *group, bool any)
{
    const Items *old = &group->sides[OLD], *new = &group->sides[NEW];
    OWNED Candidate *candidates = NULL;
    size_t count = 0;

    for (size_t n = 0; n < new->count; n++) {
        const size_t middle = n * old->count / new->count;
        for (size_t o = middle > REACH ? middle - REACH : 0; o < old->count && o <= middle + REACH;
             o++) {
            const double moved = fabs((double)o - (double)middle) / (8 * REACH);
            if (may_pair(group, old->items[o], new->items[n]))
                PUSH(candidates, count,
                     (Candidate){unlikeness(old->items[o], new->items[n]) + moved, {o, n}});
        }
    }
    if (count)
        qsort(candidates, count, sizeof *candidates, compare_candidates);
    for (size_t i = 0; i < count; i++) {
        Item *a = old->items[candidates[i].places[OLD]], *b = new->items[candidates[i].places[NEW]];
        if (!a->partner && !b->partner && (any || same_unit(a->region, b->region)))
            pair(a, b);
    }
}

/* Whether `small` could be what a compiler adds to finish the trips that `large` leaves over. */
static bool could_finish(const Item *small, const Item *large)
{
    const Region *x = small->region, *y = large->region;

    return same_unit(x, y) && 2 * work_of(x) <= work_of(y) &&
           apart(intensity(x), intensity(y)) <= log2(SAME_INTENSITY) &&
           (!x->line || !y->line || labs(x->line - y->line) <= NEAR_LINES) &&
           !strcmp(x->function, y->function);
}

/* The item `step` places away in the order 1 after, 1 before, 2 after...; NULL past an end. */
static Item *neighbour(const Items *list, size_t at, size_t step)
{
    const size_t place = step % 2 ? at - (step + 1) / 2 : at + step / 2 + 1;
    return place < list->count ? list->items[place] : NULL;
}

/* A main loop without a partner takes that of its nearest remainder. */
static void prefer_main_loops(const Items *loops)
{
    for (size_t i = 0; i < loops->count; i++) {
        Item *loop = loops->items[i];

        for (size_t step = 0; !loop->partner && step < 2 * (size_t)REACH; step++) {
            Item *other = neighbour(loops, i, step);
            if (other && other->partner && could_finish(other, loop)) {
                pair(loop, other->partner);
                other->partner = NULL;
            }
        }
    }
}

/* A smaller loop may as well be another loop of the source. It is taken for a remainder only when
 * the main loop was compiled anew, to another width; else it is compared like any other. */
static void mark_remainders(const Items *loops)
{
    for (size_t i = 0; i < loops->count; i++) {
        Item *loop = loops->items[i];

        for (size_t step = 0; step < 2 * (size_t)REACH; step++) {
            const Item *main = neighbour(loops, i, step);
            if (!main || !main->partner || !could_finish(loop, main) ||
                (loop->partner && work_of(main->region) == work_of(main->partner->region)))
                continue;
            for (const Item *path = loop; path; path = path->next_path)
                path->region->remainder = true;
        }
    }
}

static void link_regions(const Item *old, const Item *new)
{
    new->region->partner = old->region;
    old->region->paired = true;
}

/* The likeliest paths go together, and the others by likeness. A path that is new is held against
 * the slowest that there was, if the old summary lists them all. So is each path of a loop that was
 * unrolled or rolled up, which has no one counterpart. */
static void match_paths(Item *old, Item *new)
{
    SCOPED(free_sides) Group paths = {0};
    const Item *slowest = old;

    link_regions(old, new);
    for (Item *path = old->next_path; path; path = path->next_path) {
        PUSH(paths.sides[OLD].items, paths.sides[OLD].count, path);
        slowest = path->region->cycles > slowest->region->cycles ? path : slowest;
    }
    for (Item *path = new->next_path; path; path = path->next_path)
        PUSH(paths.sides[NEW].items, paths.sides[NEW].count, path);
    if (work_of(old->region) == work_of(new->region))
        pair_by_likeness(&paths, true);
    for (const Item *path = new->next_path; path; path = path->next_path)
        if (path->partner || old->region->paths == (double)old->npaths)
            link_regions(path->partner ? path->partner : slowest, path);
}

static void match_group(const Group *group)
{
    const Items *old = &group->sides[OLD], *new = &group->sides[NEW];

    if (!group->by_likeness) {
        for (size_t i = 0; i < old->count && i < new->count; i++)
            link_regions(old->items[i], new->items[i]);
        return;
    }
    if (!old->count || !new->count)
        return;
    for (int side = 0; side < SIDES; side++)
        qsort((void *)group->sides[side].items, group->sides[side].count, sizeof(Item *),
              compare_items);
    find_slots(old, new);
    for (int any = 0; any <= 1; any++) {
        pair_by_likeness(group, any);
        for (int side = 0; side < SIDES; side++)
            prefer_main_loops(&group->sides[side]);
    }
    for (int side = 0; side < SIDES; side++)
        mark_remainders(&group->sides[side]);
    for (size_t i = 0; i < new->count; i++)
        if (new->items[i]->partner)
            match_paths(new->items[i]->partner, new->items[i]);
}

typedef struct {
    Map symbols[SIDES]; /* the functions of each side */
    Map groups, leftovers;
    bool has_work;
    Arena arena;
    Buf key;
} Matcher;

/* What a region shares with those that it may be paired with: its name, or a loop's function. */
static const char *symbol_of(const Matcher *matcher, const Region *region)
{
    return matcher->has_work && *region->loop ? region->function : region->name;
}

/* A function that both sides have keeps its whole symbol, so that its clones stay apart. */
static Group *group_of(Matcher *matcher, const Region *region, int side)
{
    const char *symbol = symbol_of(matcher, region);
    const bool by_likeness = symbol == region->function;
    const bool on_both = map_find(&matcher->symbols[!side], TEXT_KEY(symbol));
    Buf *key = &matcher->key;

    buf_format(key, "%s\t%d%d", region->cpu, by_likeness ? 1 + region->outer : 0, on_both);
    if (on_both)
        buf_puts(key, symbol);
    else
        add_stable_name(key, symbol);

    Group *group = map_object(&matcher->groups, key->data, key->length, sizeof *group);

    group->by_likeness = by_likeness;
    return group;
}

static void add_region(Matcher *matcher, Item *item, Region *region, int side)
{
    *item = (Item){region, .last_path = item, .npaths = 1};
    Group *group = group_of(matcher, region, side);
    Items *list = &group->sides[side];
    Item *loop = list->count ? list->items[list->count - 1] : NULL;

    if (group->by_likeness && region->further_path && loop &&
        !strcmp(loop->region->loop, region->loop)) {
        loop->last_path->next_path = item;
        loop->last_path = item;
        loop->npaths++;
    } else {
        PUSH(list->items, list->count, item);
    }
}

/* By name, with numbers in their order, so that a loop's paths follow it. */
static int compare_regions(const void *left, const void *right)
{
    const Region *a = *(Region *const *)left, *b = *(Region *const *)right;
    int order = strverscmp(a->loop, b->loop);

    order = order ? order : strverscmp(a->name, b->name);
    return order ? order : COMPARE(fmax(a->cycles, -1), fmax(b->cycles, -1));
}

/* In an order of their own, so that the order of the rows makes no difference. */
static void add_regions(Matcher *matcher, Summary *summary, int side)
{
    Region **sorted = (Region **)arena_alloc(&matcher->arena, summary->count, sizeof(Region *));
    Item *items = arena_alloc(&matcher->arena, summary->count, sizeof *items);

    for (size_t i = 0; i < summary->count; i++)
        sorted[i] = &summary->regions[i];
    qsort((void *)sorted, summary->count, sizeof(Region *), compare_regions);
    for (size_t i = 0; i < summary->count; i++)
        add_region(matcher, &items[i], sorted[i], side);
}

/* A loop may have moved to another function, or its function may have been renamed. */
static void keep_leftovers(Matcher *matcher, const Group *group, int side)
{
    for (size_t i = 0; group->by_likeness && i < group->sides[side].count; i++) {
        Item *item = group->sides[side].items[i];

        if (item->partner || item->region->remainder)
            continue;
        item->stray = group->sides[!side].count == 0;

        const char *key =
            buf_format(&matcher->key, "%s\t%d", item->region->cpu, item->region->outer);
        Group *moved = map_object(&matcher->leftovers, TEXT_KEY(key), sizeof *moved);

        moved->by_likeness = moved->moved = true;
        PUSH(moved->sides[side].items, moved->sides[side].count, item);
    }
}

static void match_groups(Matcher *matcher, Map *groups)
{
    for (size_t i = 0; i < groups->count; i++) {
        Group *group = groups->entries[i].value;

        match_group(group);
        for (int side = 0; side < SIDES && !group->moved; side++)
            keep_leftovers(matcher, group, side);
        free_sides(group);
    }
    map_free(groups);
}

/* The path through an outer loop that avoids its inner one is that one's set-up, which grows when
 * the inner loop is vectorised. */
static void mark_set_up(Summary *new)
{
    SCOPED(map_free) Map widened = {0}; /* functions */

    for (const Region *region = new->regions; region < new->regions + new->count; region++)
        if (*region->loop && !region->outer && region->partner &&
            work_of(region) > work_of(region->partner))
            map_intern(&widened, region->function);
    for (Region *region = new->regions; region < new->regions + new->count; region++)
        if (region->outer && region->partner && map_find(&widened, TEXT_KEY(region->function)))
            region->remainder = region->partner->remainder = true;
}

void match_regions(Summary *old, Summary *new)
{
    Summary *const summaries[SIDES] = {old, new};
    Matcher matcher = {.has_work = old->has_work && new->has_work};

    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < summaries[side]->count; i++)
            map_intern(&matcher.symbols[side], symbol_of(&matcher, &summaries[side]->regions[i]));
    for (int side = 0; side < SIDES; side++)
        add_regions(&matcher, summaries[side], side);
    match_groups(&matcher, &matcher.groups);
    match_groups(&matcher, &matcher.leftovers);
    if (matcher.has_work)
        mark_set_up(new);
    map_free(&matcher.symbols[OLD]);
    map_free(&matcher.symbols[NEW]);
    arena_free(&matcher.arena);
    buf_free(&matcher.key);
}
