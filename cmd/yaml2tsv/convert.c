#include "convert.h"

/* How the file's documents are laid out, going by the last one that ended in "...". */
typedef struct {
    bool has_end_marker, has_snippets;
} Layout;

static void write_row(Converter *c)
{
#define RESULT_NAME(constant, name) name,
    static const char *const header[] = {"id", RESULT_COLUMNS(RESULT_NAME) "file"};

    if (c->rows++ == 0)
        tsv_put_row(&c->out, header, COUNT(header) - !c->names_files);
    tsv_put_int(&c->out, (int64_t)c->documents);
    for (size_t i = 0; i < RESULT_COLUMN_COUNT; i++)
        tsv_put(&c->out, buf_text(&c->result.fields[i]));
    if (c->names_files)
        tsv_put(&c->out, c->document.at.file);
    tsv_end(&c->out);
    progress(c->rows, "documents");
}

/* A document that was cut after its last required key still parses. */
static bool check_complete(const Converter *c, Layout *layout, Problem *problem)
{
    const Ending ending = c->document.ending;
    const size_t digits = c->result.fields[RESULT_SNIPPET].length;

    if (ending == END_MARKER) {
        *layout = (Layout){.has_end_marker = true, .has_snippets = digits > 0};
        return true;
    }
    if (digits % 2 || (layout->has_end_marker && ending == END_MID_LINE) ||
        (layout->has_snippets && digits == 0))
        return problem_set(problem, 0, "the document is cut off: no \"...\" line ends it");
    if (ending == END_MID_LINE && c->document.marked)
        warn_at(c->document.at, "no \"...\" line ends the document; it may be cut off");
    return true;
}

/* Whether the file is of another kind altogether, which its first bytes tell. */
static bool refuse_file(const Document *document)
{
    const char *text = buf_text(&document->text);
    const char *hint = file_kind_hint(text, document->text.length);

    if (!hint || file_is_yaml(text, document->text.length))
        return false;
    fail_at(document->at, "not llvm-exegesis YAML: %s", hint);
    return true;
}

static bool has_content(const Events *events)
{
    return events->count > 1 || (events->count == 1 && events->list[0].length > 0);
}

static bool read_document(Converter *c, Layout *layout, Problem *problem)
{
    const Document *document = &c->document;

    if (document->ending == END_TOO_LONG)
        return problem_set(problem, 0, "the document is longer than the limit of %d MiB",
                           DOCUMENT_LIMIT >> 20);
    if (document->ending == END_OVERRUN)
        return problem_set(problem, 0, "the document is cut off: the next one begins in mid-line");
    if (!shapes_parse(&c->shapes, &c->events, document->text.data, document->text.length, problem))
        return false;
    if (!has_content(&c->events))
        return document->ending != END_MID_LINE ||
               problem_set(problem, 0, "the document is cut off after its \"---\"");
    if (c->events.list[0].kind != EVENT_MAPPING)
        return problem_set(problem, 0, "not a result of llvm-exegesis, which is a YAML mapping");
    return result_read(&c->result, c->events.list, problem) && check_complete(c, layout, problem);
}

static void report(const Document *document, const Problem *problem)
{
    const Place at = {document->at.file, document->at.line + problem->line};

    if (document->marked || strstr(buf_text(&document->text), "mode:"))
        fail_at(at, "%s", problem->cause);
    else
        fail_at(document->at, "this text is not llvm-exegesis YAML, whose documents begin with "
                              "\"---\"; if it is assembly or hex, disasm reads it");
}

void convert_file(Converter *c, Lines *lines)
{
    Splitter splitter = {.lines = lines};
    Layout layout = {0};
    bool empty = true;

    for (Problem problem; split_next(&splitter, &c->document);) {
        if (empty && refuse_file(&c->document))
            return;
        if (!read_document(c, &layout, &problem)) {
            c->documents += c->document.marked;
            report(&c->document, &problem);
            empty = false;
        } else if (has_content(&c->events)) {
            c->documents++;
            write_row(c);
            empty = false;
        }
    }
    if (empty)
        fail_at((Place){lines->at.file, 0}, "no results: the input is empty");
}

void converter_free(Converter *c)
{
    buf_free(&c->document.text);
    shapes_free(&c->shapes);
    events_free(&c->events);
    result_free(&c->result);
}
