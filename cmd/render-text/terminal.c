#include "text.h"

#include <string.h>
#include <wchar.h>

/* A cell wider than WIDTH_LIMIT juts out, so that it does not widen every other row. */
enum { WIDTH_LIMIT = 120 };

static size_t text_width(const char *text)
{
    size_t width = 0;

    while (*text) {
        wchar_t c = L' ';
        size_t length = 1;
        /* A sheet holds only characters that are valid and printable. */
        if (*text & 0x80)
            length = mbrtowc(&c, text, strnlen(text, 4), &(mbstate_t){0});
        width += length > 1 ? (size_t)wcwidth(c) : 1;
        text += length <= 4 ? length : 1;
    }
    return width;
}

void text_widen(size_t *width, const char *text)
{
    const size_t used = text_width(text);

    if (used > *width && used <= WIDTH_LIMIT)
        *width = used;
}

void term_text(Terminal *term, const char *text, Attribute attribute)
{
    if (!*text)
        return;
    for (; term->padding; term->padding--)
        putchar_unlocked(' ');
    if (term->colour && attribute)
        printf("\033[%dm%s\033[0m", attribute, text);
    else
        while (*text)
            putchar_unlocked(*text++);
}

void term_cell(Terminal *term, const char *text, size_t width, bool right, Attribute attribute)
{
    const size_t used = text_width(text), spare = used < width ? width - used : 0;

    term->padding += right ? spare : 0;
    term_text(term, text, attribute);
    term->padding += (right ? 0 : spare) + GAP;
}

void term_margin(Terminal *term, bool marked)
{
    term_text(term, marked ? ">" : "", ATTR_BOLD);
    term->padding = marked ? 1 : 2;
}

void term_newline(Terminal *term)
{
    term->padding = 0;
    putchar_unlocked('\n');
}

void term_block(Terminal *term, const char *title)
{
    if (term->started)
        term_newline(term);
    term->started = true;
    if (title) {
        term_text(term, title, ATTR_BOLD);
        term_newline(term);
    }
}
