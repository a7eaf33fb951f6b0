/* Text for people: cells, names, numbers and caveats. */
#ifndef RENDER_WORDS_H
#define RENDER_WORDS_H

#include "lib/text.h"

#include <wchar.h>

/* cell.c. A cell is printable: a control character or a stray byte has become \xNN. */
enum { SHOWN_SIZE = 32 };
/* The bytes of the first character, as UTF-8; more than 4 if they are not that. */
size_t decode_character(const char *text, wchar_t *c);
const char *printable_copy(Arena *arena, const char *text);
/* Takes the next word off a list, cut to fit; false at the end. */
bool take_word(const char **list, char word[SHOWN_SIZE]);
/* NaN unless the text is a finite number. */
double number_of(const char *text);
/* Where the digits before the point end, or NULL if the text is no plain decimal. */
const char *decimal_point(const char *text);
/* A plain decimal rounded to so many places; any other text as it is. */
const char *shown_number(const char *text, int decimals, char out[SHOWN_SIZE]);

/* names.c. A region is named after its function's symbol, which may be mangled: "_Z1fi:loop1". */
enum { NAME_LIMIT = 100 };
/* `function` is the demangled name, or "" if the stream does not have it. */
const char *readable_region(Arena *arena, const char *region, const char *function);
/* The same as the subject of a sentence. */
const char *region_title(Arena *arena, const char *region, const char *function);
/* A title with its names abridged. */
const char *brief_name(Arena *arena, const char *title);
/* The same for a function whose name may be mangled, and cut to the length of a line. */
const char *short_name(Arena *arena, const char *function);
/* Starts a report's first sentence with its CPU, if it has one. */
void say_cpu(Buf *out, const char *cpu);
/* At most `limit` bytes of the text, and an ellipsis if there were more. */
const char *clipped(Arena *arena, const char *text, size_t limit);
/* The length of the file's name in FILE:LINE, or that name. The line is 0 if it has none. */
size_t place_parts(const char *place, int64_t *line);
const char *split_place(Arena *arena, const char *place, int64_t *line);
/* A place without its folders. */
const char *short_place(const char *place);

/* phrases.c: numbers as they stand in a sentence. A phrase is a value, so `percent(x).text` can be
 * an argument of printf. */
typedef struct {
    char text[NUMBER_SIZE + 32];
} Phrase;

Phrase real(double value, int decimals);
/* With two decimals, rounded as a cell of a table is; "" for NaN. */
Phrase fixed(double value);
/* "1 cycle", "2.5 cycles" */
Phrase amount(double value, const char *noun);
/* "4.2%", "42%", "99.8%" */
Phrase percent(double value);
/* "12,345" */
Phrase with_commas(size_t count);
/* "1 class", "12,345 classes" */
Phrase counted(size_t count, const char *noun);
/* "12,345", "1.23 million" */
Phrase in_words(double count);
/* A cell for a count: "123", "12.3k", "1.23G"; "" for none. */
const char *count_cell(Arena *arena, double count);
/* "48 bytes", "3.4 MiB" */
Phrase size_in_bytes(double bytes);

/* caveats.c: what a figure rests on. */
/* What a word of `assumes` means, or NULL. */
const char *assumption_meaning(const char *word);
/* Whether a figure with these words leaves out something that may take longer than the rest. */
bool is_lower_bound(const char *assumes);
/* Appends the sentences that `out` does not have yet. */
void say_assumptions(Buf *out, const char *assumes);

#endif
