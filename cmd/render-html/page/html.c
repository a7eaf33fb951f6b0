#include "html.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

extern const char page_css[], sweep_css[], region_css[], page_js[];

/* In an id, a longer name is its start and a hash; those of classes run to hundreds of bytes. */
enum { ID_SCOPE_LIMIT = 64, ID_NAME_LIMIT = 28, ID_NAME_START = 12 };

/* The page so far. It is held back so that its size is known before its hover texts are cut. */
static Buf page;

static void put_escaped(const char *text, size_t length)
{
    static const char special[] = "&<>\"";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    const char *const end = text + strnlen(text, length);

    while (text < end) {
        const char *stop = text;
        while (stop < end && *stop != '&' && *stop != '<' && *stop != '>' && *stop != '"')
            stop++;
        buf_add(&page, text, (size_t)(stop - text));
        if (stop < end)
            buf_puts(&page, entities[strchr(special, *stop) - special]);
        text = stop + (stop < end);
    }
}

void html(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    for (const char *at = format; *at; at++) {
        const size_t markup = strcspn(at, "%");
        buf_add(&page, at, markup);
        at += markup;
        if (!*at++)
            break;
        int precision = -1;
        if (*at == '.') {
            precision = at[1] == '*' ? va_arg(args, int) : at[1] - '0';
            at += 2;
        }
        if (*at == '%')
            buf_putc(&page, '%');
        else if (*at == 's')
            put_escaped(va_arg(args, const char *), (size_t)precision);
        else if (*at == 'f')
            buf_printf(&page, "%.*f", precision, va_arg(args, double));
        else if (*at++ == 'z')
            buf_printf(&page, "%zu", va_arg(args, size_t));
        else
            buf_printf(&page, "%ld", va_arg(args, long));
    }
    va_end(args);
}

size_t html_size(void)
{
    return page.length;
}

Buf html_take(void)
{
    const Buf taken = page;

    page = (Buf){0};
    return taken;
}

void html_clipped(const char *text, size_t limit)
{
    size_t length = strnlen(text, limit);

    while ((text[length] & 0xc0) == 0x80)
        length--;
    html("%.*s%s", (int)length, text, text[length] ? "…" : "");
}

void html_count(size_t count, const char *noun, const char *plural)
{
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%zu", count);

    for (int i = 0; i < length; i++)
        html("%s%.1s", i && (length - i) % 3 == 0 ? "," : "", digits + i);
    html("%s%s%s", *noun ? " " : "", noun, count == 1 ? "" : plural);
}

void html_real_cell(double value, bool sign)
{
    html("<td class=n>");
    if (fabs(value) < 0.005)
        html("0.00");
    else if (!isnan(value))
        html("%s%.2f", sign && value > 0 ? "+" : "", value);
}

void html_sentence(Buf *sentence, bool lead)
{
    if (sentence->length)
        html("<p%s>%s</p>\n", lead ? " class=lead" : "", buf_text(sentence));
    buf_clear(sentence);
}

const char *html_id(Map *ids, const char *scope, const char *name)
{
    Buf id = {0};

    buf_printf(&id, "%.*s-", ID_SCOPE_LIMIT, scope);
    if (strlen(name) <= ID_NAME_LIMIT)
        buf_puts(&id, name);
    else
        buf_printf(&id, "%.*s.%04x", ID_NAME_START, name,
                   (unsigned)(hash_bytes(name, strlen(name)) >> 48));
    for (char *c = id.data; *c; c++)
        if (*c & 0x80 || !(isalnum((unsigned char)*c) || *c == '.' || *c == '-'))
            *c = '_';
    /* No name yields a tilde, and the count of entries is new each time. */
    if (map_find(ids, id.data, id.length))
        buf_printf(&id, "~%zu", ids->count);
    const char *key = map_add(ids, id.data, id.length)->key;
    buf_free(&id);
    return key;
}

void html_begin(const char *kind, const char *subject)
{
    html("<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
         "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
         "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; "
         "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
         "<link rel=icon href=\"data:,\">\n<title>%s%s%s</title>\n",
         subject, *subject ? " · " : "", kind);
    buf_printf(&page, "<style>\n%s%s%s</style>\n", page_css, sweep_css, region_css);
    html("<main>\n<h1><b>uopkit</b> %s</h1>\n", kind);
}

void html_end(void)
{
    buf_printf(&page, "</main>\n<script>\n%s</script>\n</html>\n", page_js);
}
