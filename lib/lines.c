#include "lib/lines.h"

#include "lib/mem.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK = 64 * 1024 };

bool lines_open(Lines *lines, const char *path)
{
    const bool piped = !strcmp(path, "-");

    *lines = (Lines){.at = {piped ? "stdin" : path, 0}};
    lines->fd = piped ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (lines->fd < 0) {
        fail_at(lines->at, "%s", strerror(errno));
        return false;
    }
    RESERVE(lines->data, lines->capacity, 2 * (size_t)CHUNK);
    return true;
}

static void fill(Lines *lines)
{
    if (lines->start) {
        lines->end -= lines->start;
        memmove(lines->data, lines->data + lines->start, lines->end);
        lines->start = 0;
    }
    RESERVE(lines->data, lines->capacity, lines->end + CHUNK + 1);
    const ssize_t got = read(lines->fd, lines->data + lines->end, CHUNK);
    if (got < 0 && errno != EINTR)
        die_at((Place){lines->at.file, 0}, "%s", strerror(errno));
    lines->ended = got == 0;
    lines->end += got > 0 ? (size_t)got : 0;
}

const char *lines_peek(Lines *lines, size_t want, size_t *length)
{
    while (lines->end - lines->start < want && !lines->ended)
        fill(lines);
    *length = lines->end - lines->start < want ? lines->end - lines->start : want;
    return lines->data + lines->start;
}

char *lines_next(Lines *lines, size_t *length)
{
    size_t size = 0;
    const char *newline;

    for (;; fill(lines)) {
        const char *start = lines->data + lines->start;
        newline = memchr(start + size, '\n', lines->end - lines->start - size);
        size = newline ? (size_t)(newline - start) : lines->end - lines->start;
        if (size > LINE_LIMIT)
            die_at((Place){lines->at.file, lines->at.line + 1},
                   "the line is longer than the limit of %d MiB", LINE_LIMIT >> 20);
        if (newline || lines->ended)
            break;
    }
    if (!newline && size == 0)
        return NULL;
    char *line = lines->data + lines->start;
    lines->start += size + (newline != NULL);
    lines->at.line++;
    lines->mid_line = !newline;
    while (size && line[size - 1] == '\r')
        size--;
    line[size] = '\0';
    /* On any line, because cat(1) puts the mark of a second file in the middle. */
    const size_t mark = line[0] == '\xef' && !strncmp(line, "\xef\xbb\xbf", 3) ? 3 : 0;
    *length = size - mark;
    return line + mark;
}

void lines_close(Lines *lines)
{
    if (lines->data && lines->fd != STDIN_FILENO)
        close(lines->fd);
    free(lines->data);
    lines->data = NULL;
}

static bool begins_with(const char *start, size_t length, const char *magic)
{
    return length >= strlen(magic) && !memcmp(start, magic, strlen(magic));
}

bool file_is_yaml(const char *start, size_t length)
{
    return begins_with(start, length, "---") || begins_with(start, length, "mode:");
}

const char *file_kind_hint(const char *start, size_t length)
{
    static const char utf16[] = "this is UTF-16; save it as UTF-8";
    static const struct {
        const char *magic, *hint;
    } kinds[] = {
        {"\177ELF", "this is an ELF file, which disasm reads"},
        {"\xff\xfe", utf16},
        {"\xfe\xff", utf16},
        {"\3757zXZ", "this is compressed; unpack it with xz -dc"},
        {"\x1f\x8b", "this is compressed; unpack it with gzip -dc"},
        {"PK\3\4", "this is a zip archive or a spreadsheet; save it as text"},
        {"id\tmode\t", "this is a stream of points, which cluster and schedcheck read"},
        {"region\tindex\t", "this is a stream of instructions, which simulate reads"},
        {"region\tcpu\t", "this is simulate's output, which cyclediff and the renderers read"},
    };

    for (size_t i = 0; i < COUNT(kinds); i++)
        if (begins_with(start, length, kinds[i].magic))
            return kinds[i].hint;
    return file_is_yaml(start, length) ? "this is llvm-exegesis YAML, which yaml2tsv reads" : NULL;
}
