/*
 * perf prints a sample as
 *
 *     gzip 14844 3681.690918:  250000 cpu-clock:  55ef4af8c220 mix+0x4 (/usr/bin/gzip)
 *
 * where -F can leave out everything but the address and the file. With call chains, the address
 * and what follows it are on lines of their own that start with a tab, the innermost first.
 */
#include "perf.h"

#include <stdlib.h>

enum { ADDRESS_WIDTH = 16, COMPLAINT_LIMIT = 5, MAPPING_SEARCH_LIMIT = 256 };

typedef struct {
    PerfProfile *profile;
    Place at;
    char event[64]; /* the first that was seen; others do not count */
    bool has_warned;
    double weight; /* of the sample that awaits its address; 0 if there is none */
    Buf inlined;   /* the symbol of its last frame that was marked so, if any */
    uint64_t inlined_address;
    unsigned long complaints;
} PerfReader;

static void complain(PerfReader *reader, const char *what)
{
    if (++reader->complaints > COMPLAINT_LIMIT)
        die_at(reader->at, "this is not what perf script prints");
    fail_at(reader->at, "%s, as perf script prints it by default or with -F ip,sym,symoff,dso",
            what);
}

static PerfFile *file_named(PerfReader *reader, char *path)
{
    char *deleted = strstr(path, " (deleted)"), *offset = strstr(path, "+0x");

    if (deleted || offset)
        *(deleted ? deleted : offset) = '\0';

    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;

    return map_object(&reader->profile->files, TEXT_KEY(name), sizeof(PerfFile));
}

/* PERF_RECORD_MMAP2 14844/14844: [0x55ef4af8c000(0x1000) @ 0x1000 fe:00 109 416]: r-xp /bin/gzip */
static void read_mapping(PerfReader *reader, char *event)
{
    char *start = strstr(event, ": [0x"), *size = start ? strchr(start, '(') : NULL;
    char *offset = size ? strstr(size, " @ ") : NULL, *end = offset ? strstr(offset, "]: ") : NULL;
    char *path = end ? strchr(end, '/') : NULL;

    if (!path)
        return;

    PerfFile *file = file_named(reader, path);

    PUSH(file->mappings, file->nmappings,
         (PerfMapping){strtoull(start + 3, NULL, 16), strtoull(size + 1, NULL, 16),
                       strtoull(offset + 3, NULL, 16)});
}

static void add_sample(PerfReader *reader, char *path, uint64_t address, char *symbol)
{
    reader->profile->total += reader->weight;
    if (address >> 63) {
        reader->profile->kernel += reader->weight;
        return;
    }

    PerfFile *file = file_named(reader, path);
    PerfSample sample = {.address = address};
    const char *plus = strrchr(symbol, '+');

    for (size_t i = file->nmappings;
         i-- > 0 && !sample.is_offset && file->nmappings - i <= MAPPING_SEARCH_LIMIT;) {
        const PerfMapping *mapping = &file->mappings[i];

        if ((sample.is_offset = sample.address - mapping->start < mapping->size))
            sample.address += mapping->offset - mapping->start;
    }

    const uint64_t key[] = {sample.address, sample.is_offset, hash_bytes(symbol, strlen(symbol))};
    const MapEntry *entry = map_add(&file->indices, VALUE_KEY(key));

    if (file->indices.count > file->count) {
        if (plus && past_prefix(plus, "+0x")) {
            sample.symbol = arena_copy(&reader->profile->arena, symbol, (size_t)(plus - symbol));
            sample.symbol_offset = strtoull(plus + 1, NULL, 16);
        }
        PUSH(file->samples, file->count, sample);
    }
    file->samples[entry - file->indices.entries].weight += reader->weight;
}

/* The parenthesis before the file's name, which is a path or such as [kernel.kallsyms]. */
static char *find_file(char *text)
{
    for (char *open = text; (open = strstr(open, " (")); open++)
        if (open[2] == '/' || open[2] == '[')
            return open + 1;
    return NULL;
}

/* perf takes a function for inlined whenever its symbol differs from its name in the DWARF, as a
 * clone's or an alias's does. Then no frame at that address follows to name the file. */
static void end_inlined(PerfReader *reader)
{
    if (reader->inlined.length == 0)
        return;
    add_sample(reader, (char[]){""}, reader->inlined_address, reader->inlined.data);
    buf_clear(&reader->inlined);
    reader->weight = 0;
}

/* ADDRESS [SYMBOL[+OFFSET]] (FILE) */
static void read_place(PerfReader *reader, char *text)
{
    char *symbol, *open = find_file(text), *close = open ? strrchr(open, ')') : NULL;
    const uint64_t address = strtoull(text, &symbol, 16);
    const char *mark = strstr(symbol, " (inlined)");

    if (reader->inlined.length > 0 && address != reader->inlined_address) {
        end_inlined(reader);
        return;
    }
    buf_clear(&reader->inlined);
    if (mark) { /* the function that holds it should come next */
        reader->inlined_address = address;
        buf_printf(&reader->inlined, "%.*s ", (int)(mark - symbol) - (mark > symbol),
                   symbol + (mark > symbol));
        return;
    }
    if (symbol == text || *symbol != ' ' || !close) {
        complain(reader, "a sample needs an address and a file");
    } else {
        *close = open[-1] = '\0';
        add_sample(reader, open + 1, address, symbol + (*symbol == ' '));
    }
    reader->weight = 0;
}

static char *word_before(const char *line, char *end)
{
    while (end > line && end[-1] == ' ')
        end--;
    while (end > line && end[-1] != ' ')
        end--;
    return end;
}

/* perf pads the address to 16 columns, which tells it from a thread's number. */
static char *skip_to_address(char *line)
{
    char *found = line;

    for (char *at = line; *at;) {
        const size_t blanks = strspn(at, " "), length = strcspn(at + blanks, " ");

        if (blanks + length >= ADDRESS_WIDTH && strspn(at + blanks, "0123456789abcdef") == length &&
            length > 0)
            found = at;
        at += blanks + length;
    }
    return found;
}

/* The fields before the address end in "PERIOD EVENT:". Returns what follows them. */
static char *read_event(PerfReader *reader, char *line)
{
    const char *file = find_file(line);
    char *colon = NULL, *end;

    reader->weight = 1;
    for (char *at = line; (at = strchr(at, ':')) && (!file || at < file); at++)
        colon = at[1] == ' ' || at[1] == '\0' ? at : colon;
    if (!colon)
        return skip_to_address(line);
    *colon = '\0';

    char *event = word_before(line, colon);
    const char *before = word_before(line, event);
    const double period = (double)strtoull(before, &end, 10);

    if (isdigit((unsigned char)*event)) /* a time */
        return colon + 1;
    /* Without a time before it, a number could be the thread's. */
    if (*end == ' ' && period > 0 && memchr(line, ':', (size_t)(before - line)))
        reader->weight = period;
    if (!*reader->event)
        snprintf(reader->event, sizeof reader->event, "%s", event);
    if (strncmp(reader->event, event, sizeof reader->event - 1) != 0) {
        if (!reader->has_warned)
            warn_at(reader->at, "only the samples of %s count, not those of %s", reader->event,
                    event);
        reader->has_warned = true;
        reader->weight = 0;
    }
    return colon + 1;
}

static void read_line(PerfReader *reader, char *line)
{
    char *record = strstr(line, "PERF_RECORD_");

    if (*line != '\t')
        end_inlined(reader);
    if (record) {
        read_mapping(reader, record);
    } else if (!*after_blanks(line)) {
        reader->weight = 1; /* a chain may follow, with no fields before it */
    } else if (*line != '#') {
        char *rest = *line == '\t' ? line : read_event(reader, line);

        rest += strspn(rest, BLANKS);
        if (*rest && reader->weight > 0)
            read_place(reader, rest);
    }
}

void perf_read(PerfProfile *profile, Lines *lines)
{
    PerfReader reader = {profile, .weight = 1};
    size_t length;
    const char *start = lines_peek(lines, strlen("PERFILE"), &length);

    if (length == strlen("PERFILE") && memcmp(start, "PERFILE", length) == 0)
        die_at(lines->at, "this is perf's own data; give what perf script prints from it");
    for (char *line; (line = lines_next(lines, &length));) {
        reader.at = lines->at;
        if (strcspn(line, "\r") < length)
            die_at(lines->at, "a NUL or a lone CR is in this line; perf script prints neither");
        read_line(&reader, line);
    }
    end_inlined(&reader);
    buf_free(&reader.inlined);
    if (profile->total == 0)
        die_at((Place){lines->at.file, 0}, "no samples");
}

void perf_free(PerfProfile *profile)
{
    for (size_t i = 0; i < profile->files.count; i++) {
        PerfFile *file = profile->files.entries[i].value;

        free(file->samples);
        free(file->mappings);
        map_free(&file->indices);
    }
    map_free(&profile->files);
    arena_free(&profile->arena);
}
