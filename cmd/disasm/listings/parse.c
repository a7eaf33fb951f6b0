/*
 * A line of code has up to four parts, of which each tool leaves out some:
 *
 *     share    address                     bytes        text
 *              1198:                       48 03 47 f8  add    -0x8(%rdi),%rax     objdump
 *     61.17 :  1198:                                    add    -0x8(%rdi),%rax     perf
 *     61.17    28:                                      add    -0x8(%rdi),%rax     perf's browser
 *              0x0000000000001198 <+40>:   48 03 47 f8  add    -0x8(%rdi),%rax     gdb, lldb
 *     k.go:3   0x1198                      480347f8     ADDQ -0x8(DI), AX          go
 *
 * All else is a title, a symbol, a relocation or the program's source. A line of source can look
 * like code, so the lines are first gathered, and then held against what most of them have.
 */
#include "disassembly.h"
#include "fields.h"

#include "lib/order.h"

#include <stdlib.h>
#include <strings.h>

enum {
    SAMPLE_SIZE = 1 << 16,
    NEAR = 64,
    CHATTER = 3 /* lines of prompts and source for each of code */,
    CONTINUATION_INDENT = 8
};

typedef struct {
    Disassembly *out;
    Entry next;                               /* what the lines so far say of the next entry */
    size_t code_lines, addressed, with_bytes; /* entries */
    bool has_telling_code;  /* a line that no assembler would take for a label and an instruction */
    size_t other_lines;     /* that are neither blank nor understood */
    uint64_t least_address; /* that of the last symbol */
    bool refers_to_label;   /* as in "jne 1b" */
    const char *function;   /* the last symbol */
    bool is_unordered;      /* gdb's /m follows the source */
    bool counts_samples;    /* the shares are counts, not percentages */
    double samples;         /* that the percentages are of; 0 if they are of all */
    double total;           /* of all samples; 0 if no line tells it */
} Parser;

static const char *keep(Parser *parser, const char *start, const char *end)
{
    return arena_copy(&parser->out->arena, start, (size_t)(end - start));
}

static void read_file_format(Parser *parser, const char *line, const char *format)
{
    Disassembly *out = parser->out;
    const char *extension = back_until(line, format, ".");

    if (strstr(format, "x86-64"))
        out->target = &target_x86_64;
    else if (strstr(format, "arm64") || strstr(format, "ARM64") ||
             (strstr(format, "aarch64") && !strstr(format, "big")))
        out->target = &target_aarch64;
    else if (strstr(format, "64") && strstr(format, "riscv"))
        out->target = &target_riscv64;
    else if (!strstr(format, "binary"))
        out->is_foreign = true;
    out->is_mach_o |= strncasecmp(format, "mach-o", 6) == 0;
    out->is_relocatable |= extension > line && first_word_is(extension - 1, ".o .obj .lo .ko");
}

/* Each function's percentages may add up to 100 on their own; then its title says of how many. */
static void read_profile_title(Parser *parser, const char *line)
{
    const char *count = strrchr(line, '(');
    const bool is_local = count && strstr(count, "samples, percent: local");

    parser->counts_samples = !past_prefix(line, "Percent");
    parser->samples =
        is_local && !parser->counts_samples ? (double)strtoull(count + 1, NULL, 10) : 0;
    parser->total += parser->samples;
    parser->out->has_shares = true;
}

static bool read_title(Parser *parser, const char *line)
{
    const char *format = strstr(line, "file format "), *rest;

    if (format && format > line && isspace((unsigned char)format[-1]) && *line != '#' &&
        !strpbrk(format, "\";"))
        read_file_format(parser, line, format + strlen("file format "));
    else if (strstr(line, "Source code & Disassembly of"))
        read_profile_title(parser, line);
    else if (past_prefix(line, "Percent") && (!line[7] || strchr(" \1|", line[7])))
        parser->out->is_browser = parser->out->has_shares = true;
    else if ((rest = past_prefix(line, "Dump of assembler code for function ")))
        parser->next.symbol = keep(parser, rest, strchr(rest, '\0') - has_suffix(line, ":"));
    else if ((rest = past_prefix(line, "TEXT ")) && strstr(rest, "(SB) "))
        parser->next.symbol = keep(parser, rest, strstr(rest, "(SB) "));
    else if (!past_prefix(line, "Disassembly of section ") &&
             !past_prefix(line, "Dump of assembler code") && !past_prefix(line, "In archive "))
        return false;
    parser->out->is_relocatable |= strstr(line, "(SB) gofile..") != NULL;
    parser->is_unordered |= past_prefix(line, "Dump of") != NULL;
    parser->next.starts_piece |= !past_prefix(line, "TEXT ");
    parser->next.follows_gap = parser->out->has_title = true;
    parser->next.origin.file = NULL;
    parser->least_address = 0;
    if ((rest = past_prefix(line, "Disassembly of section ")))
        parser->next.symbol =
            word_is(word_until(rest, ":"), ".plt __TEXT,__stub_helper") ? STUBS : NULL;
    return true;
}

/* objdump's "0000000000001170 <total>:", lldb's "a.out`total:", perf's "total() /path" or "total
 * /path [Percent: ...]", and the "_total:" of otool and dumpbin. */
static bool read_symbol(Parser *parser, const char *line, bool is_indented)
{
    const char *name = line + strspn(line, BLANKS HEX_DIGITS "x");
    const char *end = line + strlen(line) - 1, *tick = strchr(line, '`');

    if (*name == '<' && end > name + 2 && strcmp(end - 1, ">:") == 0) {
        name++, end--;
        parser->out->has_title |= name > line + 1;
        parser->has_telling_code = true;
        parser->least_address = hex_length(line) >= 8 ? strtoull(line, NULL, 16) : 0;
    } else if (tick && *end == ':' && tick + 1 < end && !memchr(line, ' ', (size_t)(tick - line))) {
        name = tick + 1;
    } else if (strstr(line, " [Percent: ") && strstr(line, "  ")) {
        name = line, end = strstr(line, "  ");
    } else if ((end = strstr(line, "() /")) && !is_indented && end > line) {
        name = line;
    } else if (!is_indented && !parser->out->has_title && !is_local_label(line) &&
               strcmp(line + word_length(line), ":") == 0 && word_length(line) > hex_length(line)) {
        name = line, end = line + word_length(line);
    } else {
        return false;
    }
    /* Of several at one address, a label of the assembler's is the worst. */
    if (!parser->next.symbol || (strcmp(parser->next.symbol, STUBS) != 0 && !is_local_label(name)))
        parser->next.symbol = keep(parser, name, end);
    return true;
}

/* objdump's "/src/k.c:3", which LLVM's puts in a comment, and gdb's "k.c:" and "3<tab>text". */
static bool read_source(Parser *parser, const char *line, bool is_indented)
{
    const char *path = line + strspn(line, "; "), *colon = strrchr(path, ':');
    const size_t digits = colon ? strspn(colon + 1, DIGITS) : 0;
    char *end;

    if (is_indented)
        return false;
    if (colon && strcspn(path, " \t;(") > (size_t)(colon - path) &&
        memchr(path, '.', (size_t)(colon - path)) &&
        (!colon[1 + digits] || past_prefix(colon + 1 + digits, " (discriminator"))) {
        parser->next.origin.file = keep(parser, path, colon);
        parser->next.origin.line = strtoull(colon + 1, NULL, 10);
        return true;
    }

    const uint64_t number = strtoull(line, &end, 10);

    if (!parser->is_unordered || end == line || (*end && !isspace((unsigned char)*end)))
        return false;
    parser->next.origin.line = number;
    return true;
}

/* An addend that stands apart is not worth keeping; a symbol is. */
static void read_relocation(Parser *parser, const char *text)
{
    Disassembly *out = parser->out;
    uint64_t address;
    const char *type = find_relocation(text, &address);
    Entry *last = out->count > 0 ? &out->entries[out->count - 1] : NULL;

    if (!type || !last || (last->relocation && !strstr(last->relocation, "_ADDEND")))
        return;
    out->is_relocatable = true;
    last->relocation = arena_strdup(&out->arena, type);
    last->relocated = address + (out->is_go ? last->address : 0);
}

static bool is_relocation(const char *text)
{
    uint64_t unused;
    const char *type = find_relocation(text, &unused);

    return type && type == text + hex_length(text) + strspn(text + hex_length(text), BLANKS ":");
}

static void add_entry(Parser *parser, const char *line, const char *text, double share)
{
    Disassembly *out = parser->out;
    Entry *next = &parser->next;

    next->text = arena_strdup(&out->arena, text);
    next->column = (uint16_t)(text - line);
    next->share = parser->samples > 0 ? share * parser->samples / 100 : share;
    parser->total += parser->counts_samples ? share : 0;
    parser->with_bytes += starts_with_bytes(text);
    parser->code_lines += !next->is_marker;
    PUSH(out->entries, out->count, *next);
    *next = (Entry){.line = next->line, .address = next->address, .origin = next->origin};
    read_relocation(parser, text); /* objdump -w has it on the same line */
}

/* Source has labels too, such as "1:" and "bad:", but hardly one that could be the next address. */
static bool is_plausible(const Parser *parser, const Address *address)
{
    const Entry *next = &parser->next; /* it still has the last address */
    const bool rises = address->value > next->address;

    if (!*address->rest || (next->symbol && address->value < parser->least_address))
        return false;
    if (address->is_telling || starts_with_bytes(address->rest) ||
        (rises && address->value - next->address <= NEAR))
        return true;
    return isalpha((unsigned char)*address->rest) && !strchr(address->rest, ';') &&
           (rises || parser->addressed == 0 || next->starts_piece || next->symbol ||
            !parser->out->has_title);
}

static bool ends_in_numbered_label(const char *text)
{
    const char *last = text + strlen(text);

    while (last > text && isalnum((unsigned char)last[-1]))
        last--;

    const size_t digits = strspn(last, DIGITS);

    return digits > 0 && word_in(last + digits, strlen(last + digits), "b f");
}

static void read_addressed(Parser *parser, const char *line, const Address *address, double share)
{
    Entry *next = &parser->next;
    const char *function = parser->function ? parser->function : "";
    const Word symbol = address->symbol, source = address->source;

    next->address = address->value;
    next->has_address = true;
    if (symbol.length > 0 && !next->symbol &&
        (strncmp(function, symbol.text, symbol.length) != 0 || function[symbol.length]))
        next->symbol = keep(parser, symbol.text, word_end(symbol));
    if (next->symbol)
        parser->function = next->symbol;
    if (source.length > 0) {
        next->origin.file = keep(parser, source.text, word_end(source));
        next->origin.line = strtoull(word_end(source) + 1, NULL, 10);
    }
    parser->out->is_go |= address->is_go;
    parser->has_telling_code |= address->is_telling ||
                                (strstr(address->rest, " <") && has_suffix(address->rest, ">")) ||
                                (starts_with_bytes(address->rest) &&
                                 strcspn(address->rest, DIGITS) < hex_length(address->rest));
    parser->refers_to_label |= ends_in_numbered_label(address->rest);
    parser->addressed++;
    add_entry(parser, line, address->rest, share);
}

static void read_line(Parser *parser, const char *line)
{
    Disassembly *out = parser->out;
    const Margin margin = read_margin(line);
    const char *text = margin.rest;
    const bool is_indented = text > line;
    Address address;

    out->has_shares |= margin.has_share;
    out->is_browser |= margin.is_boxed;
    if (!*text || read_title(parser, text) || read_symbol(parser, text, is_indented))
        return;
    if (*text == '#' || past_prefix(text, "//")) {
        parser->next.is_marker = strstr(text, "LLVM-MCA-") || strstr(text, "OSACA-");
        if (parser->next.is_marker)
            add_entry(parser, line, text + strspn(text, BLANKS "#/"), 0);
    } else if (out->is_browser) {
        add_entry(parser, line, text, margin.share);
    } else if (strcmp(text, "...") == 0 || past_prefix(text, "Address range ")) {
        parser->next.follows_gap = true;
    } else if (is_relocation(text)) {
        read_relocation(parser, text);
    } else if (margin.is_ruled && !margin.has_share) { /* perf gives every instruction a share */
        parser->other_lines += !read_source(parser, text, is_indented);
    } else if (read_address(text, &address) && is_plausible(parser, &address)) {
        read_addressed(parser, line, &address, margin.share);
    } else if (margin.has_share && is_source_line(text)) { /* the summary of perf annotate -l */
        out->has_title = true;
    } else if (margin.has_share) { /* it is code, so perf has left the address out */
        out->is_browser = parser->addressed == 0;
        add_entry(parser, line, text, margin.share);
    } else if (is_indented && (parser->addressed == 0
                                   ? parser->out->has_title && starts_with_bytes(after_arrows(text))
                                   : is_only_bytes(text) && text - line >= CONTINUATION_INDENT)) {
        add_entry(parser, line, after_arrows(text), 0);
    } else if (!read_source(parser, text, is_indented)) {
        parser->other_lines++;
    }
}

static Parser read_lines(Disassembly *out, const char *text, size_t most, bool is_browser)
{
    Parser parser = {.out = out};
    SCOPED(buf_free) Buf line = {0};

    *out = (Disassembly){.is_browser = is_browser};
    for (const char *start = text; *text && (size_t)(text - start) < most;
         text = line_after(text)) {
        parser.next.line++;
        read_line(&parser, plain_line(&line, text, strcspn(text, "\r\n")));
    }
    return parser;
}

bool is_disassembly(const char *text)
{
    SCOPED(disassembly_free) Disassembly sample;
    const Parser parser = read_lines(&sample, text, SAMPLE_SIZE, false);
    const bool is_all_addresses = parser.other_lines == 0 && parser.addressed > 1 &&
                                  parser.next.address > 9 && !parser.refers_to_label;

    return sample.has_title || (sample.has_shares && sample.count > 0) || is_all_addresses ||
           (parser.has_telling_code && parser.addressed > 0 &&
            parser.addressed * CHATTER >= parser.other_lines);
}

/* A line without bytes, in a listing that has them, is source. */
static void take_bytes(Disassembly *out)
{
    size_t kept = 0;
    uint64_t end = 0;

    for (size_t i = 0; i < out->count; i++) {
        Entry entry = out->entries[i];

        if (!entry.is_marker) {
            entry.is_number = hex_length(entry.text) > 2;
            entry.size = (uint8_t)read_bytes(&entry.text, entry.bytes, sizeof entry.bytes);
        }
        if (!entry.has_address)
            entry.address = end;
        if (entry.size > 0)
            end = entry.address + entry.size;
        if (entry.size > 0 || entry.is_marker) {
            out->entries[kept++] = entry;
        } else if (i + 1 < out->count) {
            out->entries[i + 1].starts_piece |= entry.starts_piece;
            if (!out->entries[i + 1].symbol)
                out->entries[i + 1].symbol = entry.symbol;
        }
    }
    out->count = kept;
}

static int compare_entries(const void *a, const void *b)
{
    const Entry *x = a, *y = b;

    ORDER_BY(x->address, y->address);
    return COMPARE(x->line, y->line);
}

/* The name stays at the head of its function, which may now be a cold part. */
static void sort_pieces(Disassembly *out)
{
    for (size_t first = 0, end; first < out->count; first = end) {
        Entry *head = &out->entries[first];
        const char *symbol = head->symbol;

        for (end = first + 1; end < out->count && !out->entries[end].starts_piece;)
            end++;
        head->symbol = NULL;
        head->starts_piece = false;
        qsort(head, end - first, sizeof *head, compare_entries);
        head->symbol = head->symbol ? head->symbol : symbol;
        head->starts_piece = true;
    }
}

void disassembly_parse(Disassembly *out, const char *text)
{
    Parser parser = read_lines(out, text, SIZE_MAX, false);

    /* An excerpt may show only after some lines that it is from the browser. */
    if (out->is_browser) {
        disassembly_free(out);
        parser = read_lines(out, text, SIZE_MAX, true);
    }
    for (size_t i = 0; i < out->count && parser.total > 0; i++)
        out->entries[i].share *= 100 / parser.total;
    out->has_bytes = !out->is_browser && 2 * parser.with_bytes > parser.code_lines;
    if (out->has_bytes)
        take_bytes(out);
    /* A marker goes with the code after it. */
    for (size_t i = out->count; i-- > 1;)
        if (out->entries[i - 1].is_marker && !out->entries[i].starts_piece)
            out->entries[i - 1].address = out->entries[i].address;
    if (parser.is_unordered)
        sort_pieces(out);
}

void disassembly_free(Disassembly *disassembly)
{
    free(disassembly->entries);
    arena_free(&disassembly->arena);
}
