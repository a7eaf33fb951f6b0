/* A hash map from byte strings to pointers. Entries are numbered in the order of their arrival,
 * so it also interns strings. It owns copies of the keys, but not the values. Start from {0}. */
#ifndef LIB_MAP_H
#define LIB_MAP_H

#include "lib/mem.h"

#include <stdint.h>

typedef struct {
    const char *key; /* NUL-terminated; stays put until map_free() */
    size_t length;
    uint64_t hash;
    void *value;
} MapEntry;

typedef struct {
    MapEntry *entries; /* an entry's address is valid until the next map_add() */
    size_t count, capacity;
    uint32_t *slots; /* an entry's number + 1, or 0 */
    size_t nslots;
    Arena keys;
} Map;

uint64_t hash_bytes(const void *data, size_t length);
/* The key's entry, or NULL. */
MapEntry *map_find(const Map *map, const void *key, size_t length);
/* The key's entry; a new one has a NULL value. */
MapEntry *map_add(Map *map, const void *key, size_t length) NON_NULL;
/* The key's value, or NULL. */
void *map_get(const Map *map, const void *key, size_t length);
/* The key's value; a new one is `size` zeroed bytes, which the map owns. */
void *map_object(Map *map, const void *key, size_t length, size_t size) NON_NULL;
/* Adds the key, and says whether it is new. */
bool map_is_new(Map *map, const void *key, size_t length);
/* The two arguments for a key that is a string, a variable, or made of pointers. */
#define TEXT_KEY(text) (text), strlen(text)
#define VALUE_KEY(variable) &(variable), sizeof(variable)
#define POINTERS(...) (const void *[]){__VA_ARGS__}, sizeof((const void *[]){__VA_ARGS__})
/* The number of the text's entry, which is added if need be. */
size_t map_intern(Map *map, const char *text);
void map_free(Map *map);

#endif
