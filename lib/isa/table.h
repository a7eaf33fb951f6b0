/* A model file: a header, then rows sorted bytewise, without escapes. It is mapped and
 * binary-searched, so that a run touches only the rows that it uses. */
#ifndef LIB_TABLE_H
#define LIB_TABLE_H

#include "lib/mem.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char *path;
    const char *data, *rows, *end; /* the header, the first row, and past the last newline */
} Table;

/* Walks the rows that begin with a prefix. It borrows the table. */
typedef struct {
    const Table *table;
    const char *row;    /* the one read last */
    const char *next;   /* the one to read next */
    const char *prefix; /* points into the table */
    size_t prefix_length;
} Cursor;

/* The folder of the models: $UOPKIT_MODELS, or ../share/uopkit/models from the executable. */
const char *models_folder(void);
bool models_are_shipped(void);
/* Sets the path of FOLDER/FILE there; false if it does not exist. What `make models` has left out
 * of another folder is taken from the shipped one. */
bool models_path(Buf *path, const char *folder, const char *file);
/* The same for NAME.tsv. */
bool table_path(Buf *path, const char *folder, const char *name);

/* Opens FOLDER/NAME.tsv by models_path(); `folder` may be ".". It dies unless the file's
 * header is `header`, the tab-separated names. */
void table_open(Table *table, const char *folder, const char *name, const char *header);
/* For a table that a folder of models need not have. */
bool table_exists(const char *folder, const char *name);
/* Harmless on a zeroed table. */
void table_close(Table *table);

/* The rows whose first field is `key`. */
Cursor table_find(const Table *table, const char *key);
/* The rows that begin with `prefix`; "" gives all of them. */
Cursor table_scan(const Table *table, const char *prefix);
/* The next row as it is mapped, without its newline and not NUL-terminated; NULL at the end. */
const char *cursor_line(Cursor *cursor, size_t *length);
/* Copies the next row into the arena and splits it. It dies unless there are `count` fields. */
bool cursor_next(Cursor *cursor, Arena *arena, char *fields[], size_t count);
/* In a table of two columns, the key's value, copied into the arena; NULL if it has no row. */
char *table_value(const Table *table, const char *key, Arena *arena);

/* The file and line of the row read last. It counts lines, so call it only for a message. */
Place cursor_place(const Cursor *cursor);

/* Appends the first fields that are nearest to `word`, as nearest_suggest() does. */
void table_suggest(const Table *table, const char *word, Buf *message);

#endif
