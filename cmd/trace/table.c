#include "table.h"

#include "cmd/trace/regions/regions.h"
#include "stream.h"

#include "lib/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { USUAL_CACHE_SIZE = 1 << 20 };

/* Of the user time, the least that a place has. */
static const double least_part = 0.001;
static const double least_left = 1e-7; /* seconds; less is an error of rounding */

static const char *const header[] = {"region", "address",      "bytes",
                                     "file",   "file_address", "arch",
                                     "taken",  "share",        "instruction_share",
                                     "loop",   "paths",        "weight",
                                     "repeat", "assumes",      "hazard",
                                     "length", "run",          "trips"};

typedef struct {
    TsvOut out;
    const Recording *recording;
    Hazard *hazards;
    double seconds; /* of the whole run */
    Map names;
    Buf name, loop, run;
} Writer;

static Writer start_table(const Recording *recording)
{
    const long cache_size = sysconf(_SC_LEVEL2_CACHE_SIZE);
    Writer writer = {tsv_writer(stdout), recording,
                     .hazards = hazards_find(recording, cache_size > 0 ? (uint64_t)cache_size
                                                                       : USUAL_CACHE_SIZE)};

    tsv_put_row(&writer.out, header, COUNT(header));
    return writer;
}

static void end_table(Writer *writer)
{
    free(writer->hazards);
    map_free(&writer->names);
    buf_free(&writer->name);
    buf_free(&writer->loop);
    buf_free(&writer->run);
}

static void add_word(Buf *words, const char *word)
{
    buf_printf(words, "%s%s", words->length > 0 && *word ? " " : "", word);
}

/* `next` is NULL at the end of a region that does not repeat. */
static void put_instruction(TsvOut *out, const Instruction *at, const Instruction *next)
{
    const bool falls_through =
        at->flow == FLOW_BRANCH && (!next || next->address == at->address + at->size);

    put_address_and_bytes(out, at->address, at->bytes, at->size);
    put_file_and_address(out, at->file, at->file_address);
    tsv_put(out, "x86_64");
    tsv_put(out, at->flow == FLOW_NEXT || at->flow == FLOW_NOP ? "" : falls_through ? "0" : "1");
}

static void put_hazard(TsvOut *out, const Hazard *hazard)
{
    char far[sizeof "scattered=18446744073709551615"] = "";

    if (hazard->stride != 0)
        snprintf(far, sizeof far, "stride=%" PRId64, hazard->stride);
    else if (hazard->spread != 0)
        snprintf(far, sizeof far, "scattered=%" PRIu64, hazard->spread);
    tsv_put(out, hazard->is_unpredictable   ? "unpredictable"
                 : hazard->reads_subnormals ? "subnormal"
                                            : far);
}

static void list_assumptions(const Writer *writer, const HotRegion *region, Buf *assumes)
{
    bool mispredicts = false, misses = false, subnormals = false;

    for (size_t i = 0; i < region->length; i++) {
        const Hazard *hazard = &writer->hazards[region->instructions[i]];

        mispredicts |= hazard->is_unpredictable;
        subnormals |= hazard->reads_subnormals;
        misses |= hazard->stride != 0 || hazard->spread != 0;
    }
    add_word(assumes, region->seconds && region->trips == 0 ? "no-loop" : "");
    add_word(assumes, mispredicts ? "unpredictable-branch" : "");
    add_word(assumes, misses ? "cache-miss" : "");
    add_word(assumes, subnormals ? "subnormals" : "");
}

/* A whole call is a region without seconds. NAN gives an empty field. */
static void put_region(Writer *writer, const HotRegion *region, const char *repeat)
{
    const Instruction *all = writer->recording->instructions;
    const bool is_path = region->trips > 0, is_code = strcmp(repeat, "never") != 0;
    TsvOut *out = &writer->out;
    SCOPED(buf_free) Buf assumes = {0};

    if (is_code)
        list_assumptions(writer, region, &assumes);
    for (size_t i = 0; i < region->length; i++) {
        const size_t next = (i + 1) % region->length;

        tsv_put(out, buf_text(&writer->name));
        put_instruction(out, &all[region->instructions[i]],
                        next > 0 || is_path ? &all[region->instructions[next]] : NULL);
        tsv_put_real(out, region->seconds ? 100 * region->total / writer->seconds : NAN, 3);
        tsv_put_real(out, region->seconds ? 100 * region->seconds[i] / writer->seconds : NAN, 4);
        tsv_put(out, is_path ? buf_text(&writer->loop) : "");
        tsv_put_real(out, is_path ? (double)region->loop_paths : NAN, 0);
        tsv_put_real(out, is_path ? (double)region->trips / (double)region->loop_trips : NAN, 6);
        tsv_put(out, repeat);
        tsv_put(out, buf_text(&assumes));
        put_hazard(out, &writer->hazards[region->instructions[i]]);
        tsv_put_int(out, (int64_t)region->length);
        tsv_put(out, buf_text(&writer->run));
        tsv_put_real(out, is_path ? (double)region->loop_trips : NAN, 0);
        tsv_end(out);
    }
}

/* Two files may have a loop at one address. */
static void name_region(Writer *writer, const HotRegion *region)
{
    const Instruction *first = &writer->recording->instructions[region->instructions[0]];
    const size_t known = writer->names.count;

    for (int n = 1; region->number <= 1 && writer->names.count == known; n++) {
        buf_format(&writer->loop, "%s@%" PRIx64, region->trips > 0 ? "loop" : "code",
                   first->file ? first->file_address : first->address);
        if (n > 1)
            buf_printf(&writer->loop, "#%d", n);
        map_intern(&writer->names, buf_text(&writer->loop));
    }
    buf_format(&writer->name, "%s", buf_text(&writer->loop));
    if (region->number > 1)
        buf_printf(&writer->name, ":path%zu", region->number);
}

static void add_share(Writer *writer, const char *name, double seconds)
{
    char number[NUMBER_SIZE];

    add_word(&writer->run, name);
    buf_printf(&writer->run, "=%s",
               format_real(number, seconds > 0 ? 100 * seconds / writer->seconds : 0, 1));
}

/* Every sampled instruction once, with the time that no region has, so that totals by function and
 * by line do not depend on where the bursts fell. */
static void put_other(Writer *writer, const HotRegions *hot)
{
    const Recording *recording = writer->recording;
    OWNED uint32_t *instructions = xcalloc(recording->ninstructions, sizeof *instructions);
    OWNED double *seconds = xcalloc(recording->ninstructions, sizeof *seconds);
    HotRegion other = {instructions, .seconds = seconds};

    for (uint32_t i = 0; i < recording->ninstructions; i++) {
        if (hot->left[i] > least_left) {
            other.total += other.seconds[other.length] = hot->left[i];
            instructions[other.length++] = i;
        }
    }
    buf_format(&writer->name, "other");
    put_region(writer, &other, "never");
}

static void describe_run(Writer *writer, const HotRegions *hot, double user, const char *ending)
{
    const Recording *recording = writer->recording;
    double covered = 0;

    for (size_t i = 0; i < hot->count; i++)
        covered += hot->regions[i].total;
    add_share(writer, "user", user);
    add_share(writer, "kernel", recording->kernel);
    add_share(writer, "asleep", recording->asleep);
    add_share(writer, "other", user - covered);
    if (recording->unseen >= least_part * writer->seconds)
        add_share(writer, "unseen", recording->unseen);
    add_word(&writer->run, recording_is_flat(recording) ? "flat" : "");
    add_word(&writer->run, ending);
}

void table_write_profile(const Recording *recording, const char *ending)
{
    SCOPED(end_table) Writer writer = start_table(recording);
    double user = recording->unseen;

    for (size_t i = 0; i < recording->ninstructions; i++)
        user += recording->instructions[i].seconds;
    writer.seconds = fmax(user + recording->kernel + recording->asleep, 1e-9);

    SCOPED(regions_free) HotRegions hot = trips_cut(recording);

    regions_choose(recording, &hot, fmax(least_part * user, 1e-9));
    describe_run(&writer, &hot, user, ending);
    for (size_t i = 0; i < hot.count; i++) {
        name_region(&writer, &hot.regions[i]);
        put_region(&writer, &hot.regions[i], "loop");
    }
    put_other(&writer, &hot);
    if (hot.count == 0)
        warn_at(NOWHERE, "no code ran long enough to be seen: %s", buf_text(&writer.run));
}

void table_write_call(const Recording *recording, const char *function, const char *ending)
{
    SCOPED(end_table) Writer writer = start_table(recording);
    const size_t length = recording->nbursts > 0 ? recording->nexecuted : 0;
    OWNED uint32_t *instructions = xcalloc(length, sizeof *instructions);

    for (size_t i = 0; i < length; i++)
        instructions[i] = recording->executed[i].instruction;
    buf_puts(&writer.name, function);
    buf_puts(&writer.run, ending);
    put_region(&writer, &(HotRegion){.instructions = instructions, .length = length}, "once");
}
