/* The fields of model files and patches. A bad one is fatal, so that nothing runs on half a model.
 */
#ifndef LIB_FIELD_H
#define LIB_FIELD_H

#include "lib/isa/table.h"
#include "lib/map.h"

/* Where a text is from: a table's row, whose line is counted only for a message, or else a place.
 */
typedef struct {
    const Cursor *row;
    Place at;
} RowPlace;

#define ROW_PLACE(cursor) ((RowPlace){.row = (cursor)})
#define REJECT(from, ...) die_at((from).row ? cursor_place((from).row) : (from).at, __VA_ARGS__)

int64_t need_int(RowPlace from, const char *text, int64_t min, int64_t max);
/* A field of a cursor's row as a number from min to max, or a fatal message. NULL counts as
 * missing. */
int64_t cursor_int(const Cursor *cursor, const char *text, int64_t min, int64_t max);
/* The number of a name in the list, ignoring case; `what` it is to name goes into the message. */
int need_name(RowPlace from, const char *name, const char *const names[], size_t count,
              const char *what);
/* The position of a word among the space-separated `words`, ignoring case. */
int need_word(RowPlace from, const char *word, const char *words);
/* Some of those, which it cuts up, or "none": a bit for each. */
int need_words(RowPlace from, char *text, const char *words);
/* Cuts "HEAD<mark>TAIL" in two and returns the tail, or NULL. */
char *cut_at(char *text, const char *mark);
/* Cuts the next field out of a list, in place; unlike a word, it may be empty. */
char *next_field(char **rest, const char *separator);
/* Whether one of the choices, as in "sve2|sme", has a value in the map. */
bool has_any_choice(const Map *map, const char *choices);
/* How many parts the separator cuts the text into, at most. */
size_t count_parts(const char *text, char separator);

#endif
