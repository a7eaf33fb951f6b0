#include "format.h"

#include <string.h>

enum { PEEK_SIZE = 8192, BINARY_WITHIN = 32, ASSEMBLY_LIMIT = 64 << 20, PIPED_LIMIT = 200 << 20 };

const char *const format_names[] = {"asm", "elf", "hex", "points"};

Format format_parse(const char *name)
{
    for (Format format = 0; format < FORMAT_ANY; format++)
        if (strcmp(name, format_names[format]) == 0)
            return format;
    die("-f takes asm, elf, hex or points, not \"%s\"", name);
}

/* The header of a stream of points has some of these names between tabs. */
static bool is_points_header(const char *line)
{
    size_t known = 0;

    for (size_t n; *line && *line != '\n'; line += n + (line[n] == '\t' || line[n] == '\r')) {
        n = strcspn(line, "\t\r\n");
        known += word_in(line, n, "id mode cpu triple opcode instructions snippet value");
    }
    return known >= 2;
}

static bool is_hex_line(const char *line)
{
    const size_t digits = strspn(line, "0123456789abcdefABCDEF");

    return digits >= 2 && strchr(",\r\n", line[digits]) && strcspn(line, "0123456789") < digits;
}

static const char *after_comments(const char *text)
{
    while (*(text += strspn(text, "\r\n")) == '#')
        text += strcspn(text, "\n");
    return text;
}

/* Why something that is neither ELF nor points cannot be read, or NULL. */
static const char *refuse_text(const char *start, size_t length, const char *line, Format asked)
{
    const char *hint = file_kind_hint(line, length - (size_t)(line - start));

    if (length == 0)
        return "the input is empty";
    if (hint)
        return hint;
    if (strncmp(start, "!<arch>", 7) == 0)
        return "this is an archive; take its objects out with ar x";
    if (memchr(start, '\0', length < BINARY_WITHIN ? length : BINARY_WITHIN))
        return "this is binary, but not ELF";
    if (asked == FORMAT_ANY && is_hex_line(line))
        return "this looks like blocks of hex, which need -f hex";
    return NULL;
}

Format format_identify(Lines *lines, Format asked, const char **refusal)
{
    char start[PEEK_SIZE + 1] = "";
    size_t length;
    const char *peeked = lines_peek(lines, PEEK_SIZE, &length);
    Format found = FORMAT_ASM;

    memcpy(start, peeked, length);

    const char *line = after_comments(start + (strncmp(start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0));

    if (strncmp(start, "\177ELF", 4) == 0)
        found = FORMAT_ELF;
    else if (is_points_header(line))
        found = FORMAT_POINTS;

    *refusal = NULL;
    if (found == FORMAT_ASM)
        *refusal = refuse_text(start, length, line, asked);
    else if (asked != FORMAT_ANY && asked != found)
        *refusal = found == FORMAT_ELF ? "this is an ELF file; leave out -f"
                                       : "this is a stream of points; leave out -f";
    return asked == FORMAT_ANY ? found : asked;
}

static void read_assembly_file(const Request *request, Lines *lines, Rows *rows)
{
    Buf all = {0};
    size_t length;

    for (char *line; all.length <= ASSEMBLY_LIMIT && (line = lines_next(lines, &length));) {
        /* clang quotes characters in comments, NUL among them. */
        for (char *nul = line; (nul += strlen(nul)) < line + length;)
            *nul = ' ';
        buf_add(&all, line, length);
        buf_putc(&all, '\n');
    }
    if (all.length > ASSEMBLY_LIMIT)
        fail_at(lines->at, "assembly is limited to %d MiB", ASSEMBLY_LIMIT >> 20);
    else
        read_assembly(request, buf_text(&all), rows);
    buf_free(&all);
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
    else if (format == FORMAT_ELF)
        read_binary_file(request, lines, rows);
    else
        read_assembly_file(request, lines, rows);
}
