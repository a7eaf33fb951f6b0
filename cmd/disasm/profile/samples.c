/*
 * Unless perf was asked for its mmap events, it does not say where a file was loaded. That is a
 * whole number of pages from the file's own addresses, so each such bias is tried. A wrong one
 * soon puts a sample inside an instruction, or away from the symbol that perf gave it.
 */
#include "perf.h"

#include "cmd/disasm/object/binary.h"

#include "lib/demangle.h"
#include "lib/order.h"

#include <stdlib.h>

enum { PAGE = 4096, WITNESS_LIMIT = 64, NAMED_SCORE = 4 };

typedef struct {
    Binary *binary;
    double total; /* the weight of the whole profile */
    Listing listing;
    uint64_t start, end; /* of all the code */
    Sample *samples;
    size_t count;
} Binding;

static int by_place(const void *first, const void *second)
{
    const PerfSample *a = first, *b = second;

    ORDER_BY(a->is_offset, b->is_offset);
    return COMPARE(a->address, b->address);
}

static int by_address(const void *first, const void *second)
{
    const Sample *a = first, *b = second;

    return COMPARE(a->address, b->address);
}

/* How well a sample fits at an address, or -1 if it cannot be there. */
static int fit(Binding *binding, const PerfSample *sample, uint64_t address)
{
    const Object *object = &binding->binary->object;
    const Section *section = object_section_at(object, &object->code, 0, address);
    Function function;

    if (!section)
        return -1;

    const Span *span = &section->span;

    if (!binary_function(binding->binary, span, address, &function))
        return 0;

    uint64_t at = function.start;

    while (at < address)
        at += listing_read_in(&binding->listing, span, at, span->address + span->size).size;
    if (at != address)
        return -1;
    if (!sample->symbol || address - sample->symbol_offset != function.start)
        return 1;
    return function.name && strcmp(function.name, sample->symbol) == 0 ? 2 * NAMED_SCORE
                                                                       : NAMED_SCORE;
}

static int score_bias(Binding *binding, const PerfSample *samples, size_t count, uint64_t bias)
{
    int score = 0;

    for (size_t i = 0; i < count && score >= 0; i += count / WITNESS_LIMIT + 1) {
        const int one = fit(binding, &samples[i], samples[i].address - bias);

        score = one < 0 ? -1 : score + one;
    }
    return score;
}

/* The samples are of one process, in order of address. False if no one bias is the best. */
static bool find_bias(Binding *binding, const PerfSample *samples, size_t count, uint64_t *bias)
{
    const uint64_t lowest = samples[0].address, width = samples[count - 1].address - lowest;
    uint64_t address;
    int best = -1;
    bool is_tied = false;

    /* A file that is not position-independent has no bias, and call chains have offsets. */
    if (score_bias(binding, samples, count, *bias = 0) >= 0 ||
        (binary_address_of_offset(binding->binary, lowest, &address) &&
         score_bias(binding, samples, count, *bias = lowest - address) >= 0))
        return true;
    for (uint64_t first = binding->start + (lowest - binding->start) % PAGE;
         first >= binding->start && first < binding->end - width; first += PAGE) {
        const int score = score_bias(binding, samples, count, lowest - first);

        is_tied = score == best || (score < best && is_tied);
        if (score > best) {
            best = score;
            *bias = lowest - first;
        }
    }
    return best >= 0 && !is_tied;
}

/* Returns the weight of those that it cannot place. */
static double place_samples(Binding *binding, const PerfSample *samples, size_t count)
{
    uint64_t bias = 0;
    const bool has_bias = samples[0].is_offset || find_bias(binding, samples, count, &bias);
    double lost = 0;

    for (const PerfSample *sample = samples; sample < samples + count; sample++) {
        uint64_t address = sample->address - bias;

        if (has_bias && (!sample->is_offset ||
                         binary_address_of_offset(binding->binary, sample->address, &address)))
            binding->samples[binding->count++] =
                (Sample){address, 100 * sample->weight / binding->total};
        else
            lost += sample->weight;
    }
    return lost;
}

static bool has_name_at(const Symbols *symbols, size_t section, uint64_t address, const char *name)
{
    SCOPED(buf_free) Buf shown = {0};

    for (size_t i = symbols_before(symbols, section, address);
         i < symbols_before(symbols, section, address + 1); i++)
        if (symbols->at[i].name &&
            strstr(demangle(&shown, symbols->at[i].name, NAME_WITH_TYPES, false), name))
            return true;
    return false;
}

/* A sample without a file is this one's if its function starts where it says. */
static void place_by_name(Binding *binding, const PerfSample *sample)
{
    const Object *object = &binding->binary->object;
    uint64_t address = sample->address;

    binary_address_of_offset(binding->binary, sample->address, &address);

    const uint64_t start = address - sample->symbol_offset;
    const Section *section = object_section_at(object, &object->code, 0, start);
    const size_t index = section ? (size_t)(section - object->code.at) : 0;

    if (section && sample->symbol &&
        (has_name_at(&object->symbols, index, start, sample->symbol) ||
         has_name_at(&binding->binary->debug_file.symbols, index, start, sample->symbol)))
        binding->samples[binding->count++] =
            (Sample){address, 100 * sample->weight / binding->total};
}

/* Samples that lie further apart than the code is long come from different processes. */
static void place_file(Binding *binding, const PerfFile *file, const char *path)
{
    const Sections *code = &binding->binary->object.code;
    const PerfSample *samples = file->samples;
    double lost = 0;

    binding->start = UINT64_MAX;
    for (const Section *section = code->at; section < code->at + code->count; section++) {
        binding->start = MIN(binding->start, section->span.address);
        binding->end = MAX(binding->end, section->span.address + section->span.size);
    }
    qsort(file->samples, file->count, sizeof *samples, by_place);
    for (size_t first = 0, end = 1; first < file->count; first = end++) {
        while (end < file->count && samples[end].is_offset == samples[first].is_offset &&
               samples[end].address - samples[first].address < binding->end - binding->start)
            end++;
        lost += place_samples(binding, samples + first, end - first);
    }
    if (lost > 0)
        (binding->count > 0 ? warn_at : fail_at)(
            (Place){path, 0},
            "cannot place %.3g%% of the samples: the file has changed, or perf script needs "
            "--show-mmap-events",
            100 * lost / binding->total);
}

static const PerfFile *find_file(const PerfProfile *profile, const char *path)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const PerfFile *file = map_get(&profile->files, TEXT_KEY(name));

    return file && file->count > 0 ? file : NULL;
}

Sample *samples_of_file(const PerfProfile *profile, const Request *request, const char *path,
                        size_t *count)
{
    OWNED char *real = realpath(path, NULL); /* perf knows libz.so.1 as libz.so.1.2.13 */
    const PerfFile *file =
        real && find_file(profile, real) ? find_file(profile, real) : find_file(profile, path);
    Binding binding = {.binary = binary_open(path), .total = profile->total};
    const Object *object = binding.binary ? &binding.binary->object : NULL;

    if (!object || object->is_relocatable || object->code.count == 0) {
        fail_at((Place){path, 0}, "-p needs the program or library that was profiled, by its name");
    } else {
        const PerfFile *nameless = find_file(profile, "");

        binding.samples = xcalloc((file ? file->count : 0) + (nameless ? nameless->count : 0) + 1,
                                  sizeof *binding.samples);
        for (size_t i = 0; nameless && i < nameless->count; i++)
            place_by_name(&binding, &nameless->samples[i]);
        binding.listing = request_listing(request, object->target, object->isa);
        listing_start(&binding.listing, (Span){0});
        if (file)
            place_file(&binding, file, path);
        else if (binding.count == 0)
            warn_at((Place){path, 0}, "the profile has no samples in a file of this name");
        qsort(binding.samples, binding.count, sizeof *binding.samples, by_address);
        listing_free(&binding.listing);
    }
    binary_close(binding.binary);
    *count = binding.count;
    return binding.samples;
}
