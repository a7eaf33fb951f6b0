#include "html.h"

#include <ctype.h>
#include <stdarg.h>

extern const char page_css[], sweep_css[], simulation_css[], whole_css[];
extern const char pack_js[], table_js[], sweep_js[], flame_js[], page_js[];

/* In an id, a longer name is its start and a hash; those of classes run to hundreds of bytes. */
enum { ID_SCOPE_LIMIT = 64, ID_NAME_LIMIT = 40, ID_NAME_START = 24 };

static FILE *page;

void html_divert(FILE *file)
{
    page = file;
}

/* A page is millions of short pieces, for which fwrite() is slow. */
static void put_escaped(const char *text, size_t length)
{
    for (; length && *text; length--, text++) {
        const char *entity = *text == '&'   ? "&amp;"
                             : *text == '<' ? "&lt;"
                             : *text == '>' ? "&gt;"
                             : *text == '"' ? "&quot;"
                                            : NULL;
        if (entity)
            fputs(entity, page);
        else
            putc_unlocked(*text, page);
    }
}

void html(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    for (const char *at = format; *at; at++) {
        if (*at != '%') {
            putc_unlocked(*at, page);
            continue;
        }
        at++;
        int precision = -1;
        if (*at == '.') {
            precision = at[1] == '*' ? va_arg(args, int) : at[1] - '0';
            at += 2;
        }
        if (*at == '%')
            putc('%', page);
        else if (*at == 's')
            put_escaped(va_arg(args, const char *), (size_t)precision);
        else if (*at == 'f')
            fprintf(page, "%.*f", precision, va_arg(args, double));
        else if (*at == 'd')
            fprintf(page, "%d", va_arg(args, int));
        else if (*at++ == 'z')
            fprintf(page, "%zu", va_arg(args, size_t));
        else
            fprintf(page, "%ld", va_arg(args, long));
    }
    va_end(args);
}

void html_real_cell(double value)
{
    html("<td class=n>%s", fixed(value).text);
}

/* Code stands between backquotes. */
static void write_sentence(const char *text, size_t length)
{
    for (const char *end = text + length, *open, *close; text < end; text = close + 1) {
        open = memchr(text, '`', (size_t)(end - text));
        if (!open || !(close = memchr(open + 1, '`', (size_t)(end - open - 1)))) {
            put_escaped(text, (size_t)(end - text));
            return;
        }
        html("%.*s<code>%.*s</code>", (int)(open - text), text, (int)(close - open - 1), open + 1);
    }
}

/* Each line is an element of its own. */
static void write_lines(const char *class, const char *lines, size_t limit)
{
    for (; *lines && limit--; lines += strcspn(lines, "\n") + 1) {
        const size_t length = strcspn(lines, "\t\n");
        html("<p class=%s>", class);
        write_sentence(lines, length);
        if (lines[length] == '\t')
            html(" <a href=\"#%.*s\">Show it</a>", (int)strcspn(lines + length + 1, "\n"),
                 lines + length + 1);
        html("</p>\n");
    }
}

void html_answer(Answer answer, bool lead)
{
    const char *facts = buf_text(&answer.facts), *others = strchr(facts, '\n');

    write_lines(lead ? "lead" : "fact", facts, 1);
    write_lines("caution", buf_text(&answer.cautions), SIZE_MAX);
    write_lines("fact", others ? others + 1 : "", SIZE_MAX);
    answer_free(&answer);
}

void html_notes(const char *about, const char *terms)
{
    if (!*about && !*terms)
        return;
    html("<p class=note>%s", about);
    while (*terms) {
        const int term = (int)strcspn(terms, "\t\n"), line = (int)strcspn(terms, "\n");
        html(" <span><dfn>%.*s</dfn>: %.*s.</span>", term, terms, line - term - (term < line),
             terms + term + 1);
        terms += line + (terms[line] != '\0');
    }
    html("</p>\n");
}

const char *html_id(Map *ids, const char *scope, const char *name)
{
    SCOPED(buf_free) Buf id = {0};

    buf_printf(&id, "%.*s-", ID_SCOPE_LIMIT, scope);
    if (strlen(name) <= ID_NAME_LIMIT)
        buf_puts(&id, name);
    else
        buf_printf(&id, "%.*s.%04x", ID_NAME_START, name,
                   (unsigned)(hash_bytes(name, strlen(name)) >> 48));
    for (char *c = id.data; *c; c++)
        if (*c & 0x80 || !(isalnum((unsigned char)*c) || *c == '.' || *c == '-'))
            *c = '_';
    /* No name yields a tilde. */
    size_t *uses = map_object(ids, id.data, id.length, sizeof *uses);
    if (++*uses > 1)
        buf_printf(&id, "~%zu", *uses);
    return map_add(ids, id.data, id.length)->key;
}

void html_begin(const char *kind, const char *subject)
{
    page = stdout;
    html("<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
         "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
         "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; "
         "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
         "<link rel=icon href=\"data:,\">\n<title>%s%s%s</title>\n",
         subject, *subject ? " · " : "", kind);
    printf("<style>\n%s%s%s%s</style>\n", page_css, sweep_css, simulation_css, whole_css);
    html("<main>\n<h1><b>uopkit</b> %s</h1>\n", kind);
}

void html_end(void)
{
    printf("</main>\n<script type=module>\n%s%s%s%s%s</script>\n</html>\n", pack_js, table_js,
           sweep_js, flame_js, page_js);
}
