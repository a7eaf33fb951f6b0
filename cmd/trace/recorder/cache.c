#include "cache.h"

#include <stdlib.h>

enum { PAGE_BITS = 12, LARGEST_TRANSLATION = 1 << 16 };

void cache_open(Cache *cache, uint8_t *memory)
{
    Area *hot = &cache->hot;

    *cache = (Cache){memory, .hot = {memory, .next = CACHE_HOT, .end = CACHE_COLD},
                     .cold = {memory, .next = CACHE_COLD, .end = CACHE_SIZE}};
    memcpy(memory, stub_start, stub_offset(stub_end));
    hot->npoints = stub_point_count;
    RESERVE(hot->points, hot->capacity, hot->npoints);
    memcpy(hot->points, stub_points, hot->npoints * sizeof(Point));
}

void cache_close(Cache *cache)
{
    free(cache->hot.points);
    free(cache->cold.points);
    free(cache->links);
    map_free(&cache->targets);
    map_free(&cache->pages);
}

bool cache_has_room(const Cache *cache)
{
    return cache->hot.end - cache->hot.next > LARGEST_TRANSLATION &&
           cache->cold.end - cache->cold.next > LARGEST_TRANSLATION;
}

Target *cache_target(Cache *cache, uint64_t address)
{
    Target *target = map_object(&cache->targets, VALUE_KEY(address), sizeof *target);

    if (target->exit != 0)
        return target;

    Area *out = &cache->cold;
    MapEntry *page = map_add(&cache->pages, &(uint64_t){address >> PAGE_BITS}, sizeof address);
    const Target *neighbour = page->value;

    page->value = target;
    *target =
        (Target){address, .number = (uint32_t)cache->targets.count - 1, .exit = cache->cold.next,
                 .next_in_page = neighbour ? neighbour->number + 1 : 0};
    emit_point(out, (Point){.owner = target->number, .kind = POINT_AT_TARGET});
    emit_set_pc(out, address);
    emit_jump(out, stub_offset(stub_arrive));
    return target;
}

static void publish(Cache *cache, uint32_t place, uint32_t value)
{
    atomic_store_explicit((_Atomic uint32_t *)(cache->memory + place), value, memory_order_release);
}

/* Targets with the same entry in the table form a chain of comparisons. */
void cache_add_to_table(Cache *cache, Target *target)
{
    Area *out = &cache->cold;
    const uint32_t entry = CACHE_TABLE + 4U * (uint16_t)target->address, start = cache->cold.next;
    uint32_t chain;

    if (target->is_in_table)
        return;
    target->is_in_table = true;
    memcpy(&chain, cache->memory + entry, sizeof chain);
    emit_point(out, (Point){.spilled = RAX_RCX, .kind = POINT_AT_PC});
    emit_load(out, RAX, CONTEXT_PC);
    emit_expect(out, target->address, chain);
    emit_restore(out, RAX_RCX);
    cache_link(cache, out, target);
    publish(cache, entry, start);
}

static uint32_t destination(const Target *target)
{
    return target->is_linked ? target->code : target->exit;
}

/* The distance is aligned, so that another thread sees either the old one or the new. */
void cache_jump(Cache *cache, Area *area, const uint8_t *opcode, size_t size, Target *target)
{
    static const uint8_t nops[4][3] = {{0}, {0x90}, {0x66, 0x90}, {0x0f, 0x1f, 0x00}};
    const size_t padding = -(area->next + size) % 4;

    emit_bytes(area, nops[padding], padding);
    emit_bytes(area, opcode, size);
    PUSH(cache->links, cache->nlinks, (Link){area->next, target->links});
    target->links = (uint32_t)cache->nlinks;
    emit_distance(area, destination(target));
}

void cache_link(Cache *cache, Area *area, Target *target)
{
    cache_jump(cache, area, &(uint8_t){JMP}, 1, target);
}

void cache_set_linked(Cache *cache, Target *target, bool is_linked)
{
    target->is_linked = is_linked;
    for (uint32_t i = target->links; i != 0; i = cache->links[i - 1].next) {
        const uint32_t place = cache->links[i - 1].distance;

        publish(cache, place, destination(target) - (place + 4));
    }
}

void cache_forget(Cache *cache, uint64_t start, uint64_t size)
{
    const uint64_t first = (start > BLOCK_BYTES ? start - BLOCK_BYTES : 0) >> PAGE_BITS;
    const uint64_t last = (start + size - 1) >> PAGE_BITS;

    for (size_t i = 0; i < cache->pages.count; i++) {
        const Target *newest = cache->pages.entries[i].value;
        const uint64_t page = newest->address >> PAGE_BITS;

        if (page < first || page > last)
            continue;
        for (uint32_t next = newest->number + 1; next != 0;) {
            Target *target = cache_numbered_target(cache, next - 1);

            if (target->is_linked && block_end(target->block) > start)
                cache_set_linked(cache, target, false);
            next = target->next_in_page;
        }
    }
}

const Point *cache_point(const Cache *cache, uint64_t address)
{
    const uint64_t offset = address - cache->address;
    const Area *area = offset < CACHE_COLD ? &cache->hot : &cache->cold;
    size_t low = 0, high = area->npoints;

    if (offset >= area->next)
        return NULL;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;

        if (area->points[middle].offset <= offset)
            low = middle;
        else
            high = middle;
    }
    return &area->points[low];
}
