#include "source_path.h"

#include <ctype.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>

static bool is_absolute(const char *path)
{
    return *path == '/' || *path == '\\' || (isalpha((unsigned char)*path) && path[1] == ':');
}

/* Takes out each "." and each "folder/..", by the text alone. */
static void tidy(char *path)
{
    char *const start = path + (*path == '/');
    char *to = start, *floor = start; /* after the ".." that lead a relative path */

    for (const char *from = start; *from;) {
        const size_t length = strcspn(from, "/"), whole = length + (from[length] == '/');
        const bool is_parent = length == 2 && from[0] == '.' && from[1] == '.';

        if (is_parent && to > floor) {
            for (to--; to > floor && to[-1] != '/';)
                to--;
        } else if (length > 1 || (length == 1 && *from != '.')) {
            memmove(to, from, whole);
            to += whole;
            floor = is_parent ? to : floor;
        }
        from += whole;
    }
    *to = '\0';
}

const char *source_path(Arena *arena, const char *folder, const char *name)
{
    char real[PATH_MAX];
    SCOPED(buf_free) Buf path = {0};

    if (folder && *folder && !is_absolute(name))
        buf_printf(&path, "%s/", folder);
    buf_puts(&path, name);

    /* Only the file system knows where ".." leads from a link, as in clang's /bin/../lib/gcc. */
    const bool is_real =
        *path.data == '/' && strstr(path.data, "/../") && realpath(path.data, real);
    char *kept = arena_strdup(arena, is_real ? real : path.data);

    tidy(kept);
    return kept;
}
