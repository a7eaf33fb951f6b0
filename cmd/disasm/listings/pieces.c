/* Lays a listing's bytes out at their addresses, and decodes them as those of a binary. A piece is
 * a run of lines whose addresses rise and lie close together. */
#include "disassembly.h"
#include "fields.h"

#include "cmd/disasm/assembly/outline.h"

#include "lib/order.h"

#include <inttypes.h>
#include <stdlib.h>

enum { GAP_LIMIT = 1 << 20, SECTION = 1, PAGE_SIZE = 4096, USUAL_PADDING = 16, WARNING_LIMIT = 20 };
/* Linked code comes after the file's headers. A bare excerpt must lie higher to count as that. */
enum { LOWEST_LINKED = 0x400, HIGHEST_IN_OBJECT = 0x100000 };

typedef struct {
    const Disassembly *disassembly;
    const Entry *first, *end;
    Outline outline;
    Map symbols; /* to their entries */
    size_t warnings;
    Arena arena; /* for the piece */
} Piece;

static uint64_t end_of(const Entry *entry)
{
    return entry->address + entry->size;
}

static const Entry *end_of_piece(const Entry *first, const Entry *end)
{
    const Entry *entry = first + 1;

    for (uint64_t gaps = 0; entry < end && !entry->starts_piece; entry++) {
        const uint64_t distance = entry->address - entry[-1].address;

        if (distance > GAP_LIMIT || (distance == 0 && entry[-1].size > 0 && !entry->is_marker))
            break;
        gaps += distance > ENTRY_BYTES_LIMIT ? distance : 0;
        if (gaps > GAP_LIMIT)
            break;
    }
    return entry;
}

/* "R_X86_64_PC32 table-0x4", or Go's "R_CALL:name". False for one that is no use. */
static bool read_fixup(Piece *piece, const Span *span, const Entry *entry, Fixup *fixup)
{
    const Word type = word_at(entry->relocation);
    const char *name = word_end(type) + strspn(word_end(type), BLANKS ":");
    char *symbol = arena_copy(&piece->arena, name, strcspn(name, "\t"));
    char *sign = (char *)back_over(symbol, strchr(symbol, '\0'), DIGITS "abcdefx");

    *fixup = (Fixup){.address = entry->relocated, .symbol = symbol};
    if (sign > symbol + 1 && (sign[-1] == '+' || sign[-1] == '-')) {
        fixup->addend = (int64_t)strtoull(sign - 1, NULL, 0);
        sign[-1] = '\0';
    }

    const Entry *defined = map_get(&piece->symbols, TEXT_KEY(symbol));

    for (char *p = symbol; (p = strpbrk(p, " ;"));)
        *p = '_';
    if (defined) {
        fixup->section = SECTION;
        fixup->value = defined->address;
    }
    /* Only ELF shows the addend, and counts it from the start of the field. */
    if (word_is(type, "IMAGE_REL_AMD64_REL32* X86_64_RELOC_* R_CALL R_PCREL") &&
        piece->disassembly->target->byte_aligned)
        fixup->addend = (int64_t)((uint64_t)fixup->addend +
                                  span_signed(span, fixup->address - span->address, 4) - 4);
    /* RISC-V's branches have relocations even where their bytes are right. */
    return *symbol && *symbol != '*' &&
           (defined || !word_is(type, "R_RISCV_BRANCH R_RISCV_JAL R_RISCV_RVC_*") ||
            !is_local_label(symbol));
}

static Span lay_out(Piece *piece)
{
    Span span = {.address = piece->first->address, .section = SECTION};
    size_t relocations = 0;

    for (const Entry *entry = piece->first; entry < piece->end; entry++) {
        span.size = MAX(span.size, end_of(entry) - span.address);
        if (entry->symbol)
            map_add(&piece->symbols, TEXT_KEY(entry->symbol))->value = (Entry *)entry;
        relocations += entry->relocation != NULL;
    }

    uint8_t *bytes = arena_alloc(&piece->arena, span.size + 1, 1);
    Fixup *fixups = arena_alloc(&piece->arena, relocations + 1, sizeof *fixups);

    span.bytes = bytes;
    span.fixups = fixups;
    for (const Entry *entry = piece->first; entry < piece->end; entry++)
        memcpy(bytes + (entry->address - span.address), entry->bytes, entry->size);
    for (const Entry *entry = piece->first; entry < piece->end; entry++)
        if (entry->relocation && read_fixup(piece, &span, entry, &fixups[span.nfixups]) &&
            (span.nfixups == 0 || fixups[span.nfixups - 1].address < entry->relocated))
            span.nfixups++;
    return span;
}

/* By "call 1030 <abort@plt>", or Go's "CALL runtime.throw(SB)". */
static bool calls_without_return(const Piece *piece, const Entry *entry)
{
    const Operands operands = read_operands(piece->disassembly->target, entry->text);
    const char *start = operands.symbol.text ? operands.symbol.text : operands.last;
    char name[128];

    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "(>"), start);
    return !strchr(name, '+') && never_returns(name);
}

/* Without its relocation, a branch out of an object seems to go to itself, or on x86 to the next
 * instruction. In a linked file, the listing names the function that a call goes to. */
static void settle_target(const Piece *piece, const Entry *entry, Step *step)
{
    const Listing *listing = &piece->outline.listing;
    const bool is_x86 = listing->target->byte_aligned;

    if (!step->has_target || step_fixup(listing, step))
        return;
    if (is_x86 ? step->size > 4 && step->target == step->address + step->size
               : step->target == step->address &&
                     (piece->disassembly->is_relocatable || step->flow != FLOW_BRANCH)) {
        step->has_target = false;
        step->leaves = true;
    }
    if (step->flow == FLOW_CALL && calls_without_return(piece, entry))
        step->flow = FLOW_TRAP;
}

static void add_step(Piece *piece, const Entry *entry, Step step)
{
    step.line = entry->line;
    step.share = entry->share;
    step.origin = entry->origin;
    step.is_labelled = true;
    listing_add(&piece->outline.listing, step);
}

/* An instruction may take the bytes of the lines after its own, as far as they adjoin. */
static uint64_t list_entry(Piece *piece, const Entry *entry, uint64_t address)
{
    Listing *listing = &piece->outline.listing;
    uint64_t limit = end_of(entry);

    for (const Entry *next = entry + 1; next < piece->end && next->address == limit &&
                                        next->size > 0 && limit - address < ENTRY_BYTES_LIMIT;
         next++)
        limit = end_of(next);
    while (address < end_of(entry)) {
        Step step = listing_read(listing, address, limit);

        settle_target(piece, entry, &step);
        add_step(piece, entry, step);
        address += step.size;
    }
    return address;
}

/* Text may assemble into fewer bytes than it came from: a relocated 0 does, a push in the PLT, and
 * an EVEX form that has a VEX twin. */
static void check_gap(Piece *piece, const Entry *last, const Entry *entry)
{
    enum { ENCODING_SLACK = 3 };
    const Target *target = piece->disassembly->target;
    const uint64_t slack = piece->disassembly->has_bytes || !target->byte_aligned ? 0
                           : strstr(last->text, "0x0") || first_word_is(last->text, "v* push*")
                               ? ENCODING_SLACK
                               : 1;

    if (last->size > 0 && !entry->follows_gap && !entry->symbol &&
        entry->address > end_of(last) + slack && piece->warnings++ < WARNING_LIMIT)
        warn_at((Place){piece->outline.rows->file, entry->line},
                "the listing has no line for the %" PRIu64 " bytes before this one",
                entry->address - end_of(last));
}

static void list_entries(Piece *piece)
{
    Listing *listing = &piece->outline.listing;
    const Entry *last = NULL;
    uint64_t address = 0; /* after the last step */

    for (const Entry *entry = piece->first; entry < piece->end; entry++) {
        const bool is_overrun = piece->disassembly->has_bytes && address > entry->address;

        if (entry->is_marker) {
            markers_read_comment(&piece->outline, entry->text, entry->line);
            continue;
        }
        if (last)
            check_gap(piece, last, entry);
        last = entry;
        if (entry->error)
            add_step(piece, entry, (Step){.address = entry->address, .error = entry->error});
        else if (is_overrun && listing->count > 0)
            listing->steps[listing->count - 1].share += entry->share;
        if (!entry->error && !is_data(listing->target, entry->text))
            address = list_entry(piece, entry, is_overrun ? address : entry->address);
    }
}

/* objdump gives the symbols of a shared library their versions, and "Base" if none. */
static const char *without_version(Piece *piece, const char *symbol)
{
    const char *base = strstr(symbol, "@@Base");

    return base && !base[6] ? arena_copy(&piece->arena, symbol, (size_t)(base - symbol)) : symbol;
}

/* A listing shows a label as it shows a function. It is a label if a condition leads to it from
 * the function before, or if that runs into it and something jumps there. */
static void find_functions(Piece *piece)
{
    const Listing *listing = &piece->outline.listing;
    SCOPED(map_free) Map jumped_to = outline_jump_targets(&piece->outline);
    SCOPED(map_free) Map branched_to = {0};
    size_t at = 0;
    bool falls_in = false;

    for (const Entry *entry = piece->first; entry < piece->end; entry++) {
        for (; at < listing->count && listing->steps[at].address < entry->address; at++) {
            const Step *step = &listing->steps[at];

            if (step->flow == FLOW_BRANCH && step->has_target)
                map_add(&branched_to, VALUE_KEY(step->target));
            if (step->flow != FLOW_NOP)
                falls_in = step->decodes && (step->flow == FLOW_NEXT || step->flow == FLOW_BRANCH);
        }
        if (!entry->symbol || is_local_label(entry->symbol) ||
            map_find(&branched_to, VALUE_KEY(entry->address)) ||
            (falls_in && map_find(&jumped_to, VALUE_KEY(entry->address))))
            continue;
        outline_function(&piece->outline, without_version(piece, entry->symbol), at);
        map_free(&branched_to);
    }
}

/* A listing does not give an object's alignment, but padding shows the least that it can be. */
static uint64_t alignment_of(const Piece *piece)
{
    const Listing *listing = &piece->outline.listing;
    uint64_t largest = 0;

    if (!piece->disassembly->is_relocatable && piece->first->has_address &&
        piece->first->address >=
            (piece->disassembly->has_title ? LOWEST_LINKED : HIGHEST_IN_OBJECT))
        return PAGE_SIZE;
    for (size_t i = 1; i < listing->count && piece->first->has_address; i++) {
        const uint64_t address = listing->steps[i].address | USUAL_PADDING,
                       boundary = address & -address;

        if (listing->steps[i - 1].flow == FLOW_NOP && listing->steps[i].flow != FLOW_NOP &&
            boundary >= USUAL_PADDING / 2 && boundary > largest)
            largest = boundary;
    }
    return largest;
}

void put_pieces(const Request *request, const Disassembly *disassembly, Rows *rows)
{
    const Entry *end = disassembly->entries + disassembly->count;
    Piece piece = {disassembly, .outline = outline_open(request, rows, disassembly->target, NULL)};

    piece.outline.is_mach_o = disassembly->is_mach_o;
    piece.outline.has_functions = true;
    piece.outline.listing.has_shares = disassembly->has_shares;
    for (piece.first = disassembly->entries; piece.first < end; piece.first = piece.end) {
        piece.end = end_of_piece(piece.first, end);
        if (request->loops && piece.first->symbol && strcmp(piece.first->symbol, STUBS) == 0)
            continue;
        outline_start(&piece.outline, lay_out(&piece));
        list_entries(&piece);
        find_functions(&piece);
        outline_trim(&piece.outline);
        piece.outline.stretches->alignment = alignment_of(&piece);
        outline_put(&piece.outline);
        map_free(&piece.symbols);
        arena_reset(&piece.arena);
    }
    outline_close(&piece.outline);
    arena_free(&piece.arena);
}
