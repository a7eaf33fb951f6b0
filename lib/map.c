#include "lib/map.h"

#include <stdlib.h>
#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

uint64_t hash_bytes(const void *data, size_t length)
{
    const unsigned char *bytes = data;
    uint64_t hash = length, word;

    for (; length >= sizeof word; bytes += sizeof word, length -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | *bytes++;
    return mix(mix(hash, word), 0);
}

/* The slot that holds the key, or the empty one where it belongs. */
static uint32_t *probe(const Map *map, const void *key, size_t length, uint64_t hash)
{
    for (size_t i = (size_t)hash;; i++) {
        uint32_t *slot = &map->slots[i & (map->nslots - 1)];
        if (*slot == 0)
            return slot;
        const MapEntry *entry = &map->entries[*slot - 1];
        if (entry->hash == hash && entry->length == length && !memcmp(entry->key, key, length))
            return slot;
    }
}

static void rehash(Map *map)
{
    free(map->slots);
    map->nslots = map->nslots ? 2 * map->nslots : 32;
    map->slots = xcalloc(map->nslots, sizeof *map->slots);
    for (size_t i = 0; i < map->count; i++) {
        const MapEntry *entry = &map->entries[i];
        *probe(map, entry->key, entry->length, entry->hash) = (uint32_t)i + 1;
    }
}

MapEntry *map_find(const Map *map, const void *key, size_t length)
{
    const uint32_t slot = map->count ? *probe(map, key, length, hash_bytes(key, length)) : 0;
    return slot ? &map->entries[slot - 1] : NULL;
}

void *map_get(const Map *map, const void *key, size_t length)
{
    const MapEntry *entry = map_find(map, key, length);

    return entry ? entry->value : NULL;
}

MapEntry *map_add(Map *map, const void *key, size_t length)
{
    if (2 * map->count >= map->nslots)
        rehash(map);
    const uint64_t hash = hash_bytes(key, length);
    uint32_t *slot = probe(map, key, length, hash);
    if (*slot == 0) {
        RESERVE(map->entries, map->capacity, map->count + 1);
        const char *copy = arena_copy(&map->keys, key, length);
        map->entries[map->count++] = (MapEntry){copy, length, hash, NULL};
        *slot = (uint32_t)map->count;
    }
    return &map->entries[*slot - 1];
}

void *map_object(Map *map, const void *key, size_t length, size_t size)
{
    MapEntry *entry = map_add(map, key, length);

    return entry->value ? entry->value : (entry->value = arena_alloc(&map->keys, 1, size));
}

bool map_is_new(Map *map, const void *key, size_t length)
{
    const size_t before = map->count;

    map_add(map, key, length);
    return map->count > before;
}

size_t map_intern(Map *map, const char *text)
{
    const MapEntry *entry = map_add(map, text, strlen(text));
    return (size_t)(entry - map->entries);
}

void map_free(Map *map)
{
    free(map->entries);
    free(map->slots);
    arena_free(&map->keys);
    *map = (Map){0};
}
