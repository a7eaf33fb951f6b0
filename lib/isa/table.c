#include "lib/isa/table.h"

#include "lib/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *shipped_folder(void)
{
    static const char from_bin[] = "/../share/uopkit/models";
    static char folder[PATH_MAX + sizeof from_bin];

    if (!folder[0]) {
        if (readlink("/proc/self/exe", folder, PATH_MAX) <= 0)
            die("cannot tell where the models are; set UOPKIT_MODELS");
        memcpy(strrchr(folder, '/'), from_bin, sizeof from_bin);
    }
    return folder;
}

const char *models_folder(void)
{
    const char *chosen = getenv("UOPKIT_MODELS");
    return chosen && *chosen ? chosen : shipped_folder();
}

bool models_are_shipped(void)
{
    return models_folder() == shipped_folder();
}

bool models_path(Buf *path, const char *folder, const char *file)
{
    if (access(buf_format(path, "%s/%s/%s", models_folder(), folder, file), F_OK) == 0)
        return true;
    /* A model's own tables number their classes as its LLVM does, so they are never taken over. */
    if (strchr(folder, '/') || !strcmp(file, "cpus.tsv") || access(models_folder(), F_OK) != 0)
        return false;
    return access(buf_format(path, "%s/%s/%s", shipped_folder(), folder, file), F_OK) == 0;
}

bool table_path(Buf *path, const char *folder, const char *name)
{
    SCOPED(buf_free) Buf file = {0};

    return models_path(path, folder, buf_format(&file, "%s.tsv", name));
}

void table_open(Table *table, const char *folder, const char *name, const char *header)
{
    Buf path = {0};
    struct stat status;

    table_path(&path, folder, name);
    *table = (Table){.path = path.data};
    const int fd = open(table->path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || fstat(fd, &status) != 0)
        die_at((Place){table->path, 0}, "%s; UOPKIT_MODELS names the folder of the models",
               strerror(errno));
    const size_t size = (size_t)status.st_size, length = strlen(header);
    const char *data = size > length ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0) : NULL;
    if (data == MAP_FAILED)
        die_at((Place){table->path, 0}, "%s", strerror(errno));
    close(fd);
    if (data)
        *table = (Table){table->path, data, data + length + 1, data + size};
    if (!data || memcmp(data, header, length) != 0 || data[length] != '\n')
        die_at((Place){table->path, 1}, "not the header of this model file, or not ended by LF");
    if (data[size - 1] != '\n')
        die_at((Place){table->path, 0}, "the last line is cut off");
}

bool table_exists(const char *folder, const char *name)
{
    SCOPED(buf_free) Buf path = {0};

    return table_path(&path, folder, name);
}

void table_close(Table *table)
{
    if (table->data)
        munmap((void *)table->data, (size_t)(table->end - table->data));
    free(table->path);
    *table = (Table){0};
}

static const char *row_after(const Table *table, const char *within)
{
    return (const char *)memchr(within, '\n', (size_t)(table->end - within)) + 1;
}

/* Orders a row against text + `last`; 0 if it begins so. A `last` of 0 stands for nothing. */
static int compare_row(const char *row, const char *text, size_t length, char last)
{
    for (size_t i = 0; i < length; i++)
        if (row[i] != text[i] || row[i] == '\n')
            return row[i] == '\n' ? -1 : (unsigned char)row[i] - (unsigned char)text[i];
    return last ? (unsigned char)row[length] - last : 0;
}

static Cursor search(const Table *table, const char *text, char last)
{
    const size_t length = strlen(text);
    const char *low = table->rows, *high = table->end;

    while (length && low < high) {
        const char *row = row_after(table, low + (high - low) / 2);
        if (row >= high)
            row = low;
        if (compare_row(row, text, length, last) < 0)
            low = row_after(table, row);
        else
            high = row;
    }
    if (low < table->end && compare_row(low, text, length, last) != 0)
        low = table->end;
    return (Cursor){table, table->data, low, low, length + (last != 0)};
}

Cursor table_find(const Table *table, const char *key)
{
    return search(table, key, '\t');
}

Cursor table_scan(const Table *table, const char *prefix)
{
    return search(table, prefix, 0);
}

const char *cursor_line(Cursor *cursor, size_t *length)
{
    if (cursor->next == cursor->table->end ||
        compare_row(cursor->next, cursor->prefix, cursor->prefix_length, 0) != 0)
        return NULL;
    cursor->row = cursor->next;
    cursor->next = row_after(cursor->table, cursor->row);
    *length = (size_t)(cursor->next - cursor->row) - 1;
    return cursor->row;
}

bool cursor_next(Cursor *cursor, Arena *arena, char *fields[], size_t count)
{
    size_t length;
    const char *row = cursor_line(cursor, &length);

    if (!row)
        return false;
    char *rest = arena_copy(arena, row, length);
    for (size_t i = 0; i < count; i++) {
        fields[i] = rest;
        rest += strcspn(rest, "\t");
        if ((*rest == '\t') != (i + 1 < count))
            die_at(cursor_place(cursor), "the row must have %zu fields", count);
        *rest++ = '\0';
    }
    return true;
}

char *table_value(const Table *table, const char *key, Arena *arena)
{
    Cursor row = table_find(table, key);
    char *fields[2];

    return cursor_next(&row, arena, fields, COUNT(fields)) ? fields[1] : NULL;
}

Place cursor_place(const Cursor *cursor)
{
    Place at = {cursor->table->path, 1};
    for (const char *p = cursor->table->data; p < cursor->row; p = row_after(cursor->table, p))
        at.line++;
    return at;
}

void table_suggest(const Table *table, const char *word, Buf *message)
{
    Nearest nearest = {.word = word};
    Cursor cursor = table_scan(table, "");
    size_t length;

    for (const char *row; (row = cursor_line(&cursor, &length));) {
        const char *tab = memchr(row, '\t', length);
        nearest_offer(&nearest, row, tab ? (size_t)(tab - row) : length);
    }
    nearest_suggest(&nearest, message);
}
