/* Small pieces of text: numbers, words, and suggestions for a misspelt name. */
#ifndef LIB_TEXT_H
#define LIB_TEXT_H

#include "lib/mem.h"

#include <stdbool.h>
#include <stdint.h>

/* True if the whole text is a decimal or 0x integer from min to max. */
bool parse_int(const char *text, int64_t min, int64_t max, int64_t *value);
/* True if the whole text is a number; that includes nan and inf. */
bool parse_real(const char *text, double *value);

enum { NUMBER_SIZE = 336 }; /* the largest double with 17 decimals */
/* A plain decimal, rounded to `decimals` places, without trailing zeros. Returns `out`. */
char *format_real(char out[NUMBER_SIZE], double value, int decimals);

/* What follows the prefix, or NULL if the text does not start with it. */
static inline const char *past_prefix(const char *text, const char *prefix)
{
    const size_t length = strlen(prefix);

    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool has_suffix(const char *text, const char *suffix);
/* The place of a name in a list, or -1. */
int find_name(const char *const names[], size_t count, const char *name);
/* True if a list of words, joined by spaces, holds this one. */
bool has_word(const char *list, const char *word);
/* Cuts the next non-empty word out of *rest, in place; NULL at the end. */
char *next_word(char **rest, const char *separators);

/* Finds the names nearest to `word`. Start from {.word = word}, then offer each known name. */
enum { NEAREST_COUNT = 3, NEAREST_NAME_SIZE = 64 };
typedef struct {
    const char *word;
    size_t count, distance;
    char names[NEAREST_COUNT][NEAREST_NAME_SIZE];
} Nearest;

void nearest_offer(Nearest *nearest, const char *name, size_t length);
/* Appends " (did you mean A or B?)", or nothing if no name was near. */
void nearest_suggest(const Nearest *nearest, Buf *message);

#endif
