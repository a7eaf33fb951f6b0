#include "stream.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { FILE_LIMIT = 32 * 1024 * 1024, SHOWN_LIMIT = 160, TAB = 8 }; /* bytes */

typedef struct {
    const char **lines;
    size_t count;
} SourceFile;

/* The last of the callers is in the function itself. What was inlined from its folder is taken to
 * be the user's too, and the rest to be a library's. */
const char *own_place(const Row *row)
{
    static const char separator[] = " < ";
    const char *place = row_text(row, "source"), *outermost = row_text(row, "callers");

    if (!*outermost)
        return place;
    char *rest = arena_strdup(row->sheet->arena, outermost);
    for (const char *at; (at = strstr(outermost, separator));)
        outermost = at + strlen(separator);
    const size_t folder = (size_t)(short_place(outermost) - outermost);
    while (!*place || short_place(place) - place != (ptrdiff_t)folder ||
           strncmp(place, outermost, folder) != 0) {
        char *end = strstr(rest, separator);
        if (!end)
            return outermost;
        *end = '\0';
        place = rest;
        rest = end + strlen(separator);
    }
    return place;
}

/* A stream can name any file, and a report may be shared. Links are followed before this is
 * asked. Assembly is left out, since a line of it would only repeat the instruction. */
static bool is_source_name(const char *path)
{
    static const char suffixes[] =
        "c h i cc cp cpp cxx c++ C CPP hh hp hpp hxx h++ H ii tcc tpp txx inl ipp inc def cppm ixx "
        "m mm cu cuh hip cl ispc rs go zig d di f for ftn f77 f90 f95 f03 f08 F F77 F90 F95 F03 "
        "F08 adb ads pas swift nim odin cr ml hs jl pyx pxd vala kt java cs y yy l re rl gperf";
    const char *dot = strrchr(short_place(path), '.');

    /* C++'s own headers have no suffix. */
    return dot ? has_word(suffixes, dot + 1) : strstr(path, "/include/c++/") != NULL;
}

/* A file that is missing, huge or no plain file has no lines: its text is only a help. */
static SourceFile read_file(Arena *arena, const char *path)
{
    SourceFile file = {0};
    char real[PATH_MAX];
    struct stat status;
    FILE *in = NULL;

    if (!realpath(path, real) || !is_source_name(real) || stat(real, &status) ||
        !S_ISREG(status.st_mode) || status.st_size > FILE_LIMIT || !(in = fopen(real, "r")))
        return file;
    char *text = arena_alloc(arena, (size_t)status.st_size + 1, 1);
    text[fread(text, 1, (size_t)status.st_size, in)] = '\0';
    fclose(in);
    file.count = 1;
    for (const char *at = text; (at = strchr(at, '\n')); at++)
        file.count++;
    file.lines = arena_alloc(arena, file.count, sizeof *file.lines);
    text += strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3;
    for (size_t i = 0; i < file.count; i++, text += strcspn(text, "\n") + 1)
        file.lines[i] = text;
    return file;
}

/* A relative name tells nothing of where the compiler ran, so only the user's folder can place it.
 * A tree that has moved into that folder is found by the longest end of the path that is there. */
static SourceFile find_file(Stream *stream, const char *path)
{
    SourceFile file = *path == '/' ? read_file(&stream->arena, path) : (SourceFile){0};
    SCOPED(buf_free) Buf moved = {0};

    for (const char *end = path; stream->folder && end && file.count == 0;) {
        file = read_file(&stream->arena, buf_format(&moved, "%s/%s", stream->folder, end));
        end = *path == '/' ? strchr(end + 1, '/') : NULL;
    }
    return file;
}

/* It ends at a newline or a NUL. */
static const char *find_line(Stream *stream, const char *place)
{
    const size_t known = stream->sources.count;
    int64_t line;
    const size_t length = place_parts(place, &line);

    if (stream->no_source || !line || length >= PATH_MAX)
        return NULL;
    SourceFile *file = map_object(&stream->sources, place, length, sizeof *file);
    if (stream->sources.count > known)
        *file = find_file(stream, stream->sources.entries[known].key);
    return (size_t)line <= file->count ? file->lines[line - 1] : NULL;
}

const char *source_line(Stream *stream, const char *place, bool compact)
{
    const char *line = find_line(stream, place);
    SCOPED(buf_free) Buf shown = {0};

    if (!line)
        return NULL;
    for (; *line && !strchr("\r\n", *line); line++) {
        if (shown.length >= SHOWN_LIMIT && (*line & 0xc0) != 0x80) {
            buf_puts(&shown, "...");
            break;
        }
        if (!strchr(" \t", *line))
            buf_putc(&shown, *line);
        else if (!compact)
            buf_printf(&shown, "%*s", *line == ' ' ? 1 : TAB - (int)(shown.length % TAB), "");
        else if (shown.length > 0 && !strchr(" \t\r\n", line[1]))
            buf_putc(&shown, ' ');
    }
    return printable_copy(&stream->arena, buf_text(&shown));
}
