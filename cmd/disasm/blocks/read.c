/* A block of hex on each line of a CSV file. Nothing is kept from one line to the next. */
#include "cmd/disasm/input.h"
#include "lib/isa/decode/hex.h"

#include <csv.h>
#include <stdlib.h>
#include <strings.h>

#define NO_FIELD SIZE_MAX

/* What a header may call the blocks' column, the likeliest first. */
static const char *const block_titles[] = {"hex*",   "bytes",  "code*", "machine*",
                                           "block*", "basic*", "bb"};

typedef struct {
    const Request *request;
    Rows *rows;
    Listing listing;
    struct csv_parser parser;
    Arena text; /* for the line */
    const char **fields;
    size_t nfields, capacity;
    size_t block_field, name_field;
    size_t ncolumns; /* of the header; 0 without one */
    Buf bytes;
} Blocks;

static void keep_field(void *text, size_t length, void *context)
{
    Blocks *blocks = context;

    RESERVE(blocks->fields, blocks->capacity, blocks->nfields + 1);
    blocks->fields[blocks->nfields++] = length > 0 ? arena_copy(&blocks->text, text, length) : "";
}

/* The first outside quotes. */
static unsigned char separator_of(const char *line)
{
    bool is_quoted = false;

    for (line = after_blanks(line); (line = strpbrk(line, "\",;\t")); line++) {
        if (*line == '"')
            is_quoted = !is_quoted;
        else if (!is_quoted)
            return (unsigned char)*line;
    }
    return ',';
}

/* Spreadsheets also separate by semicolons or tabs. False if a quote is astray. */
static bool split(Blocks *blocks, const char *line, size_t length)
{
    arena_reset(&blocks->text);
    blocks->nfields = 0;
    csv_set_delim(&blocks->parser, separator_of(line));

    const size_t parsed = csv_parse(&blocks->parser, line, length, keep_field, NULL, blocks);

    if (csv_fini(&blocks->parser, keep_field, NULL, blocks) == 0 && parsed == length)
        return true;
    csv_free(&blocks->parser);
    csv_init(&blocks->parser, CSV_STRICT | CSV_STRICT_FINI);
    return false;
}

static const char *field(const Blocks *blocks, size_t number)
{
    return number < blocks->nfields ? blocks->fields[number] : "";
}

/* One of a single digit counts too, so that it is refused and does not end the block. */
static bool is_one_byte(const char *text, bool has_prefix)
{
    if (has_prefix &&
        (!strchr("0\\", text[0]) || !text[0] || tolower((unsigned char)text[1]) != 'x'))
        return false;
    text += has_prefix ? 2 : 0;

    const size_t digits = strspn(text, HEX_DIGITS);

    return !text[digits] && (digits == 2 || (digits == 1 && has_prefix));
}

/* Bytes from a C array, as in 0x55,0x48,0x89,0xe5, are one field. Without 0x it takes four, or
 * three with a letter, since "90,50" is a block and its cycles. Under a header every field has a
 * column of its own. */
static void join_bytes(Blocks *blocks)
{
    const size_t first = blocks->block_field;
    const bool has_prefix = is_one_byte(field(blocks, first), true);
    size_t count = 0, least = has_prefix ? 2 : 4;
    SCOPED(buf_free) Buf joined = {0};

    for (; is_one_byte(field(blocks, first + count), has_prefix); count++)
        if (count > 0 && least > 3 && strpbrk(field(blocks, first + count), "abcdefABCDEF"))
            least = 3;
    if (count < least || blocks->nfields == blocks->ncolumns)
        return;
    for (size_t i = 0; i < count; i++)
        buf_printf(&joined, "%s ", blocks->fields[first + i]);
    blocks->fields[first] = arena_strdup(&blocks->text, buf_text(&joined));
    memmove(blocks->fields + first + 1, blocks->fields + first + count,
            (blocks->nfields - first - count) * sizeof *blocks->fields);
    blocks->nfields -= count - 1;
}

static size_t find_title(const Blocks *blocks, const char *title, bool is_pattern)
{
    for (size_t i = 0; i < blocks->nfields; i++)
        if (is_pattern ? word_in(field(blocks, i), strlen(field(blocks, i)), title)
                       : strcasecmp(field(blocks, i), title) == 0)
            return i;
    return NO_FIELD;
}

/* A header has no digit at the start of a field, and a title for the blocks. */
static bool take_header(Blocks *blocks)
{
    const char *name = blocks->request->name_field;

    for (size_t i = 0; i < blocks->nfields; i++)
        if (isdigit((unsigned char)*field(blocks, i)))
            return false;
    for (size_t i = 0; i < COUNT(block_titles); i++) {
        const size_t number = find_title(blocks, block_titles[i], true);

        if (number == NO_FIELD)
            continue;
        blocks->block_field = number;
        blocks->ncolumns = blocks->nfields;
        if (name && !isdigit((unsigned char)*name))
            blocks->name_field = find_title(blocks, name, false);
        return true;
    }
    return false;
}

/* Writes the listing, under the name that the line gives it. */
static void put_block(Blocks *blocks, Place at)
{
    const char *name = field(blocks, blocks->name_field);
    char number[24];

    if (blocks->request->name_field && blocks->name_field == NO_FIELD)
        die_at(at, "no header before this line has a column \"%s\"", blocks->request->name_field);
    if (!*name) {
        if (blocks->request->name_field)
            warn_at(at, "field %zu is empty, so the line names the block", blocks->name_field + 1);
        snprintf(number, sizeof number, "%lu", at.line);
        name = number;
    }
    rows_put_block(blocks->rows, &blocks->listing, name);
}

/* After bytes that do not decode, the rest of a block is guesswork: it gets that one row. */
static void list_bytes(Blocks *blocks, Place at)
{
    Listing *listing = &blocks->listing;
    const Span span = {.bytes = (const uint8_t *)blocks->bytes.data, .size = blocks->bytes.length};

    listing_start(listing, span);
    listing_scan(listing, 0, span.size);
    for (size_t i = 0; i < listing->count; i++) {
        Step *step = &listing->steps[i];

        step->line = at.line;
        if (!step->decodes) {
            step->size = span.size - step->address;
            listing->steps[0] = *step;
            listing->count = 1;
        }
    }
}

/* How much of a line a message shows: a little, and only ASCII, so that it stays UTF-8. */
static int quotable(const char *line)
{
    int length = 0;

    while (length < 40 && isascii(line[length]) && line[length])
        length++;
    return length;
}

/* As in C, "#line N" gives the next line's number, so a piece of a file can keep its own. */
static void read_comment(const char *line, Lines *lines)
{
    int64_t number;

    if (past_prefix(line, "#line ") && parse_int(line + 6, 1, INT64_MAX, &number))
        lines->at.line = (unsigned long)number - 1;
}

static bool has_hex_elsewhere(Blocks *blocks)
{
    for (size_t i = 1; blocks->block_field == 0 && i < blocks->nfields; i++)
        if (strpbrk(field(blocks, i), "abcdefABCDEF") &&
            !hex_decode(&blocks->bytes, field(blocks, i)))
            return true;
    return false;
}

static void list_fault(Blocks *blocks, const char *fault, const char *line, Place at)
{
    const char *advice = "; a header with a column \"hex\" would say where the blocks are";
    const char *message = arena_printf(&blocks->text, "%s: \"%.*s\"%s", fault, quotable(line), line,
                                       has_hex_elsewhere(blocks) ? advice : "");

    fail_at(at, "%s", message);
    listing_start(&blocks->listing, (Span){0});
    listing_add(&blocks->listing, (Step){.line = at.line, .error = message});
}

static void read_line(Blocks *blocks, const char *line, size_t length, Place at)
{
    const char *fault = memchr(line, '\0', length) ? "a NUL byte" : NULL;

    if (length == 5 && past_prefix(line, "sep=")) /* Excel's */
        return;
    if (!fault && line[strspn(line, ",; \t\"")] == '\0')
        return;
    if (!split(blocks, line, length))
        fault = "a quote is astray";
    join_bytes(blocks);
    if (!fault)
        fault = hex_decode(&blocks->bytes, field(blocks, blocks->block_field));
    if (!fault && blocks->bytes.length == 0)
        fault = "the block is empty";
    if (fault && take_header(blocks))
        return;
    if (fault)
        list_fault(blocks, fault, line, at);
    else
        list_bytes(blocks, at);
    put_block(blocks, at);
}

/* A lone carriage return ends a line too, as in the CSV of old Macintosh programs. */
static void read_pieces(Blocks *blocks, char *line, size_t length, Lines *lines)
{
    for (char *end = line + length;; lines->at.line++) {
        char *stop = memchr(line, '\r', (size_t)(end - line));

        if (stop)
            *stop = '\0';
        if (line[0] == '#')
            read_comment(line, lines);
        else
            read_line(blocks, line, (size_t)((stop ? stop : end) - line), lines->at);
        if (!stop || (line = stop + 1) == end)
            return;
    }
}

void read_blocks(const Request *request, Lines *lines, Rows *rows)
{
    Blocks blocks = {.request = request,
                     .rows = rows,
                     .listing = request_listing(request, request->target, NULL),
                     .name_field = NO_FIELD};
    const unsigned long regions = rows->regions;
    int64_t number;
    size_t length;

    if (request->name_field && parse_int(request->name_field, 1, INT32_MAX, &number))
        blocks.name_field = (size_t)number - 1;
    csv_init(&blocks.parser, CSV_STRICT | CSV_STRICT_FINI);
    for (char *line; (line = lines_next(lines, &length));)
        read_pieces(&blocks, line, length, lines);
    if (rows->regions == regions)
        fail_at((Place){rows->file, 0}, "no blocks in the input");
    csv_free(&blocks.parser);
    listing_free(&blocks.listing);
    arena_free(&blocks.text);
    free(blocks.fields);
    buf_free(&blocks.bytes);
}
