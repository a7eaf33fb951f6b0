/* Any bytes as a section of code, for each target: its loops, paths, callees and jump tables.
 * Every 256 bytes are a function. */
#include "harness.h"

#include "cmd/disasm/output/rows.h"

enum { FUNCTION_SIZE = 256, SIZE_LIMIT = 4 * FUNCTION_SIZE };

static const Span *span_of_file(void *file, size_t section, uint64_t address)
{
    const Span *span = file;

    (void)section;
    return address < span->size ? span : NULL;
}

static bool function_of_file(void *file, const Span *span, uint64_t address, Function *found)
{
    static const char *const names[] = {"f", "f.cold", NULL, "abort"};
    const uint64_t start = address - address % FUNCTION_SIZE;

    (void)file;
    *found = (Function){names[start / FUNCTION_SIZE], start,
                        span->size - start < FUNCTION_SIZE ? span->size : start + FUNCTION_SIZE};
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Listing listings[] = {
        {.target = &target_x86_64}, {.target = &target_aarch64}, {.target = &target_riscv64}};
    Listing *listing = &listings[size % COUNT(listings)];
    Span span = {.bytes = data, .size = size < SIZE_LIMIT ? size : SIZE_LIMIT, .section = 1};
    Rows rows = {.out = tsv_writer(stdout), .file = "fuzz", .selection.all_paths = true};

    listing->image = (Image){&span, span_of_file, function_of_file, NULL};
    listing_start(listing, span);
    listing_scan(listing, 0, size < FUNCTION_SIZE ? size : FUNCTION_SIZE);
    rows_put_code(&rows, listing, "f", 0, listing->count, true);
    rows_close(&rows);
    return 0;
}
