/* Finds a listing's architecture, and the bytes of its instructions. */
#include "disassembly.h"

#include "cmd/disasm/assembly/passes.h"

#include "lib/order.h"

enum { GUESS_SAMPLE = 500 };

/* A word of code is printed as a number. So is Go's, but its x86 is a string of bytes. */
static void put_in_memory_order(Entry *entry, const Target *target, bool is_go)
{
    if (!entry->is_number || target->byte_aligned || (is_go && entry->size != 4))
        return;
    for (size_t low = 0, high = entry->size; low + 1 < high; low++) {
        const uint8_t byte = entry->bytes[low];

        entry->bytes[low] = entry->bytes[--high];
        entry->bytes[high] = byte;
    }
}

/* As many as there are in the sample, less those that do not decode. */
static size_t count_sound_words(const Disassembly *disassembly, const Target *target)
{
    SCOPED(listing_free) Listing listing = {.target = target};
    SCOPED(buf_free) Buf bytes = {0};
    size_t count = 0;

    for (; count < disassembly->count && count < GUESS_SAMPLE; count++)
        buf_add(&bytes, disassembly->entries[count].bytes, disassembly->entries[count].size);
    listing_start(&listing, (Span){.bytes = (uint8_t *)bytes.data, .size = bytes.length});
    listing_scan(&listing, 0, bytes.length);
    for (size_t i = 0; i < listing.count; i++)
        if (!listing.steps[i].decodes)
            count -= MIN(count, (listing.steps[i].size + 3) / 4);
    return count;
}

/* How many of the first lines are just one instruction. */
static size_t count_instructions(const Disassembly *disassembly, const Target *target)
{
    SCOPED(listing_free) Listing listing = {.target = target};
    size_t count = 0;

    if (disassembly->is_unbroken)
        return count_sound_words(disassembly, target);
    for (size_t i = 0; i < disassembly->count && i < GUESS_SAMPLE; i++) {
        Entry entry = disassembly->entries[i];

        if (entry.size == 0 || (entry.is_number && target->byte_aligned && !disassembly->is_go))
            continue;
        put_in_memory_order(&entry, target, disassembly->is_go);
        listing_start(&listing, (Span){.bytes = entry.bytes, .size = entry.size});

        const Step step = listing_read(&listing, 0, entry.size);

        count += step.decodes && step.size == entry.size;
    }
    return count;
}

static const Target *target_of_bytes(const Disassembly *disassembly, const Target *usual,
                                     const char *file)
{
    const Target *best = usual;
    size_t most = count_instructions(disassembly, usual);
    const size_t sample = MIN(disassembly->count, GUESS_SAMPLE);

    for (size_t i = 0; i < TARGET_COUNT && most < sample; i++) {
        const size_t count = targets[i] == usual ? 0 : count_instructions(disassembly, targets[i]);

        if (count > most)
            best = targets[i], most = count;
    }
    if (best != usual)
        warn_of_guess(file, best);
    return best;
}

static const Target *choose_target(const Request *request, const Disassembly *disassembly,
                                   const char *file)
{
    SCOPED(buf_free) Buf text = {0};

    if (request->target_given || request->isa)
        return request->target;
    if (disassembly->has_bytes)
        return target_of_bytes(disassembly, request->target, file);
    for (size_t i = 0; i < disassembly->count && i < GUESS_SAMPLE; i++) {
        const char *line = disassembly->entries[i].text;

        buf_printf(&text, "%.*s\n", (int)strcspn(line, "<"), line);
    }
    return target_of_text(buf_text(&text), request->target, file);
}

static void read_entries(const Request *request, Disassembly *disassembly, Rows *rows)
{
    if (!disassembly->target)
        disassembly->target = choose_target(request, disassembly, rows->file);
    for (size_t i = 0; i < disassembly->count; i++)
        put_in_memory_order(&disassembly->entries[i], disassembly->target, disassembly->is_go);
    if (disassembly->is_browser)
        read_browser(request, disassembly, rows);
    else if (disassembly->has_bytes || reassemble(disassembly, request->isa, rows->file))
        put_pieces(request, disassembly, rows);
}

void read_disassembly(const Request *request, const char *text, Rows *rows)
{
    const Place at = {rows->file, 0};
    SCOPED(disassembly_free) Disassembly disassembly;

    (is_hotspot(text) ? hotspot_parse : disassembly_parse)(&disassembly, text);
    if (disassembly.is_foreign)
        fail_at(at, "this listing is not of 64-bit, little-endian x86_64, aarch64 or riscv64 code");
    else if (disassembly.target && request->target_given && request->target != disassembly.target)
        fail_at(at, "this is %s code, not %s", disassembly.target->name, request->target->name);
    else if (disassembly.count == 0)
        fail_at(at, "no instructions: no line of this listing has an address or bytes");
    else
        read_entries(request, &disassembly, rows);
}
