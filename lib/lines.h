/* Reads a text file line by line, in memory bounded by the longest line. */
#ifndef LIB_LINES_H
#define LIB_LINES_H

#include "lib/diag.h"

#include <stdbool.h>
#include <stddef.h>

enum { LINE_LIMIT = 16 * 1024 * 1024 }; /* bytes; a longer line is fatal */

typedef struct {
    Place at; /* of the line returned last */
    int fd;
    bool ended;
    bool mid_line; /* the line returned last had no newline */
    char *data;    /* the unread bytes are data[start..end) */
    size_t start, end, capacity;
} Lines;

/* Opens a path, or stdin for "-". A failure is reported with fail_at(). The path is not copied. */
bool lines_open(Lines *lines, const char *path);
/* The next `want` bytes, or all that are left, without consuming them. */
const char *lines_peek(Lines *lines, size_t want, size_t *length);
/* The next line, NUL-terminated, without LF, CRLF or a byte-order mark; NULL at the end.
 * The caller may change it; it is valid until the next call. */
char *lines_next(Lines *lines, size_t *length);
void lines_close(Lines *lines);

/* For a tool's message about a file that it cannot read: what the first bytes look like, and what
 * to do, as in "this is llvm-exegesis YAML, which yaml2tsv reads". NULL if they tell nothing. */
const char *file_kind_hint(const char *start, size_t length);
/* Whether they look like llvm-exegesis's YAML. */
bool file_is_yaml(const char *start, size_t length);

#endif
