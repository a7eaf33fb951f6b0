#include "format.h"
#include "binaries/container.h"
#include "listings/disassembly.h"
#include "object/open.h"

#include "lib/order.h"

enum { PEEK_SIZE = 8192, BINARY_WITHIN = 32, ASSEMBLY_LIMIT = 64 << 20, PIPED_LIMIT = 200 << 20 };

const char *const format_names[] = {"asm", "elf", "hex", "points", "trace", "run"};

Format format_parse(const char *name)
{
    const int format = find_name(format_names, COUNT(format_names), name);

    if (format < 0)
        die("-f takes asm, elf, hex, points, trace or run, not \"%s\"", name);
    return (Format)format;
}

static const char *after_comments(const char *text)
{
    while (*(text += strspn(text, "\r\n")) == '#')
        text += strcspn(text, "\n");
    return text;
}

/* How many fields of a header line are in a list, as for word_in(). `ends` holds the newline. */
static size_t columns_among(const char *line, const char *ends, const char *names)
{
    size_t known = 0;

    for (size_t n; *line && *line != '\n'; line += n + (line[n] && line[n] != '\n')) {
        n = strcspn(line, ends);
        known += word_in(line, n, names);
    }
    return known;
}

static bool is_trace_header(const char *line, const char *ends)
{
    return columns_among(line, ends, "region address bytes file_address") == 4 &&
           !columns_among(line, ends, "instruction");
}

/* A spreadsheet may have added a title, quotes or another separator. */
static bool is_altered_trace(const char *text)
{
    for (; *text; text = after_comments(text + strcspn(text, "\n")))
        if (is_trace_header(text, "\t\r\n\",;| "))
            return true;
    return false;
}

/* Even a kind of binary that cannot be read is best named by the reader of binaries. */
static bool is_binary(Contents start)
{
    return object_format(start) != OBJECT_NONE || is_archive(start) || is_universal(start) ||
           (memchr(start.bytes, '\0', MIN(start.size, BINARY_WITHIN)) &&
            !file_kind_hint((const char *)start.bytes, start.size));
}

static bool is_hex_line(const char *line)
{
    const size_t digits = strspn(line, HEX_DIGITS);

    if (past_prefix(line, "0x"))
        return line[2 + strspn(line + 2, HEX_DIGITS)] == ',';
    return digits >= 2 && strchr(",\r\n", line[digits]) && strcspn(line, DIGITS) < digits;
}

static bool is_llvm_ir(const char *text)
{
    for (; *text; text = line_after(text))
        if (past_prefix(text, "source_filename = \"") || past_prefix(text, "target triple = ") ||
            (past_prefix(text, "define ") && text[strcspn(text, "@\r\n")] == '@'))
            return true;
    return false;
}

/* Why something that is neither ELF nor points cannot be read, or NULL. */
static const char *refuse_text(const char *start, size_t length, const char *line, Format asked)
{
    const char *hint = file_kind_hint(line, length - (size_t)(line - start));

    if (length == 0)
        return "the input is empty";
    if (hint)
        return hint;
    if (past_prefix(start, "/* GNU ld script"))
        return "this is a linker script; name the libraries that it lists";
    if (is_llvm_ir(start))
        return "this is LLVM IR; compile it with llc, or give disasm the object";
    if (asked != FORMAT_ASM && is_altered_trace(line))
        return "this looks like a trace, whose first line must be its header, with tabs between "
               "the names and no quotes";
    if (asked == FORMAT_ANY && is_hex_line(line))
        return "this looks like blocks of hex, which need -f hex";
    return NULL;
}

Format format_identify(Lines *lines, Format asked, const char **refusal)
{
    static const char *const misnamed[] = {
        [FORMAT_BINARY] = "this is a binary file; leave out -f",
        [FORMAT_POINTS] = "this is a stream of points; leave out -f",
        [FORMAT_TRACE] = "this is a trace; leave out -f",
        [FORMAT_RUN] = "this is a whole run; leave out -f",
    };
    char start[PEEK_SIZE + 1] = "";
    size_t length;
    const char *peeked = lines_peek(lines, PEEK_SIZE, &length);
    Format found = FORMAT_ASM;

    memcpy(start, peeked, length);

    const char *line = after_comments(start + (past_prefix(start, "\xef\xbb\xbf") ? 3 : 0));

    if (is_binary((Contents){(uint8_t *)start, length}))
        found = FORMAT_BINARY;
    else if (is_trace_header(line, "\t\r\n"))
        found = FORMAT_TRACE;
    else if (columns_among(line, "\t\r\n", "recording") == 1)
        found = FORMAT_RUN;
    else if (columns_among(line, "\t\r\n",
                           "id mode cpu triple opcode instructions snippet value") >= 2)
        found = FORMAT_POINTS;

    *refusal = NULL;
    if (found == FORMAT_ASM)
        *refusal = refuse_text(start, length, line, asked);
    else if (asked != FORMAT_ANY && asked != found)
        *refusal = misnamed[found];
    return asked == FORMAT_ANY ? found : asked;
}

/* Text from a terminal may have colours, and text from a web page blanks that do not break. clang
 * quotes characters in comments, NUL among them. */
static void add_plain_line(Buf *all, const char *line, size_t length)
{
    for (const char *end = line + length;;) {
        const size_t plain = strcspn(line, "\33\xc2");

        buf_add(all, line, plain);
        if ((line += plain) >= end)
            break;
        if (past_prefix(line, "\33[")) {
            line += 2 + strspn(line + 2, DIGITS ";");
            line += line < end;
        } else if (past_prefix(line, "\xc2\xa0")) {
            buf_putc(all, ' ');
            line += 2;
        } else {
            buf_add(all, *line ? line : " ", 1);
            line++;
        }
    }
    buf_putc(all, '\n');
}

static void read_text_file(const Request *request, Lines *lines, Rows *rows)
{
    SCOPED(buf_free) Buf all = {0};
    size_t length;

    for (char *line; all.length <= ASSEMBLY_LIMIT && (line = lines_next(lines, &length));)
        add_plain_line(&all, line, length);
    if (all.length > ASSEMBLY_LIMIT)
        fail_at(lines->at, "assembly and listings are limited to %d MiB", ASSEMBLY_LIMIT >> 20);
    else if (is_hotspot(buf_text(&all)) || is_disassembly(buf_text(&all)))
        read_disassembly(request, buf_text(&all), rows);
    else
        read_assembly(request, buf_text(&all), NULL, rows);
}

/* A file is mapped; what comes through a pipe has to be held. */
static void read_binary_file(const Request *request, Lines *lines, Rows *rows)
{
    const Contents mapped = contents_map(lines->fd);
    Contents contents = mapped;

    if (!mapped.bytes) {
        contents.bytes = (uint8_t *)lines_peek(lines, PIPED_LIMIT + 1, &contents.size);
        if (contents.size > PIPED_LIMIT)
            die_at(lines->at, "a binary through a pipe is limited to %d MiB; name the file",
                   PIPED_LIMIT >> 20);
    }
    read_binary(request, contents, rows);
    contents_unmap(mapped);
}

void format_read(Format format, const Request *request, Lines *lines, Rows *rows)
{
    if (format == FORMAT_HEX)
        read_blocks(request, lines, rows);
    else if (format == FORMAT_BINARY)
        read_binary_file(request, lines, rows);
    else
        read_text_file(request, lines, rows);
}
