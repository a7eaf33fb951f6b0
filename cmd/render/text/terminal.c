#include "text.h"

/* The bytes of the first character, whose width is added. A sheet holds only printable ones. */
static size_t take_character(const char *text, size_t *width)
{
    wchar_t c = L' ';
    const size_t length = *text & 0x80 ? decode_character(text, &c) : 1;

    *width += length > 1 ? (size_t)wcwidth(c) : 1;
    return length <= 4 ? length : 1;
}

size_t text_width(const char *text)
{
    size_t width = 0;

    while (*text)
        text += take_character(text, &width);
    return width;
}

static void put_text(Terminal *term, const char *text, size_t length, Attribute attribute)
{
    if (!length)
        return;
    for (; term->padding; term->padding--)
        putchar_unlocked(' ');
    if (term->colour && attribute)
        printf("\033[%dm%.*s\033[0m", attribute, (int)length, text);
    else
        while (length--)
            putchar_unlocked(*text++);
}

void term_text(Terminal *term, const char *text, Attribute attribute)
{
    put_text(term, text, strlen(text), attribute);
}

/* The start of a text. */
typedef struct {
    size_t length, width;
} Piece;

/* Whether a name may be broken before this character, which is not its first. */
static bool is_seam(const char *at)
{
    return strchr(":_+-(<=", *at) && *at != at[-1];
}

/* As much as fits, but at least a character; with `words`, it ends before a space if it can,
 * or else where a name has a seam. */
static Piece fitting(const char *text, size_t width, bool words)
{
    Piece piece = {0}, whole_words = {0}, seam = {0};

    for (Piece next = {0}; text[piece.length]; piece = next) {
        if (text[piece.length] == ' ')
            whole_words = piece;
        else if (piece.width > width / 3 && is_seam(&text[piece.length]))
            seam = piece;
        next.length += take_character(text + next.length, &next.width);
        if (next.width > width && piece.length)
            return !words ? piece : whole_words.length ? whole_words : seam.length ? seam : piece;
    }
    return piece;
}

static void put_cell(Terminal *term, const char *text, Piece piece, size_t width, bool right,
                     Attribute attribute)
{
    const size_t spare = piece.width < width ? width - piece.width : 0;

    term->padding += right ? spare : 0;
    put_text(term, text, piece.length, attribute);
    term->padding += (right ? 0 : spare) + GAP;
}

void term_cell(Terminal *term, const char *text, size_t width, bool right, Attribute attribute)
{
    put_cell(term, text, fitting(text, SIZE_MAX, false), width, right, attribute);
}

const char *term_wrapped_cell(Terminal *term, const char *text, size_t width, bool right,
                              Attribute attribute)
{
    const Piece piece = fitting(text, width, true);

    put_cell(term, text, piece, width, right, attribute);
    return text + piece.length + (text[piece.length] == ' ');
}

void term_clipped_cell(Terminal *term, const char *text, size_t width, Attribute attribute)
{
    static const char dots[] = "...";
    Piece piece = fitting(text, width, false);

    if (text[piece.length] && width > strlen(dots)) {
        piece = fitting(text, width - strlen(dots), false);
        put_text(term, text, piece.length, attribute);
        term_cell(term, dots, width > piece.width ? width - piece.width : 0, false, attribute);
    } else {
        put_cell(term, text, piece, width, false, attribute);
    }
}

void term_margin(Terminal *term, bool marked)
{
    term_text(term, marked ? ">" : "", ATTR_RED);
    term->padding = GAP - marked;
}

void term_newline(Terminal *term)
{
    term->padding = 0;
    putchar_unlocked('\n');
}

/* The lines after the first are indented further. */
void term_paragraph(Terminal *term, const char *text, size_t indent, Attribute attribute)
{
    for (size_t left = indent; *text; left = indent + GAP) {
        term->padding = left;
        text = term_wrapped_cell(term, text, term->width > left ? term->width - left : 1, false,
                                 attribute);
        term_newline(term);
    }
}

void term_block(Terminal *term, const char *title)
{
    if (term->started)
        term_newline(term);
    term->started = true;
    if (title)
        term_paragraph(term, title, 0, ATTR_BOLD);
}

void term_notes(Terminal *term, const char *lines)
{
    SCOPED(buf_free) Buf note = {0};

    for (size_t length; *lines; lines += length + (lines[length] != '\0'), buf_clear(&note)) {
        const size_t tab = strcspn(lines, "\t\n");
        length = strcspn(lines, "\n");
        if (!map_is_new(&term->notes, lines, length))
            continue;
        buf_add(&note, lines, tab);
        if (tab < length)
            buf_printf(&note, ": %.*s", (int)(length - tab - 1), lines + tab + 1);
        term_paragraph(term, buf_text(&note), GAP, ATTR_FAINT);
    }
}

void term_answer(Terminal *term, Answer answer, bool block)
{
    char *facts = answer.facts.length ? answer.facts.data : NULL;
    char *cautions = answer.cautions.length ? answer.cautions.data : NULL;
    const size_t indent = block ? 0 : GAP;
    const char *line;

    if (block && (facts || cautions))
        term_block(term, facts ? next_word(&facts, "\n") : NULL);
    while (cautions && (line = next_word(&cautions, "\n")))
        term_paragraph(term, line, indent, ATTR_YELLOW);
    while (facts && (line = next_word(&facts, "\n")))
        term_paragraph(term, line, indent, ATTR_NONE);
    answer_free(&answer);
}
