#include "rows.h"

#include "lib/isa/decode/hex.h"
#include "lib/order.h"

#include <inttypes.h>
#include <math.h>

enum { SHOWN_BYTES_LIMIT = 32, SHARE_DECIMALS = 3, WEIGHT_DECIMALS = 4 };

static const char *const header[] = {
    "region",      "index",     "address", "bytes",       "text",
    "instruction", "prefixes",  "line",    "error",       "arch",
    "target",      "hints",     "source",  "function",    "callers",
    "share",       "assumes",   "loop",    "paths",       "weight",
    "taken",       "alignment", "repeat",  "length",      "instruction_share",
    "hazard",      "run",       "trips",   "file_address"};

void rows_put_header(Rows *rows)
{
    if (!rows->has_header)
        tsv_put_row(&rows->out, header, COUNT(header));
    rows->has_header = true;
}

void rows_start_file(Rows *rows, const char *file)
{
    rows->file = file;
    map_free(&rows->names);
}

const char *rows_unique_name(Rows *rows, const char *name)
{
    size_t *uses = map_object(&rows->names, TEXT_KEY(name), sizeof *uses);

    buf_clear(&rows->unique);
    buf_puts(&rows->unique, name);
    if (++*uses > 1)
        buf_printf(&rows->unique, "#%zu", *uses);
    return buf_text(&rows->unique);
}

static void put_text(Rows *rows, const char *text)
{
    tsv_put(&rows->out, text ? text : "");
}

static void put_number(Rows *rows, bool is_known, uint64_t number)
{
    if (is_known)
        tsv_put_unsigned(&rows->out, number);
    else
        tsv_put(&rows->out, "");
}

static const char *report_unknown_bytes(Rows *rows, Listing *listing, const Step *step,
                                        const char *bytes)
{
    listing_decode(listing, step); /* it may say why it fails */
    buf_format(&rows->scratch, "cannot decode %s%s at 0x%" PRIx64 " as %s", bytes,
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

    if (addend != 0)
        hints = buf_format(&rows->scratch, "%s%saddend=%" PRId64, hints, *hints ? " " : "", addend);
    tsv_put(&rows->out, hints);
}

static void put_instruction(Rows *rows, Listing *listing, const Step *step)
{
    const Decoded *decoded = &listing->decoded;
    char bytes[2 * SHOWN_BYTES_LIMIT + 1] = "";
    const char *error = step->error;

    if (step->size > 0)
        hex_encode(bytes, span_at(span_of(listing, step), step->address),
                   MIN(step->size, SHOWN_BYTES_LIMIT));
    if (step->decodes)
        listing_decode(listing, step);
    else if (!step->error)
        error = report_unknown_bytes(rows, listing, step, bytes);

    put_number(rows, step->size > 0, step->address);
    put_text(rows, bytes);
    put_text(rows, step->decodes ? buf_text(&decoded->text) : NULL);
    put_text(rows, step->decodes ? buf_text(&decoded->instruction) : NULL);
    put_text(rows, step->decodes ? buf_text(&decoded->prefixes) : NULL);
    put_number(rows, step->line > 0, step->line);
    put_text(rows, error);
    put_text(rows, listing->target->name);
    put_number(rows, step->has_target, step->target);
    put_hints(rows, listing, step);
}

static void put_origin(Rows *rows, const Listing *listing, const Step *step)
{
    const Image *image = &listing->image;
    const Origin origin = image->origin
                              ? image->origin(image->file, span_of(listing, step), step->address)
                              : step->origin;

    put_text(rows, origin.file && origin.line > 0
                       ? buf_format(&rows->scratch, "%s:%" PRIu64, origin.file, origin.line)
                       : NULL);
    put_text(rows, origin.function);
    put_text(rows, origin.callers);
}

static void put_context(Rows *rows, const Listing *listing, const Heading *heading,
                        const Step *step, size_t length)
{
    const uint64_t alignment = span_of(listing, step)->alignment;

    tsv_put_real(&rows->out, heading->has_share ? heading->share : NAN, SHARE_DECIMALS);
    put_text(rows, heading->assumes);
    put_text(rows, buf_text(&rows->loop));
    put_number(rows, heading->paths > 0, heading->paths);
    tsv_put_real(&rows->out, heading->weight > 0 ? heading->weight : NAN, WEIGHT_DECIMALS);
    put_number(rows, heading->is_path && step->flow != FLOW_NEXT && step->flow != FLOW_NOP,
               step->is_taken);
    put_number(rows, alignment > 0, alignment);
    put_text(rows, heading->repeat ? heading->repeat : "loop");
    put_number(rows, true, length);
    tsv_put_real(&rows->out, heading->has_share ? step->share : NAN, SHARE_DECIMALS + 1);
    put_text(rows, step->hazard);
    put_text(rows, rows->run);
    put_number(rows, heading->trips > 0, heading->trips);
    put_number(rows, step->has_file, step->address - span_of(listing, step)->load_bias);
}

static void qualify(const Rows *rows, Buf *qualified, const char *name)
{
    buf_clear(qualified);
    if (name && rows->names_files)
        buf_printf(qualified, "%s:", rows->file);
    buf_puts(qualified, name ? name : "");
}

void rows_put_region(Rows *rows, Listing *listing, const Heading *heading, const Step *steps,
                     size_t count)
{
    rows_put_header(rows);
    qualify(rows, &rows->region, heading->name);
    qualify(rows, &rows->loop, heading->loop);
    for (size_t i = 0; i < count; i++) {
        put_text(rows, buf_text(&rows->region));
        put_number(rows, true, i);
        put_instruction(rows, listing, &steps[i]);
        put_origin(rows, listing, &steps[i]);
        put_context(rows, listing, heading, &steps[i], count);
        tsv_end(&rows->out);
    }
    progress(++rows->regions, "regions");
}

void rows_put_block(Rows *rows, Listing *listing, const char *name)
{
    rows_put_region(rows, listing, &(Heading){.name = name, .repeat = "unrolled"}, listing->steps,
                    listing->count);
}

void rows_close(Rows *rows)
{
    map_free(&rows->names);
    buf_free(&rows->unique);
    buf_free(&rows->region);
    buf_free(&rows->loop);
    buf_free(&rows->scratch);
}
