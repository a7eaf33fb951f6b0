#include "image.h"

#include "hash.h"

#include "lib/events.h"
#include "lib/text.h"

#include <stdlib.h>

#define BLOCK_COLUMNS(X)                                                                           \
    X(BLOCK_NUMBER, "block")                                                                       \
    X(BLOCK_ADDRESS, "address")                                                                    \
    X(BLOCK_BYTES, "bytes")                                                                        \
    X(BLOCK_ACCESSES, "accesses")                                                                  \
    X(BLOCK_INSTRUCTION, "instruction") /* the last that is required */                            \
    X(BLOCK_TEXT, "text")                                                                          \
    X(BLOCK_PREFIXES, "prefixes")                                                                  \
    X(BLOCK_HINTS, "hints")                                                                        \
    X(BLOCK_ERROR, "error")                                                                        \
    X(BLOCK_SOURCE, "source")                                                                      \
    X(BLOCK_FUNCTION, "function")                                                                  \
    X(BLOCK_CALLERS, "callers")                                                                    \
    X(BLOCK_SYMBOL, "symbol")                                                                      \
    X(BLOCK_OFFSET, "offset")                                                                      \
    X(BLOCK_FILE_ADDRESS, "file_address")                                                          \
    X(BLOCK_FILE, "file")
#define AS_NAME(constant, name) name,

typedef enum { BLOCK_COLUMNS(AS_CONSTANT) BLOCK_COLUMN_COUNT } BlockColumn;

enum { FUNCTION_ALIGNMENT = 64, PAGE_BITS = 12, PLACE_BITS = 34 };

/* The block that is being read. */
typedef struct {
    Image *image;
    Tsv *in;
    int columns[BLOCK_COLUMN_COUNT];
    Block block;
    Site sites[BLOCK_LIMIT];
    Access accesses[ACCESS_LIMIT];
    Buf key;
} Reader;

const char no_text[] = "";

static const char *intern(Image *image, const char *text, size_t length)
{
    return length ? map_add(&image->texts, text, length)->key : no_text;
}

const char *image_intern(Image *image, const char *text)
{
    return intern(image, TEXT_KEY(text));
}

static const char *field(const Reader *reader, BlockColumn column)
{
    return tsv_get(reader->in, reader->columns[column]);
}

static const char *kept(const Reader *reader, BlockColumn column)
{
    return image_intern(reader->image, field(reader, column));
}

/* "digest at b.c:30 < main at b.c:50". Returns how many there are; `frames` may be NULL. */
static size_t parse_callers(Image *image, const char *text, Frame *frames)
{
    size_t count = 0;

    for (; *text; count++) {
        const char *next = strstr(text, " < "), *end = next ? next : strchr(text, '\0');
        const char *at = strstr(text, " at ");

        at = at && at + 4 <= end ? at : end;
        if (frames)
            frames[count] =
                (Frame){intern(image, text, (size_t)(at - text)),
                        at < end ? intern(image, at + 4, (size_t)(end - at - 4)) : no_text};
        text = next ? next + 3 : end;
    }
    return count;
}

static const Scope *read_scope(Reader *reader)
{
    Image *image = reader->image;
    const char *function = field(reader, BLOCK_FUNCTION), *callers = field(reader, BLOCK_CALLERS);

    function = *function ? function : "[unknown]";
    buf_clear(&reader->key);
    buf_add(&reader->key, function, strlen(function) + 1);
    buf_puts(&reader->key, callers);
    MapEntry *entry = map_add(&image->scopes, reader->key.data, reader->key.length);
    if (!entry->value) {
        const size_t count = parse_callers(image, callers, NULL);
        Scope *scope = entry->value =
            arena_alloc(&image->arena, 1, sizeof *scope + count * sizeof(Frame));

        scope->function = image_intern(image, function);
        scope->ncallers = parse_callers(image, callers, scope->callers);
    }
    return entry->value;
}

static void read_accesses(Reader *reader)
{
    static const char letters[] = "prwm"; /* in the order of ACCESS_READS and ACCESS_WRITES */
    Block *block = &reader->block;
    char *rest = reader->in->fields[reader->columns[BLOCK_ACCESSES]];

    for (char *word; (word = next_word(&rest, " "));) {
        const char *letter = strchr(letters, *word);
        char *end;
        const long width = strtol(word + 1, &end, 10);
        const int shape = !strcmp(end, "*") ? ACCESS_LIST : !strcmp(end, "+") ? ACCESS_STRING : 0;

        if (!letter || end == word + 1 || width < 0 || width > UINT16_MAX || (*end && !shape))
            die_at(reader->in->at, "'%s' is no access, such as r8, w4* or m1+", word);
        if (block->naccesses == ACCESS_LIMIT)
            die_at(reader->in->at, "a block has more than %d accesses", ACCESS_LIMIT);
        block->irregular |= shape != 0;
        reader->accesses[block->naccesses++] =
            (Access){.width = (uint16_t)(width ? width : 1),
                     .site = block->nsites,
                     .kind = (uint8_t)((letter - letters) | shape)};
    }
}

static uint64_t read_address(const Reader *reader, BlockColumn column)
{
    const char *text = field(reader, *field(reader, column) ? column : BLOCK_ADDRESS);
    char *end;
    const uint64_t address = strtoull(text, &end, strncmp(text, "0x", 2) ? 10 : 16);

    if (end == text || *end)
        die_at(reader->in->at, "the address '%s' is not a number", text);
    return address;
}

static const char *read_text(Reader *reader)
{
    static const BlockColumn columns[] = {BLOCK_TEXT,  BLOCK_INSTRUCTION, BLOCK_PREFIXES,
                                          BLOCK_HINTS, BLOCK_BYTES,       BLOCK_ERROR};

    buf_clear(&reader->key);
    for (size_t i = 0; i < COUNT(columns); i++)
        buf_add(&reader->key, field(reader, columns[i]), strlen(field(reader, columns[i])) + 1);
    return intern(reader->image, reader->key.data, reader->key.length);
}

static void read_site(Reader *reader)
{
    Block *block = &reader->block;
    const Site site = {read_address(reader, BLOCK_ADDRESS),
                       read_address(reader, BLOCK_FILE_ADDRESS), read_text(reader),
                       kept(reader, BLOCK_SOURCE), read_scope(reader)};
    const Scope *scope = site.scope;

    if (block->nsites == BLOCK_LIMIT)
        die_at(reader->in->at, "a block has more than %d instructions", BLOCK_LIMIT);
    if (!block->nsites) {
        block->start = site.address;
        block->file = kept(reader, BLOCK_FILE);
        block->symbol = kept(reader, BLOCK_SYMBOL);
        block->owner =
            scope->ncallers ? scope->callers[scope->ncallers - 1].function : scope->function;
        block->is_entry =
            !strcmp(field(reader, BLOCK_OFFSET), "0") && !strstr(block->symbol, ".cold");
        if (reader->image->aligns_functions && *field(reader, BLOCK_OFFSET))
            block->skew = (site.address - read_address(reader, BLOCK_OFFSET)) % FUNCTION_ALIGNMENT;
        block->is_stub = strstr(block->symbol, "@plt") != NULL;
        block->binds = strcmp(block->symbol, LAZY_BINDING "@plt") == 0;
    }
    read_accesses(reader);
    block->end = site.address + strlen(field(reader, BLOCK_BYTES)) / 2;
    if (block->end - block->start > BLOCK_LIMIT * 16UL)
        die_at(reader->in->at, "the instructions of a block must follow one another");
    reader->sites[block->nsites++] = site;
}

/* Where a library is loaded is chance, and decides its conflicts in the front end. So each gets
 * a scattered place by the order in which it first ran, which is the same on any host. */
static void place_block(Reader *reader)
{
    Map *libraries = &reader->image->libraries;
    Block *block = &reader->block;
    const uint64_t bias = reader->sites->address - reader->sites->file_address;
    const uint64_t key[] = {(uintptr_t)block->file, bias};

    if (!bias || bias % (1 << PAGE_BITS))
        return;
    const MapEntry *entry = map_add(libraries, key, sizeof key);
    const uint64_t number = (uint64_t)(entry - libraries->entries) + 1;
    const uint64_t shift = (number * HASH_FACTOR >> (64 - PLACE_BITS) << PAGE_BITS) - bias;

    block->start += shift;
    block->end += shift;
    for (size_t i = 0; i < block->nsites; i++)
        reader->sites[i].address += shift;
}

static void keep_block(Reader *reader)
{
    place_block(reader);

    Image *image = reader->image;
    Block *block = arena_copy(&image->arena, &reader->block, sizeof *block);

    block->id = (uint32_t)image->nblocks;
    block->accesses =
        arena_copy(&image->arena, reader->accesses, block->naccesses * sizeof(Access));
    block->sites = arena_copy(&image->arena, reader->sites, block->nsites * sizeof(Site));
    PUSH(image->blocks, image->nblocks, block);
    reader->block = (Block){0};
}

void image_read(Image *image, Tsv *in)
{
    static const char *const names[] = {BLOCK_COLUMNS(AS_NAME)};
    OWNED Reader *reader = xrealloc(NULL, 1, sizeof *reader);

    reader->image = image;
    reader->in = in;
    reader->block = (Block){0};
    reader->key = (Buf){0};
    for (int i = 0; i < BLOCK_COLUMN_COUNT; i++)
        reader->columns[i] =
            i > BLOCK_INSTRUCTION
                ? tsv_find(in, names[i])
                : tsv_need(in, names[i], i < BLOCK_INSTRUCTION ? "trace" : "disasm");
    while (tsv_row(in) && !in->ends_mid_line) {
        const int64_t next = (int64_t)image->nblocks;
        int64_t number;

        if (!parse_int(field(reader, BLOCK_NUMBER), next, next + (reader->block.nsites > 0),
                       &number))
            die_at(in->at,
                   "block '%s' is out of order: blocks are numbered from 0, and this is %lld",
                   field(reader, BLOCK_NUMBER), (long long)next + (reader->block.nsites > 0));
        if (number > next)
            keep_block(reader);
        read_site(reader);
    }
    if (reader->block.nsites)
        keep_block(reader);
    buf_free(&reader->key);
}

InstructionRow site_row(const Site *site)
{
    InstructionRow row = {.text = site->text, .address = site->address, .alignment = 4096};

    row.notation = strchr(row.text, '\0') + 1;
    row.prefixes = strchr(row.notation, '\0') + 1;
    row.hints = strchr(row.prefixes, '\0') + 1;
    row.bytes = strchr(row.hints, '\0') + 1;
    row.error = strchr(row.bytes, '\0') + 1;
    return row;
}

void image_free(Image *image)
{
    free((void *)image->blocks);
    map_free(&image->texts);
    map_free(&image->scopes);
    map_free(&image->libraries);
    arena_free(&image->arena);
}
