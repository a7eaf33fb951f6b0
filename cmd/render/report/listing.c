#include "stream.h"

#include <inttypes.h>
#include <math.h>

/* Each follows the instruction as its subject. A size may come after the word's "=". */
static const char *const hazards[][2] = {{"scattered=", "jumps about in "},
                                         {"stride=", "steps by "},
                                         {"unpredictable", "looks unpredictable"},
                                         {"subnormal", "meets subnormal numbers"}};

static const char *hazard_words(Arena *arena, const char *hazard)
{
    for (size_t i = 0; *hazard && i < COUNT(hazards); i++) {
        const char *size = past_prefix(hazard, hazards[i][0]);
        if (size)
            return arena_printf(arena, "%s%s", hazards[i][1],
                                isnan(number_of(size)) ? "" : size_in_bytes(number_of(size)).text);
    }
    return hazard;
}

const char *hex_address(const Row *row)
{
    const char *in_file = row_text(row, "file_address");
    int64_t address;

    /* Branch targets, objdump and a region's name all go by the address in the file. */
    return parse_int(*in_file ? in_file : row_text(row, "address"), 0, INT64_MAX, &address)
               ? arena_printf(row->sheet->arena, "%" PRIx64, address)
               : "";
}

void set_source(Stream *stream, const Row *row, const char *place)
{
    const char *text = source_line(stream, place, false);

    row_set(row, "place", short_place(place));
    row_set(row, "source_text", text ? text + strspn(text, " ") : "");
}

Rows readable_listing(Stream *stream, Rows listing, const char *home, bool at_least)
{
    enum { PLACE, SOURCE_TEXT };
    const Rows rows = rows_widened(listing, "place source_text hex_address hazard_text");
    /* Assembly text has no addresses but offsets from 0. */
    const bool addressed = row_number(rows.list, "address") > 0;
    const size_t file = strcspn(home, ":") + 1; /* with its colon */
    const char *place_before = "", *callee_before = "";
    Arena *arena = &stream->arena;

    for (const Row *row = rows.list; row != rows_end(rows); row++) {
        const char *place = own_place(row), *callee = row_text(row, "function");
        const char **added = row->cells + listing.sheet->ncolumns;

        if (strcmp(place, place_before) != 0) {
            const char *line = source_line(stream, place, true);
            added[PLACE] = short_place(place);
            added[SOURCE_TEXT] = line ? line : "";
            if (home[file - 1] && !strncmp(added[PLACE], home, file))
                added[PLACE] += file;
        }
        /* Without a line, the start of a callee still has its name. */
        if (!*place && *callee && strcmp(callee, callee_before) != 0)
            added[SOURCE_TEXT] = arena_printf(arena, "in %s", short_name(arena, callee));
        place_before = place;
        callee_before = callee;
        if (addressed)
            row_set(row, "hex_address", hex_address(row));
        row_set(row, "hazard_text", hazard_words(arena, row_text(row, "hazard")));
        if (at_least)
            row_set(row, "blame", "");
    }
    return rows;
}
