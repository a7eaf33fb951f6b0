#include "listing.h"

#include "lib/isa/facts.h"

#include <stdlib.h>

enum { RELOCATION_LIMIT = 4 };

void listing_start(Listing *listing, Span span)
{
    if (!listing->decoder)
        listing->decoder = listing->target->decoder->open(listing->features);
    listing->span = span;
    listing->count = 0;
    hints_reset(&listing->hints);
}

void listing_free(Listing *listing)
{
    if (listing->decoder)
        listing->target->decoder->close(listing->decoder);
    decoded_free(&listing->decoded);
    if (listing->facts)
        isa_close(facts_isa(listing->facts));
    facts_close(listing->facts);
    hints_free(&listing->hints);
    map_free(&listing->callees);
    free(listing->steps);
}

size_t span_fixups_before(const Span *span, uint64_t address)
{
    return COUNT_BELOW(span->fixups, span->nfixups, address, address);
}

/* Were a call to one of these taken to return, the code after it could seem to be in a loop. */
bool never_returns(const char *symbol)
{
    static const char names[] = "abort exit _exit longjmp __assert_fail __stack_chk_fail "
                                "__cxa_throw __cxa_rethrow _Unwind_Resume "
                                /* Go's morestack goes back to the start of its caller. */
                                "runtime.morestack* runtime.panic* runtime.goPanic* runtime.throw";
    /* Parts of the mangled names of C++ and Rust. */
    static const char *const parts[] = {
        "__throw_",        "4core9panicking", "_index_len_fail",     "_index_order_fail",
        "13unwrap_failed", "13expect_failed", "18handle_alloc_error"};
    const char *bare = symbol + (*symbol == '_'); /* Mach-O adds one */

    for (size_t i = 0; i < COUNT(parts); i++)
        if (strstr(symbol, parts[i]))
            return true;
    if (*bare == 'Z') /* most names, and none of the others */
        return false;
    return word_in(symbol, strcspn(symbol, "@"), names) || word_in(bare, strcspn(bare, "@"), names);
}

const Fixup *span_fixup(const Span *span, uint64_t address, size_t size)
{
    const size_t i = span_fixups_before(span, address);

    return i < span->nfixups && span->fixups[i].address - address < size ? &span->fixups[i] : NULL;
}

const Fixup *step_fixup(const Listing *listing, const Step *step)
{
    return span_fixup(span_of(listing, step), step->address, step->size);
}

/* A relative field after the first byte is x86's, and counts from the end of the instruction. */
static uint64_t relative_addend(const Fixup *fixup, const Step *step)
{
    const uint64_t offset = fixup->address - step->address;

    return (uint64_t)fixup->addend + (offset > 0 ? step->size - offset : 0);
}

/* Under a relocation the bytes do not tell where a branch goes. */
static void relocate_target(const Listing *listing, Step *step)
{
    const Fixup *fixup = step_fixup(listing, step);

    if (!fixup)
        return;
    step->has_target = fixup->section == span_of(listing, step)->section;
    step->leaves = !step->has_target;
    step->target = fixup->value + relative_addend(fixup, step);
    if (step->flow == FLOW_CALL && never_returns(fixup->symbol))
        step->flow = FLOW_TRAP;
}

/* It fills the step where that is to stay, since a scan would spend a tenth of its time on copies.
 */
static void read_step(Listing *listing, const Span *span, uint64_t address, uint64_t end,
                      Step *step)
{
    static const Step blank;
    const Decoded *decoded = &listing->decoded;
    const Code code = {.bytes = span_at(span, address),
                       .size = end - address,
                       .address = address,
                       .brief = !listing->target->sets_hints};

    *step = blank;
    step->span = span == &listing->span ? NULL : span;
    step->address = address;
    step->decodes = listing->target->decoder->decode(listing->decoder, &code, &listing->decoded);
    step->size = decoded->size > code.size ? code.size : decoded->size + (decoded->size == 0);
    if (!step->decodes)
        return;
    step->flow = decoded->flow;
    step->has_target = decoded->has_target;
    step->target = decoded->target;
    if (step->has_target)
        relocate_target(listing, step);
}

Step listing_read_in(Listing *listing, const Span *span, uint64_t address, uint64_t end)
{
    Step step;

    read_step(listing, span, address, end, &step);
    return step;
}

Step listing_read(Listing *listing, uint64_t address, uint64_t end)
{
    return listing_read_in(listing, &listing->span, address, end);
}

static bool is_unknown_bytes(const Step *step)
{
    return !step->decodes && step->size > 0;
}

static Step *next_step(Listing *listing)
{
    RESERVE(listing->steps, listing->capacity, listing->count + 1);
    return &listing->steps[listing->count];
}

static void keep_next_step(Listing *listing)
{
    Step *step = &listing->steps[listing->count];

    if (listing->count > 0 && is_unknown_bytes(step)) {
        Step *last = step - 1;

        if (is_unknown_bytes(last) && last->line == step->line &&
            last->address + last->size == step->address) {
            last->size += step->size;
            return;
        }
    }
    if (step->decodes && listing->target->sets_hints)
        hints_take(&listing->hints, buf_text(&listing->decoded.hints));
    step->hints = listing->hints.text;
    listing->count++;
}

void listing_add(Listing *listing, Step step)
{
    *next_step(listing) = step;
    keep_next_step(listing);
}

void listing_scan(Listing *listing, uint64_t start, uint64_t end)
{
    while (start < end) {
        Step *step = next_step(listing);

        read_step(listing, &listing->span, start, end, step);
        start += step->size;
        keep_next_step(listing);
    }
}

bool listing_decode(Listing *listing, const Step *step)
{
    const Span *span = span_of(listing, step);
    Relocation relocations[RELOCATION_LIMIT];
    size_t count = 0;

    if (step->missing && listing->target->byte_aligned)
        relocations[count++] = (Relocation){step->size - 1, step->missing, -1};
    else if (step->missing)
        relocations[count++] = (Relocation){0, step->missing, 0};
    for (size_t i = span_fixups_before(span, step->address);
         i < span->nfixups && count < RELOCATION_LIMIT; i++) {
        const Fixup *fixup = &span->fixups[i];

        if (fixup->address - step->address >= step->size)
            break;
        relocations[count++] =
            (Relocation){fixup->address - step->address, fixup->symbol, fixup->addend};
    }

    const Code code = {.bytes = span_at(span, step->address),
                       .size = step->size,
                       .address = step->address - span->load_bias,
                       .relocations = relocations,
                       .nrelocations = count};

    return listing->target->decoder->decode(listing->decoder, &code, &listing->decoded);
}

int64_t listing_addend(const Listing *listing, const Step *step)
{
    const Fixup *fixup = step_fixup(listing, step);

    if (!fixup)
        return 0;
    if (listing->decoded.has_target || strstr(buf_text(&listing->decoded.instruction), " RIP "))
        return (int64_t)relative_addend(fixup, step);
    return fixup->addend;
}

bool is_filler(const Listing *listing, const Step *step)
{
    if (step->size == 0)
        return false;

    const uint8_t *bytes = span_at(&listing->span, step->address);
    size_t zeros = 0;

    while (zeros < step->size && bytes[zeros] == 0)
        zeros++;
    return step->flow == FLOW_NOP || zeros == step->size || (step->size == 1 && *bytes == 0xcc);
}

size_t end_before_filler(const Listing *listing, size_t first, size_t end)
{
    while (end > first && is_filler(listing, &listing->steps[end - 1]))
        end--;
    return end;
}
