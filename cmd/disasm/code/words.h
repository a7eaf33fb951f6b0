/* Steps through the symbols, numbers and mnemonics of a text, without changing it. */
#ifndef DISASM_WORDS_H
#define DISASM_WORDS_H

#include "lib/text.h"

#include <ctype.h>

#define BLANKS " \t"
#define SPACES " \t\n\v\f\r"
#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

/* A part of a longer text. */
typedef struct {
    const char *text;
    size_t length;
} Word;

/* The two arguments for "%.*s". */
#define PRINTED(word) (int)(word).length, (word).text

/* The length of the symbol, number or mnemonic at the start of text. */
size_t word_length(const char *text);
/* Whether the word is in a list separated by spaces, in any letter case. An entry that
 * ends in '*' stands for every word that starts so. */
bool word_in(const char *word, size_t length, const char *list);
/* The start of the next line, after LF, CRLF or CR, or the end of the text. */
const char *line_after(const char *text);

static inline const char *after_blanks(const char *text)
{
    return text + strspn(text, BLANKS);
}

/* The symbol, number or mnemonic that starts here; it may be empty. */
static inline Word word_at(const char *text)
{
    return (Word){text, word_length(text)};
}

/* The first one from here on, which is empty only at the end of the text. */
static inline Word word_from(const char *text)
{
    Word word = word_at(text);

    while (word.length == 0 && *word.text)
        word = word_at(word.text + 1);
    return word;
}

static inline Word word_until(const char *text, const char *stops)
{
    return (Word){text, strcspn(text, stops)};
}

static inline Word word_between(const char *start, const char *end)
{
    return (Word){start, (size_t)(end - start)};
}

static inline const char *word_end(Word word)
{
    return word.text + word.length;
}

static inline const char *after_word(Word word)
{
    return after_blanks(word_end(word));
}

/* The lists are as for word_in(). */
static inline bool word_is(Word word, const char *list)
{
    return word_in(word.text, word.length, list);
}

static inline bool first_word_is(const char *text, const char *list)
{
    return word_is(word_at(text), list);
}

/* strspn() and strcspn() backwards from `end`, but no further than `start`. */
static inline const char *back_over(const char *start, const char *end, const char *characters)
{
    while (end > start && strchr(characters, end[-1]))
        end--;
    return end;
}

static inline const char *back_until(const char *start, const char *end, const char *stops)
{
    while (end > start && !strchr(stops, end[-1]))
        end--;
    return end;
}

#endif
