#include "annotations.h"

#include "../host/memory.h"
#include "lib/text.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAPPED_BYTES = 256 * MEGABYTE };

/* Little-endian bytes of a hex number. Returns how many it has, or 0 if it is bad. */
static size_t parse_value(const char *text, uint8_t bytes[VALUE_BYTES])
{
    text = !text ? "" : text[0] == '0' && tolower((unsigned char)text[1]) == 'x' ? text + 2 : text;
    const size_t length = strlen(text);

    if (length > 2 * (size_t)VALUE_BYTES || text[strspn(text, "0123456789abcdefABCDEF")])
        return 0;
    memset(bytes, 0, VALUE_BYTES);
    for (size_t i = 0; i < length; i++)
        bytes[i / 2] |=
            (uint8_t)(strtoul((char[]){text[length - 1 - i], 0}, NULL, 16) << i % 2 * 4);
    return (length + 1) / 2;
}

/* Each of these returns what is wrong with the annotation, or NULL. */
static const char *define_register(Annotations *annotations, Facts *facts, char *name)
{
    uint8_t bytes[VALUE_BYTES];
    RegId id;

    if (!parse_value(cut_at(name, ":"), bytes))
        return "needs a register and a hex number";
    if (!isa_parse_register(facts_isa(facts), TEXT_KEY(name), &id, NULL))
        return "names no register of this machine";
    const uint8_t reg = facts_register_number(facts, id);

    if (reg < GENERAL_REGISTERS) {
        memcpy(&annotations->registers.general[reg], bytes, sizeof(uint64_t));
    } else if (is_vector_register(reg)) {
        memcpy(annotations->registers.vectors[reg - FIRST_VECTOR], bytes, VALUE_BYTES);
        annotations->registers.keeps_denormals = true;
    } else {
        return NULL; /* flags, masks and controls keep their usual values */
    }
    annotations->defines[reg] = true;
    return NULL;
}

static const char *map_memory(Annotations *annotations, const Map *definitions, char *name)
{
    const char *where = cut_at(name, ":");
    const MapEntry *entry = map_find(definitions, TEXT_KEY(name));
    Mapping mapping = {0};
    int64_t address, size;
    char definition[2 * VALUE_BYTES + NUMBER_SIZE];

    if (!entry)
        return "names memory that no MEM-DEF defines";
    snprintf(definition, sizeof definition, "%s", entry->value ? (const char *)entry->value : "");
    if (!(mapping.width = parse_value(cut_at(definition, ":"), mapping.value)) ||
        !parse_int(definition, 1, MAPPED_BYTES, &size))
        return "has a MEM-DEF without a size of up to 256 MiB and a hex number";
    if (!where || !parse_int(where, 1, INT64_MAX / 2, &address) || address % PAGE != 0)
        return "needs the address of a page";
    if (annotations->nmappings == MAPPING_LIMIT)
        return "is one more than the 16 that are allowed";
    mapping.address = (uint64_t)address;
    mapping.size = (uint64_t)size;
    mapping.mapped = address < DATA_START || address + size > DATA_END;
    if (mapping.mapped && !data_map(mapping.address, mapping.size, true))
        annotations->refused = mapping.address;
    else
        annotations->mappings[annotations->nmappings++] = mapping;
    return NULL;
}

bool annotations_read(Annotations *annotations, Facts *facts, const char *hints, Buf *why)
{
    SCOPED(arena_free) Arena arena = {0};
    SCOPED(map_free) Map definitions = {0};
    const char *fault = NULL;

    *annotations = (Annotations){0};
    for (char *rest = arena_strdup(&arena, hints), *word; (word = next_word(&rest, " "));) {
        char *name = cut_at(word, "="), *definition = name ? cut_at(name, ":") : NULL;

        if (name && !strcmp(word, "mem-def"))
            map_add(&definitions, TEXT_KEY(name))->value = definition;
    }
    for (char *rest = arena_strdup(&arena, hints), *word;
         !fault && (word = next_word(&rest, " "));) {
        const char *whole = arena_strdup(&arena, word);
        char *arguments = cut_at(word, "=");

        if (arguments && !strcmp(word, "defreg"))
            fault = define_register(annotations, facts, arguments);
        else if (arguments && !strcmp(word, "mem-map"))
            fault = map_memory(annotations, &definitions, arguments);
        if (fault)
            buf_printf(why, "the annotation %s %s", whole, fault);
    }
    return !fault;
}

void annotations_free(Annotations *annotations)
{
    for (size_t i = 0; i < annotations->nmappings; i++)
        if (annotations->mappings[i].mapped)
            shared_free(memory_at(annotations->mappings[i].address), annotations->mappings[i].size);
}

void annotations_write_memory(const Annotations *annotations)
{
    for (size_t i = 0; i < annotations->nmappings; i++) {
        const Mapping *mapping = &annotations->mappings[i];
        uint8_t *memory = memory_at(mapping->address);

        for (size_t at = 0; at < mapping->size; at++)
            memory[at] = mapping->value[at % mapping->width];
    }
}

bool annotations_define(const Annotations *annotations, uint64_t address)
{
    for (size_t i = 0; i < annotations->nmappings; i++)
        if (address - annotations->mappings[i].address < annotations->mappings[i].size)
            return true;
    return false;
}
