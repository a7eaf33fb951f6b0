#include "rows.h"

#include "cmd/disasm/code/hex.h"
#include "cmd/disasm/flow/loops.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_BYTES_LIMIT = 32 };

static const char *const header[] = {"region",      "index",    "address", "bytes", "text",
                                     "instruction", "prefixes", "line",    "error", "arch",
                                     "target",      "hints",    "source"};

static void put_header(Rows *rows)
{
    if (!rows->has_header)
        tsv_put_row(&rows->out, header, COUNT(header));
    rows->has_header = true;
}

void rows_start_file(Rows *rows, const char *file)
{
    rows->file = file;
    map_free(&rows->names);
    rows->names = (Map){0};
}

static void rows_start_block(Rows *rows, const char *name)
{
    put_header(rows);
    buf_clear(&rows->region);
    if (rows->names_files)
        buf_printf(&rows->region, "%s:", rows->file);
    buf_puts(&rows->region, name);
    rows->index = 0;
    progress(++rows->regions, "regions");
}

/* Starts a region. The second of one name in a file is called NAME#2, and so on. */
static void rows_start_region(Rows *rows, const char *name)
{
    const size_t known = rows->names.count;
    const size_t number = map_intern(&rows->names, name);

    RESERVE(rows->uses, rows->uses_capacity, rows->names.count);
    rows->uses[number] = number == known ? 1 : rows->uses[number] + 1;
    rows_start_block(rows, name);
    if (rows->uses[number] > 1)
        buf_printf(&rows->region, "#%zu", rows->uses[number]);
}

static void put_number(Rows *rows, bool is_known, uint64_t number)
{
    char digits[24] = "";

    if (is_known && number <= INT64_MAX) {
        tsv_put_int(&rows->out, (int64_t)number);
        return;
    }
    if (is_known)
        snprintf(digits, sizeof digits, "%" PRIu64, number);
    tsv_put(&rows->out, digits);
}

static const char *report_unknown_bytes(Rows *rows, Listing *listing, const Step *step,
                                        const char *bytes)
{
    listing_decode(listing, step); /* it may say why it fails */
    buf_clear(&rows->scratch);
    buf_printf(&rows->scratch, "cannot decode %s%s at 0x%" PRIx64 " as %s", bytes,
               step->size > SHOWN_BYTES_LIMIT ? "..." : "", step->address, listing->target->name);
    if (listing->decoded.text.length > 0)
        buf_printf(&rows->scratch, ": %s", buf_text(&listing->decoded.text));
    fail_at((Place){rows->file, step->line}, "%s", buf_text(&rows->scratch));
    return buf_text(&rows->scratch);
}

/* s_NAME alone would not tell name+8 from name. */
static void put_hints(Rows *rows, const Listing *listing, const Step *step)
{
    const char *hints = step->hints ? step->hints : "";
    const int64_t addend = step->decodes ? listing_addend(listing, step) : 0;

    if (addend != 0) {
        buf_clear(&rows->scratch);
        buf_printf(&rows->scratch, "%s%saddend=%" PRId64, hints, *hints ? " " : "", addend);
        hints = buf_text(&rows->scratch);
    }
    tsv_put(&rows->out, hints);
}

static void rows_put_step(Rows *rows, Listing *listing, const Step *step)
{
    const Decoded *decoded = &listing->decoded;
    TsvOut *out = &rows->out;
    char bytes[2 * SHOWN_BYTES_LIMIT + 1] = "";
    const char *error = step->error ? step->error : "";

    if (step->size > 0)
        hex_encode(bytes, span_at(&listing->span, step->address),
                   step->size < SHOWN_BYTES_LIMIT ? step->size : SHOWN_BYTES_LIMIT);
    if (step->decodes)
        listing_decode(listing, step);
    else if (!step->error)
        error = report_unknown_bytes(rows, listing, step, bytes);

    tsv_put(out, buf_text(&rows->region));
    put_number(rows, true, rows->index++);
    put_number(rows, step->size > 0, step->address);
    tsv_put(out, bytes);
    tsv_put(out, step->decodes ? buf_text(&decoded->text) : "");
    tsv_put(out, step->decodes ? buf_text(&decoded->instruction) : "");
    tsv_put(out, step->decodes ? buf_text(&decoded->prefixes) : "");
    put_number(rows, step->line > 0, step->line);
    tsv_put(out, error);
    tsv_put(out, listing->target->name);
    put_number(rows, step->has_target, step->target);
    put_hints(rows, listing, step);
    buf_clear(&rows->scratch);

    const Image *image = &listing->image;
    const Origin origin = image->origin
                              ? image->origin(image->file, &listing->span, step->address)
                              : (Origin){.file = step->source_file, .line = step->source_line};

    if (origin.file && origin.line > 0)
        buf_printf(&rows->scratch, "%s:%" PRIu64, origin.file, origin.line);
    tsv_put(out, buf_text(&rows->scratch));
    tsv_end(out);
}

void rows_put_block(Rows *rows, Listing *listing, const char *name)
{
    rows_start_block(rows, name);
    for (size_t i = 0; i < listing->count; i++)
        rows_put_step(rows, listing, &listing->steps[i]);
}

bool rows_want(const Rows *rows, uint64_t start, uint64_t end)
{
    (void)rows;
    return start < end;
}

typedef struct {
    Rows *rows;
    Listing *listing;
    const Step *steps;
    const char *function;
    size_t count;
} LoopWriter;

static void put_loop(void *context, const size_t *members, size_t count)
{
    LoopWriter *writer = context;
    Buf name = {0};

    buf_printf(&name, "%s:loop%zu", writer->function, ++writer->count);
    rows_start_region(writer->rows, buf_text(&name));
    for (size_t i = 0; i < count; i++)
        rows_put_step(writer->rows, writer->listing, &writer->steps[members[i]]);
    buf_free(&name);
}

void rows_put_code(Rows *rows, Listing *listing, const char *name, size_t first, size_t end,
                   bool loops)
{
    if (first == end)
        return;
    if (loops) {
        LoopWriter writer = {rows, listing, listing->steps + first, name, 0};

        loops_find(writer.steps, end - first, put_loop, &writer);
        return;
    }
    rows_start_region(rows, name);
    for (size_t i = first; i < end; i++)
        rows_put_step(rows, listing, &listing->steps[i]);
}

void rows_found_nothing(Rows *rows, bool loops)
{
    if (loops) {
        warn_at((Place){rows->file, 0}, "no loops");
        put_header(rows);
    } else {
        fail_at((Place){rows->file, 0}, "no instructions");
    }
}

void rows_free(Rows *rows)
{
    map_free(&rows->names);
    free(rows->uses);
    buf_free(&rows->region);
    buf_free(&rows->scratch);
}
