/* Runs the line number programs of .debug_line, as section 6.2 of DWARF 5 defines them. */
#include "dwarf.h"

#include <stdlib.h>
#include <string.h>

enum { OP_EXTENDED, OP_COPY, OP_ADVANCE_PC, OP_ADVANCE_LINE, OP_SET_FILE };
enum { OP_CONST_ADD_PC = 8, OP_FIXED_ADVANCE_PC };
enum { EXTENDED_END_SEQUENCE = 1, EXTENDED_SET_ADDRESS };
enum { CONTENT_PATH = 1 };
enum {
    FORM_DATA2 = 0x05,
    FORM_DATA4 = 0x06,
    FORM_DATA8 = 0x07,
    FORM_STRING = 0x08,
    FORM_DATA1 = 0x0b,
    FORM_UDATA = 0x0f,
    FORM_DATA16 = 0x1e,
    FORM_LINE_STRP = 0x1f,
};

/* Reading past the end gives zeros, and leaves `at` there. */
typedef struct {
    Span span, strings;
    size_t at, end;
    const Fixup *fixup; /* on the number read last, or NULL */

    size_t offset_size;
    uint64_t address_unit, line_range, first_special;
    int8_t line_base;
    const uint8_t *operand_counts;
    const char **files;
    size_t nfiles, files_capacity;
} Unit;

static void skip(Unit *unit, uint64_t size)
{
    unit->at += size < unit->end - unit->at ? size : unit->end - unit->at;
}

static uint64_t fixed(Unit *unit, size_t size)
{
    const uint8_t *bytes = unit->span.bytes + unit->at;
    const size_t left = unit->end - unit->at;

    skip(unit, size);
    return size <= left && size <= 8 ? read_little_endian(bytes, size) : 0;
}

/* An address or offset, which an object leaves to a relocation. */
static uint64_t relocated(Unit *unit, size_t size)
{
    const Span *span = &unit->span;
    const uint64_t address = span->address + unit->at;
    const size_t i = span_fixups_before(span, address);
    const uint64_t value = fixed(unit, size);

    unit->fixup = i < span->nfixups && span->fixups[i].address == address ? &span->fixups[i] : NULL;
    return unit->fixup ? unit->fixup->value + (uint64_t)unit->fixup->addend : value;
}

static uint64_t leb128(Unit *unit, bool is_signed)
{
    uint64_t value = 0, byte;
    unsigned shift = 0;

    do {
        byte = fixed(unit, 1);
        if (shift < 64) {
            value |= (byte & 0x7f) << shift;
            shift += 7;
        }
    } while (byte & 0x80);
    return is_signed && byte & 0x40 && shift < 64 ? value | UINT64_MAX << shift : value;
}

static const char *string_at(const Span *span, uint64_t at, size_t end)
{
    return at < end && memchr(span->bytes + at, '\0', end - at) ? (const char *)span->bytes + at
                                                                : "";
}

static const char *string(Unit *unit)
{
    const char *text = string_at(&unit->span, unit->at, unit->end);

    skip(unit, strlen(text) + 1);
    return text;
}

/* The value's text, or "" if it is a number. */
static const char *form_value(Unit *unit, uint64_t form)
{
    static const uint8_t sizes[] = {
        [FORM_DATA1] = 1, [FORM_DATA2] = 2, [FORM_DATA4] = 4, [FORM_DATA8] = 8, [FORM_DATA16] = 16};

    if (form == FORM_STRING)
        return string(unit);
    if (form == FORM_LINE_STRP)
        return string_at(&unit->strings, relocated(unit, unit->offset_size), unit->strings.size);
    if (form == FORM_UDATA)
        leb128(unit, false);
    else
        skip(unit, form < COUNT(sizes) && sizes[form] ? sizes[form] : UINT64_MAX);
    return "";
}

static void add_file(Unit *unit, const char *name)
{
    RESERVE(unit->files, unit->files_capacity, unit->nfiles + 1);
    unit->files[unit->nfiles++] = name;
}

/* Version 5 describes its directories and its files in one way. */
static void read_paths(Unit *unit)
{
    uint64_t contents[UINT8_MAX], forms[UINT8_MAX];
    const size_t nforms = (uint8_t)fixed(unit, 1);

    for (size_t i = 0; i < nforms; i++) {
        contents[i] = leb128(unit, false);
        forms[i] = leb128(unit, false);
    }
    unit->nfiles = 0;
    for (uint64_t n = leb128(unit, false); n > 0 && nforms > 0 && unit->at < unit->end; n--) {
        for (size_t i = 0; i < nforms; i++) {
            const char *text = form_value(unit, forms[i]);

            if (contents[i] == CONTENT_PATH)
                add_file(unit, text);
        }
    }
}

static void read_old_paths(Unit *unit)
{
    while (*string(unit))
        continue;
    unit->nfiles = 0;
    add_file(unit, ""); /* they count from 1 */
    for (const char *name; *(name = string(unit));) {
        add_file(unit, name);
        for (int i = 0; i < 3; i++)
            leb128(unit, false);
    }
}

static bool read_header(Unit *unit)
{
    const uint64_t version = fixed(unit, 2);

    skip(unit, version >= 5 ? 2 : 0);

    const uint64_t length = fixed(unit, unit->offset_size);
    const size_t start = unit->at;

    unit->address_unit = fixed(unit, 1);
    skip(unit, version >= 4 ? 2 : 1);
    unit->line_base = (int8_t)fixed(unit, 1);
    unit->line_range = fixed(unit, 1);
    unit->first_special = fixed(unit, 1);
    unit->operand_counts = unit->span.bytes + unit->at;
    skip(unit, unit->first_special - 1);
    if (version < 2 || version > 5 || unit->line_range == 0 || unit->at == unit->end)
        return false;
    if (version == 5) {
        read_paths(unit);
        read_paths(unit);
    } else {
        read_old_paths(unit);
    }
    unit->at = start;
    skip(unit, length);
    return true;
}

typedef struct {
    SourceLine row;
    uint64_t file;
} State;

static void add_line(SourceLines *table, const Unit *unit, const State *state, bool ends)
{
    SourceLine row = state->row;

    row.order = ends ? 0 : table->count + 1; /* the next run may start where one ends */
    if (!ends && state->file < unit->nfiles && *unit->files[state->file])
        row.file = unit->files[state->file];
    RESERVE(table->lines, table->capacity, table->count + 1);
    table->lines[table->count++] = row;
}

static void run_extended(SourceLines *table, Unit *unit, State *state)
{
    const uint64_t length = leb128(unit, false);
    const uint64_t op = fixed(unit, 1);

    if (op == EXTENDED_SET_ADDRESS) {
        state->row.address = relocated(unit, length - 1);
        state->row.section = unit->fixup ? unit->fixup->section : 0;
        return;
    }
    if (op == EXTENDED_END_SEQUENCE) {
        add_line(table, unit, state, true);
        *state = (State){.row.line = 1, .file = 1};
    }
    skip(unit, length - 1);
}

static void run_program(SourceLines *table, Unit *unit)
{
    State state = {.row.line = 1, .file = 1};
    SourceLine *row = &state.row;

    while (unit->at < unit->end) {
        const uint64_t op = fixed(unit, 1), special = op - unit->first_special;

        if (op >= unit->first_special) {
            row->address += special / unit->line_range * unit->address_unit;
            row->line += (uint64_t)unit->line_base + special % unit->line_range;
            add_line(table, unit, &state, false);
        } else if (op == OP_EXTENDED) {
            run_extended(table, unit, &state);
        } else if (op == OP_COPY) {
            add_line(table, unit, &state, false);
        } else if (op == OP_ADVANCE_PC) {
            row->address += leb128(unit, false) * unit->address_unit;
        } else if (op == OP_ADVANCE_LINE) {
            row->line += leb128(unit, true);
        } else if (op == OP_SET_FILE) {
            state.file = leb128(unit, false);
        } else if (op == OP_CONST_ADD_PC) {
            row->address += (255 - unit->first_special) / unit->line_range * unit->address_unit;
        } else if (op == OP_FIXED_ADVANCE_PC) {
            /* In a RISC-V object it is the difference of two labels; the later sorts first. */
            const uint64_t value = relocated(unit, 2);

            row->address = unit->fixup ? value : row->address + value;
        } else {
            for (unsigned n = unit->operand_counts[op - 1]; n > 0; n--)
                leb128(unit, false);
        }
    }
}

static int compare_lines(const void *a, const void *b)
{
    const SourceLine *x = a, *y = b;

    if (x->section != y->section)
        return x->section < y->section ? -1 : 1;
    if (x->address != y->address)
        return x->address < y->address ? -1 : 1;
    return (x->order > y->order) - (x->order < y->order);
}

SourceLines dwarf_read_lines(Object *object)
{
    SourceLines table = {0};
    Unit unit = {.span = object_named_span(object, ".debug_line"),
                 .strings = object_named_span(object, ".debug_line_str")};

    while (unit.at < unit.span.size) {
        unit.end = unit.span.size;

        uint64_t length = fixed(&unit, 4);

        unit.offset_size = length == UINT32_MAX ? 8 : 4;
        if (length == UINT32_MAX)
            length = fixed(&unit, 8);
        if (length < unit.end - unit.at)
            unit.end = unit.at + length;
        if (read_header(&unit))
            run_program(&table, &unit);
        unit.at = unit.end;
    }
    free(unit.files);
    if (table.count > 0)
        qsort(table.lines, table.count, sizeof *table.lines, compare_lines);
    return table;
}

const SourceLine *dwarf_find_line(const SourceLines *table, size_t section, uint64_t address)
{
    const SourceLine key = {.section = section, .address = address, .order = SIZE_MAX};
    size_t low = 0, high = table->count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if (compare_lines(&table->lines[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && table->lines[low - 1].section == section ? &table->lines[low - 1] : NULL;
}
