/* Turns a run of a piece into an event. A block of the stream has fixed accesses, and QEMU tells
 * them only as they happen, in parts of at most 8 bytes. So the parts are joined, and a piece gets
 * a block, its variant, for each shape that they then have. Most pieces have one. */
#include "emulation.h"

#include "lib/order.h"

#include <stdlib.h>

/* An instruction with more separate accesses has lists. So has every vector in a piece that has had
 * too many shapes, as under a changing mask. */
enum { MOST_APART = 2, MOST_VARIANTS = 32 };
/* So that an event fits the stream's limit, and a width its field. */
enum { MOST_TOUCHES = 4096, WIDEST = 1 << 14 };
/* A shape has a width in its low 16 bits, and then a kind, a form and a site. */
enum { KIND_SHIFT = 16, IS_LIST = 1 << 18, IS_STRING = 1 << 19, SITE_SHIFT = 20 };

typedef struct Variant {
    uint64_t block;
    size_t count;
    const uint32_t *shapes;
    uint64_t last[]; /* the address of each */
} Variant;

/* Each repeat makes the same accesses as the first, one element further on. */
static bool extend_string(Passage *passage, size_t site, uint64_t address)
{
    size_t at = passage->count;

    while (at > 0 && passage->touches[at - 1].site == site)
        at--;
    at += passage->in_element++;
    if (at >= passage->count)
        return false;

    Touch *string = &passage->touches[at];

    string->elements = (llabs(string->elements) + 1) * (address < string->address ? -1 : 1);
    return true;
}

static bool join(const Passage *passage, Touch *last, const Touch *next)
{
    const unsigned widest = passage->piece->sites[next->site].part_width;

    if (last->site != next->site)
        return false;
    if (last->kind == TOUCH_READS && next->kind == TOUCH_WRITES && last->address == next->address &&
        last->width == next->width)
        last->kind |= TOUCH_WRITES;
    else if (last->kind == next->kind && last->address + last->width == next->address &&
             last->width < (widest ? widest : WIDEST))
        last->width += next->width;
    else
        return false;
    return true;
}

void passage_touch(Passage *passage, size_t site, uint64_t address, unsigned size, bool stores)
{
    const Piece *piece = passage->piece;
    const bool is_string = piece->repeats && site + 1 == piece->translation->count;
    const Touch touch = {address,        is_string,      (uint16_t)site,
                         (uint16_t)size, (uint16_t)size, stores ? TOUCH_WRITES : TOUCH_READS};
    Touch *last = passage->count > 0 ? &passage->touches[passage->count - 1] : NULL;

    if (is_string ? extend_string(passage, site, address) : last && join(passage, last, &touch))
        return;
    if ((last && last->site > site) || passage->count == MOST_TOUCHES)
        return;
    RESERVE(passage->touches, passage->capacity, passage->count + 1);
    passage->touches[passage->count++] = touch;
}

/* The end of the touches that make one access with the first. */
static const Touch *list_end(const Touch *first, const Touch *end)
{
    const Touch *next = first;

    while (next < end && next->site == first->site && next->kind == first->kind)
        next++;
    return next;
}

static size_t find_shapes(Emulation *run, const Passage *passage)
{
    const Touch *touch = passage->touches, *const end = touch ? touch + passage->count : NULL;
    const bool has_too_many = passage->piece->nvariants >= MOST_VARIANTS;
    size_t count = 0;

    RESERVE(run->shapes, run->shapes_capacity, passage->count + 2);
    while (touch != end) {
        const Touch *next = list_end(touch, end);
        const bool is_list =
            touch->elements == 0 &&
            (next - touch > MOST_APART ||
             (has_too_many && (next - touch > 1 || touch->width > touch->part_size)));

        run->shapes[count++] = (uint32_t)touch->site << SITE_SHIFT |
                               (uint32_t)touch->kind << KIND_SHIFT |
                               (touch->elements ? IS_STRING : 0) |
                               (is_list ? IS_LIST | touch->part_size : touch->width);
        touch = is_list ? next : touch + 1;
    }
    return count;
}

static uint64_t add_block(Stream *stream, const Piece *piece, const uint32_t shapes[], size_t count)
{
    const Translation *translation = piece->translation;
    const uint64_t block = stream_add_block(stream);

    for (size_t i = 0, at = 0, offset = 0; i < translation->count; i++) {
        const Encoding *encoding = &translation->instructions[i];

        for (; at < count && shapes[at] >> SITE_SHIFT == i; at++)
            stream_add_access(stream, " rwm"[shapes[at] >> KIND_SHIFT & 3], shapes[at] & UINT16_MAX,
                              shapes[at] & IS_LIST, shapes[at] & IS_STRING);
        stream_add_instruction(stream, translation->address + offset, encoding->bytes,
                               encoding->size, piece->file, piece->file_address + offset);
        offset += encoding->size;
    }
    return block;
}

static Variant *find_variant(Emulation *run, Piece *piece, size_t count)
{
    Variant *variant = piece->variant;
    size_t same = 0;

    while (variant && variant->count == count && same < count &&
           variant->shapes[same] == run->shapes[same])
        same++;
    if (variant && same == count && variant->count == count)
        return variant;
    run->shapes[count] = piece->translation->known;

    MapEntry *entry = map_add(&run->variants, run->shapes, (count + 1) * sizeof(uint32_t));

    if (!entry->value) {
        variant = arena_alloc(&run->arena, 1, sizeof *variant + count * sizeof *variant->last);
        *variant = (Variant){add_block(&run->stream, piece, run->shapes, count), count,
                             arena_copy(&run->arena, run->shapes, count * sizeof(uint32_t))};
        entry->value = variant;
        piece->nvariants++;
    }
    return piece->variant = entry->value;
}

/* Parts that were joined by chance are elements again, as far as there is room. */
static void put_list(Stream *stream, uint64_t *last, const Touch *first, const Touch *end,
                     size_t *room)
{
    size_t count = 0;

    for (const Touch *touch = first; touch < end; touch++)
        count += touch->width / touch->part_size;
    count = MIN(count, *room);
    *room -= count;
    stream_put_number(stream, count);
    for (const Touch *touch = first; touch < end; touch++)
        for (unsigned i = 0; i < touch->width / touch->part_size && count > 0; i++, count--)
            stream_put_address(stream, last, touch->address + (uint64_t)i * touch->part_size);
}

void blocks_put(Emulation *run, const Passage *passage)
{
    Variant *variant = find_variant(run, passage->piece, find_shapes(run, passage));
    Stream *stream = &run->stream;
    const Touch *touch = passage->touches;
    size_t room = STREAM_EVENT_SIZE / NUMBER_DIGITS - 3 * MOST_TOUCHES;

    stream_put_block(stream, variant->block);
    for (size_t i = 0; i < variant->count; i++) {
        if (variant->shapes[i] & IS_LIST) {
            const Touch *end = list_end(touch, passage->touches + passage->count);

            put_list(stream, &variant->last[i], touch, end, &room);
            touch = end;
            continue;
        }
        stream_put_address(stream, &variant->last[i], touch->address);
        if (touch->elements != 0)
            stream_put_number(stream, fold_sign((uint64_t)touch->elements));
        touch++;
    }
}
