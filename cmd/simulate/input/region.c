#include "region.h"

#include <stdlib.h>
#include <string.h>

#define UNREADABLE "a row of the region cannot be read"

const Annotation no_annotation = {"", "", "", "", "", ""};

void regions_open(RegionReader *reader, Tsv *in)
{
#define AS_NAME(constant, name) name,
    static const char *const names[COLUMN_COUNT] = {INPUT_COLUMNS(AS_NAME)};

    *reader = (RegionReader){.in = in};
    for (Column c = 0; c < COLUMN_COUNT; c++)
        reader->columns[c] = c == COLUMN_INSTRUCTION || c == COLUMN_REGION
                                 ? tsv_need(in, names[c], "disasm")
                                 : tsv_find(in, names[c]);
    in->keeps_malformed = true;
    reader->has_row = tsv_row(in);
}

void regions_close(RegionReader *reader)
{
    free(reader->region.rows);
    map_free(&reader->texts);
}

static const char *field(const RegionReader *reader, Column column)
{
    return tsv_get(reader->in, reader->columns[column]);
}

/* A path through loops repeats its instructions, so a long region keeps each text once. */
static const char *keep(RegionReader *reader, Column column)
{
    const char *text = field(reader, column);

    if (!*text)
        return "";
    if (reader->region.count < SHORT_REGION)
        return arena_strdup(reader->arena, text);
    return map_add(&reader->texts, TEXT_KEY(text))->key;
}

/* Whether the field holds a number. One that holds anything else spoils the row, if one is given.
 */
static bool read_number(const RegionReader *reader, Column column, uint64_t *number,
                        InstructionRow *row)
{
    const char *text = field(reader, column), *digit = text;

    for (*number = 0; *digit >= '0' && *digit <= '9'; digit++)
        *number = *number * 10 + (uint64_t)(*digit - '0');
    if (*digit && row) {
        fail_at(reader->in->at, "%s is not a number: '%s'",
                reader->in->names[reader->columns[column]], text);
        row->error = UNREADABLE;
    }
    return digit > text && !*digit;
}

/* Rows in a run mostly share theirs. */
static const Annotation *read_annotation(RegionReader *reader, const Annotation *last)
{
    if (!strcmp(last->function, field(reader, COLUMN_FUNCTION)) &&
        !strcmp(last->source, field(reader, COLUMN_SOURCE)) &&
        !strcmp(last->callers, field(reader, COLUMN_CALLERS)) &&
        !strcmp(last->share, field(reader, COLUMN_INSTRUCTION_SHARE)) &&
        !strcmp(last->hazard, field(reader, COLUMN_HAZARD)) &&
        !strcmp(last->file_address, field(reader, COLUMN_FILE_ADDRESS)))
        return last;
    const Annotation annotation = {
        keep(reader, COLUMN_FUNCTION), keep(reader, COLUMN_SOURCE),
        keep(reader, COLUMN_CALLERS),  keep(reader, COLUMN_INSTRUCTION_SHARE),
        keep(reader, COLUMN_HAZARD),   keep(reader, COLUMN_FILE_ADDRESS)};
    if (reader->region.count < SHORT_REGION)
        return arena_copy(reader->arena, &annotation, sizeof annotation);
    /* The map's copy of a key is aligned, and stays where it is. */
    return (const void *)map_add(&reader->texts, VALUE_KEY(annotation))->key;
}

static void add_row(RegionReader *reader)
{
    Region *region = &reader->region;
    uint64_t number;
    InstructionRow row = {
        .notation = keep(reader, COLUMN_INSTRUCTION),
        .prefixes = keep(reader, COLUMN_PREFIXES),
        .hints = keep(reader, COLUMN_HINTS),
        .text = keep(reader, COLUMN_TEXT),
        .bytes = keep(reader, COLUMN_BYTES),
        .error = keep(reader, COLUMN_ERROR),
        .annotation = read_annotation(
            reader, region->count ? region->rows[region->count - 1].annotation : &no_annotation),
    };

    row.index = read_number(reader, COLUMN_INDEX, &number, &row) ? (int64_t)(number & INT64_MAX)
                                                                 : (int64_t)region->count;
    read_number(reader, COLUMN_ADDRESS, &row.address, &row);
    row.has_target = read_number(reader, COLUMN_TARGET, &row.target, &row);
    if (read_number(reader, COLUMN_TAKEN, &number, &row))
        row.taken = number ? TAKEN_YES : TAKEN_NO;
    /* Its lowest bit, so that it is a power of two whatever the field holds. */
    if (read_number(reader, COLUMN_ALIGNMENT, &number, &row) && number)
        row.alignment = 1 << lowest_bit(number | 1 << 30);
    read_number(reader, COLUMN_LENGTH, &reader->length, &row);
    RESERVE(region->rows, reader->room, region->count + 1);
    region->rows[region->count++] = row;
}

/* A malformed row may have lost its name, so it starts a region only if its index says so. */
static bool starts_region(const RegionReader *reader)
{
    uint64_t index;
    const bool renamed =
        strcmp(field(reader, COLUMN_REGION), reader->region.fields[COLUMN_REGION]) != 0;
    const bool numbered = read_number(reader, COLUMN_INDEX, &index, NULL);
    const bool whole = reader->length && reader->region.count >= reader->length;

    if (numbered && index == 0)
        return true;
    return renamed && (!reader->in->malformed || whole || reader->columns[COLUMN_INDEX] < 0);
}

static void begin_region(RegionReader *reader)
{
    Region *region = &reader->region;
    uint64_t index;

    if (reader->texts.count)
        map_free(&reader->texts);
    *region = (Region){.at = reader->in->at, .rows = region->rows};
    reader->length = 0;
    for (Column c = COLUMN_REGION; c < COLUMN_COUNT; c++)
        region->fields[c] = keep(reader, c);
    if (reader->in->malformed)
        region->fields[COLUMN_ARCH] = "";
    /* Then the malformed row was this region's first. */
    if (reader->damaged && read_number(reader, COLUMN_INDEX, &index, NULL) && index > 0)
        region->error = UNREADABLE;
}

/* A stream that ends between two rows may be cut off, or a filter may have dropped the last ones.
 */
static void check_end(RegionReader *reader)
{
    Region *region = &reader->region;
    const char *name = region->fields[COLUMN_REGION];

    region->partial = region->count && region->count <= REGION_LIMIT &&
                      (uint64_t)region->rows[region->count - 1].index + 1 < reader->length;
    if (reader->in->ends_mid_line && (reader->damaged || region->partial)) {
        region->error = "the stream is cut off before the region ends";
        fail_at(reader->in->at, "the stream is cut off before the end of region %s", name);
    } else if (region->partial && !region->error) {
        warn_at(reader->in->at, "region %s lacks its last rows: the stream may be cut off", name);
    }
}

const Region *regions_next(RegionReader *reader, Arena *arena)
{
    Region *region = &reader->region;

    if (!reader->has_row)
        return NULL;
    reader->arena = arena;
    begin_region(reader);
    do {
        reader->damaged = reader->in->malformed;
        if (reader->damaged)
            region->error = UNREADABLE;
        else if (region->count <= REGION_LIMIT) /* one more, so that the region is refused */
            add_row(reader);
        reader->has_row = tsv_row(reader->in);
    } while (reader->has_row && !starts_region(reader));
    if (!reader->has_row)
        check_end(reader);
    return region;
}

/* Whether the row has a line, and is not in a function that the region calls. */
static bool has_own_line(const Region *region, const InstructionRow *row)
{
    return *row->annotation->source &&
           !strcmp(row->annotation->function, region_field(region, COLUMN_FUNCTION));
}

const Annotation *region_annotation(const Region *region)
{
    if (!region->count)
        return &no_annotation;
    const InstructionRow *last = &region->rows[region->count - 1];

    if (last->has_target && has_own_line(region, last))
        return last->annotation;
    for (size_t i = 0; i < region->count; i++)
        if (has_own_line(region, &region->rows[i]))
            return region->rows[i].annotation;
    return &no_annotation;
}
