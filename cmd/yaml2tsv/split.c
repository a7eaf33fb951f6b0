/* Cuts a YAML stream into documents, so that a broken one costs only itself. */
#include "convert.h"

#include "lib/text.h"

static inline bool is_marker(const char *line, const char *marker)
{
    return past_prefix(line, marker) && (line[3] == '\0' || line[3] == ' ' || line[3] == '\t');
}

/* What may stand between documents; the last is a note that llvm-exegesis prints there. */
static bool is_filler(const char *line, size_t length)
{
    const size_t indent = strspn(line, " \t");

    return indent == length || line[indent] == '#' || past_prefix(line, "%YAML") ||
           is_marker(line, "...") || past_prefix(line, "Check generated assembly with");
}

/* A run that was killed in mid-line, with the next run's output appended. */
static bool overruns(const Buf *text, const char *line)
{
    return past_prefix(line, "mode:") && text->length > 4 &&
           !strcmp(text->data + text->length - 4, "---\n") &&
           text->data[text->length - 5] != '\n' && text->data[text->length - 5] != '-';
}

static const char *take_line(Splitter *splitter, size_t *length)
{
    const char *held = splitter->held;

    splitter->held = NULL;
    *length = splitter->held_length;
    return held ? held : lines_next(splitter->lines, length);
}

bool split_next(Splitter *splitter, Document *document)
{
    const char *line;
    size_t length;
    bool too_long = false;

    do
        line = take_line(splitter, &length);
    while (line && is_filler(line, length));
    if (!line)
        return false;
    buf_clear(&document->text);
    document->at = splitter->lines->at;
    document->marked = splitter->overrun || is_marker(line, "---");
    do {
        too_long = too_long || document->text.length + length >= DOCUMENT_LIMIT;
        if (!too_long) {
            /* The line's NUL makes room for its newline. */
            buf_add(&document->text, line, length + 1);
            document->text.data[document->text.length - 1] = '\n';
        }
        /* The reader meets the end of the file only while it looks for a newline. */
        document->ending = splitter->lines->ended ? END_MID_LINE : END_UNMARKED;
        line = take_line(splitter, &length);
        splitter->overrun = line && overruns(&document->text, line);
    } while (line && !splitter->overrun && !is_marker(line, "---") && !is_marker(line, "..."));

    if (splitter->overrun)
        document->ending = END_OVERRUN;
    else if (line && is_marker(line, "..."))
        document->ending = END_MARKER;
    if (too_long)
        document->ending = END_TOO_LONG;
    splitter->held = line;
    splitter->held_length = length;
    return true;
}
