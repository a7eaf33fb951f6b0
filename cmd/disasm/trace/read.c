/* The regions that trace writes. Each row has its instruction's bytes, so the files that it names
 * are needed only for functions and source lines. */
#include "cmd/disasm/input.h"
#include "fields.h"

#include <inttypes.h>

enum { REGION_STEP_LIMIT = 4000000 };

/* The columns of a region, and then those of each instruction. */
enum { REGION, SHARE, LOOP, PATHS, WEIGHT, REPEAT, ASSUMES, LENGTH, RUN, TRIPS };
enum { TAKEN = TRIPS + 1, OWN_SHARE, HAZARD };

static const char *const column_names[] = {"region", "share",  "loop",    "paths",
                                           "weight", "repeat", "assumes", "length",
                                           "run",    "trips",  "taken",   "instruction_share",
                                           "hazard"};

/* An instruction at one address, however often it ran. */
typedef struct {
    Span span; /* comes first, so that a step's span leads here */
    Origin origin;
    const char *place; /* its function, or else its file */
} Site;

typedef struct {
    TraceFields fields;
    Rows *rows;
    int columns[COUNT(column_names)];
    Listing listing;
    Map sites, texts;
    Buf scratch;
    /* Of the region that is being read. */
    const char *region;
    Heading heading;
    uint64_t length;
} TraceReader;

static const char *field(const TraceReader *reader, int column)
{
    return tsv_get(reader->fields.in, reader->columns[column]);
}

/* A copy that lasts as long as the reader; NULL for NULL or "". */
static const char *keep(TraceReader *reader, const char *text)
{
    return text && *text ? map_add(&reader->texts, TEXT_KEY(text))->key : NULL;
}

/* An empty field leaves the number at 0. */
static bool read_real(TraceReader *reader, int column, double *number)
{
    double given = 0;

    if (*field(reader, column) &&
        !(parse_real(field(reader, column), &given) && given >= 0 && given <= 100))
        return fields_refuse(&reader->fields, reader->columns[column], "a number from 0 to 100");
    *number = given;
    return true;
}

static void describe_site(TraceReader *reader, Site *site)
{
    const uint64_t address = site->span.address - site->span.load_bias;
    const Span *span;
    const TracedFile *file = fields_file(&reader->fields, &site->span, &span);
    Function function;

    site->place = file ? file->name : "generated";
    if (!file || !span)
        return;
    if (binary_function(file->binary, span, address, &function) && function.name)
        site->place = function.name;

    const Origin origin = binary_origin(file->binary, span, address);

    site->origin = (Origin){keep(reader, origin.function), keep(reader, origin.file), origin.line,
                            keep(reader, origin.callers)};
}

static const Site *find_site(TraceReader *reader, const Span *code)
{
    const char *path = tsv_get(reader->fields.in, reader->fields.file);
    Buf *key = &reader->scratch;

    buf_clear(key);
    buf_add(key, code->bytes, code->size);
    buf_add(key, &code->address, sizeof code->address);
    buf_add(key, path, strlen(path) + 1);
    buf_add(key, &code->size, sizeof code->size);

    MapEntry *entry = map_add(&reader->sites, key->data, key->length);

    if (!entry->value) {
        Site *site = entry->value = arena_alloc(&reader->fields.arena, 1, sizeof *site);

        site->span = *code;
        site->span.bytes = (const uint8_t *)entry->key;
        describe_site(reader, site);
    }
    return entry->value;
}

static bool read_step(TraceReader *reader, Step *step)
{
    TraceFields *fields = &reader->fields;
    const char *arch = tsv_get(fields->in, fields->arch), *taken = field(reader, TAKEN);
    Span code;

    if (!fields_code(fields, &code))
        return false;
    if (*arch && strcmp(arch, reader->listing.target->name) != 0)
        return fields_refuse(fields, fields->arch, reader->listing.target->name);
    if (*taken && strcmp(taken, "0") != 0 && strcmp(taken, "1") != 0)
        return fields_refuse(fields, reader->columns[TAKEN], "0 or 1");

    const Site *site = find_site(reader, &code);

    *step = listing_read_in(&reader->listing, &site->span, code.address, code.address + code.size);
    step->origin = site->origin;
    if (!step->origin.function && reader->heading.has_share)
        step->origin.function = site->place; /* samples are added up by it */
    step->has_file = *tsv_get(fields->in, fields->file) != '\0';
    step->is_taken = *taken == '1';
    step->hazard = keep(reader, field(reader, HAZARD));
    if (step->decodes && step->size < code.size)
        return fields_refuse(fields, fields->bytes, "one instruction");
    return read_real(reader, OWN_SHARE, &step->share);
}

static void add_step(TraceReader *reader, Step step)
{
    Listing *listing = &reader->listing;

    if (listing->count == REGION_STEP_LIMIT)
        die_at(reader->fields.in->at, "a traced region is limited to %d instructions",
               REGION_STEP_LIMIT);
    RESERVE(listing->steps, listing->capacity, listing->count + 1);
    listing->steps[listing->count++] = step;
}

static void add_error(TraceReader *reader, const char *fault, bool is_reported)
{
    static const Site nowhere;

    if (!is_reported)
        fail_at(reader->fields.in->at, "%s", fault);
    add_step(reader, (Step){.span = &nowhere.span, .error = keep(reader, fault)});
}

static bool start_region(TraceReader *reader)
{
    Heading *heading = &reader->heading;

    reader->region = *field(reader, REGION) ? keep(reader, field(reader, REGION)) : "";
    reader->rows->run = keep(reader, field(reader, RUN));
    *heading = (Heading){.repeat = keep(reader, field(reader, REPEAT)),
                         .assumes = keep(reader, field(reader, ASSUMES)),
                         .has_share = *field(reader, SHARE) != '\0',
                         .is_path = true,
                         .loop = keep(reader, field(reader, LOOP))};
    return fields_whole(&reader->fields, reader->columns[LENGTH], &reader->length) &&
           fields_whole(&reader->fields, reader->columns[PATHS], &heading->paths) &&
           fields_whole(&reader->fields, reader->columns[TRIPS], &heading->trips) &&
           read_real(reader, SHARE, &heading->share) && read_real(reader, WEIGHT, &heading->weight);
}

/* trace knows a place by its address alone; the function that it starts in goes before that. */
static const char *full_name(TraceReader *reader, const char *name)
{
    const Site *first = (const Site *)reader->listing.steps[0].span;

    if (!name || !reader->heading.has_share || !first->place || strcmp(name, "other") == 0)
        return name;
    return keep(reader, buf_format(&reader->scratch, "%s:%s", first->place, name));
}

static void end_region(TraceReader *reader)
{
    Listing *listing = &reader->listing;

    if (listing->count == 0)
        return;
    if (reader->length != 0 && reader->length != listing->count) {
        buf_format(&reader->scratch, "the trace has %zu of the %" PRIu64 " rows of %s",
                   listing->count, reader->length, reader->region);
        add_error(reader, buf_text(&reader->scratch), false);
    }
    reader->heading.loop = full_name(reader, reader->heading.loop);
    reader->heading.name = rows_unique_name(reader->rows, full_name(reader, reader->region));
    rows_put_region(reader->rows, listing, &reader->heading, listing->steps, listing->count);
    listing->count = 0;
}

/* A row with the wrong number of fields has been reported, and goes to the region before it. */
static void read_row(TraceReader *reader)
{
    const bool is_malformed = reader->fields.in->malformed;
    bool is_sound = true;
    Step step = {0};

    if (!reader->region || (!is_malformed && strcmp(reader->region, field(reader, REGION)) != 0)) {
        end_region(reader);
        is_sound = start_region(reader);
    }
    if (is_malformed)
        add_error(reader, MALFORMED_ROW, true);
    else if (is_sound && read_step(reader, &step))
        add_step(reader, step);
    else
        add_error(reader, buf_text(&reader->fields.fault), false);
}

void read_trace(const Request *request, Tsv *in, Rows *rows)
{
    TraceReader reader = {
        {.in = in}, rows, .listing = request_listing(request, &target_x86_64, NULL)};

    for (size_t i = 0; i < COUNT(column_names); i++)
        reader.columns[i] = tsv_find(in, column_names[i]);
    tsv_need(in, column_names[REGION], "trace");
    fields_find(&reader.fields);
    in->keeps_malformed = true;
    listing_start(&reader.listing, (Span){0});
    rows_put_header(rows);
    while (tsv_row(in))
        read_row(&reader);
    end_region(&reader);
    rows->run = NULL;
    listing_free(&reader.listing);
    map_free(&reader.sites);
    map_free(&reader.texts);
    fields_free(&reader.fields);
    buf_free(&reader.scratch);
}
