#include "snippet.h"

#include "lib/isa/decode/hex.h"
#include "lib/isa/reader.h"

#include <stdlib.h>

static void choose_decoder(SnippetDecoder *d, const char *arch)
{
    const Decoder *wanted = decoder_of_arch(arch);

    if (d->decoder == wanted)
        return;
    if (d->decoder)
        d->decoder->close(d->state);
    d->decoder = wanted;
    d->state = wanted->open(NULL);
}

/* Up to the return. */
static bool list_function(SnippetDecoder *d)
{
    d->count = 0;
    for (size_t at = 0; at < d->bytes.length; at += d->decoded.size) {
        const Code code = {.bytes = (const uint8_t *)d->bytes.data + at,
                           .size = d->bytes.length - at,
                           .address = at};
        if (!d->decoder->decode(d->state, &code, &d->decoded))
            return false;
        if (d->decoded.flow == FLOW_RETURN)
            break;
        RESERVE(d->listing, d->capacity, d->count + 1);
        d->listing[d->count++] = map_intern(&d->texts, buf_text(&d->decoded.instruction));
    }
    return true;
}

/* Where the snippet starts, or SIZE_MAX. It is the part that repeats most often, between the set-up
 * and the epilogue; or else the whole function, if that is the several instructions listed. One
 * instruction by itself is no benchmark, and proves nothing about the point. */
static size_t find_snippet(const SnippetDecoder *d, size_t length)
{
    size_t start = length > 1 && d->count == length ? 0 : SIZE_MAX, longest = length;

    for (size_t i = length, run = 0; i < d->count; i++) {
        run = d->listing[i] == d->listing[i - length] ? run + 1 : 0;
        if (run >= longest) {
            longest = run;
            start = i + 1 - run - length;
        }
    }
    return start;
}

bool snippet_decode(SnippetDecoder *decoder, const char *arch, const PointRow *row,
                    Buf *instructions)
{
    const size_t length = count_parts(row->instructions, ';');

    if (!*row->snippet || hex_decode(&decoder->bytes, row->snippet))
        return false;
    choose_decoder(decoder, arch);
    const size_t start = list_function(decoder) ? find_snippet(decoder, length) : SIZE_MAX;
    buf_clear(instructions);
    for (size_t i = 0; start != SIZE_MAX && i < length; i++)
        buf_printf(instructions, "%s%s", i ? "; " : "",
                   decoder->texts.entries[decoder->listing[start + i]].key);
    return start != SIZE_MAX;
}

void snippet_decoder_free(SnippetDecoder *decoder)
{
    if (decoder->decoder)
        decoder->decoder->close(decoder->state);
    decoded_free(&decoder->decoded);
    buf_free(&decoder->bytes);
    free(decoder->listing);
    map_free(&decoder->texts);
}
