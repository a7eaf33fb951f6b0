#include "events.h"

#include <stdarg.h>
#include <stdlib.h>
#include <yaml.h>

typedef struct {
    const char *name;
    size_t first; /* event */
} Anchor;

typedef struct {
    Events *events;
    Problem *problem;
    size_t open[NESTING_LIMIT]; /* the collections that have not ended */
    size_t depth, nanchors, expanded;
    Anchor anchors[ANCHOR_LIMIT];
    uint32_t line, offset; /* of libyaml's current event */
} Loader;

bool problem_set(Problem *problem, uint32_t line, const char *fmt, ...)
{
    va_list args;

    va_start(args, fmt);
    vsnprintf(problem->cause, sizeof problem->cause, fmt, args);
    va_end(args);
    problem->line = line;
    return false;
}

const Event *event_after(const Event *event)
{
    for (size_t depth = 0;; event++) {
        if (event->kind == EVENT_END)
            depth--;
        else if (event->kind != EVENT_SCALAR)
            depth++;
        if (depth == 0)
            return event + 1;
    }
}

static bool append(Loader *l, Event event)
{
    Events *events = l->events;

    if (events->count == EVENT_LIMIT)
        return problem_set(l->problem, l->line, "more values than the limit of %d", EVENT_LIMIT);
    if (event.kind == EVENT_END) {
        l->depth--;
    } else if (event.kind != EVENT_SCALAR) {
        if (l->depth == NESTING_LIMIT)
            return problem_set(l->problem, l->line, "nested deeper than the limit of %d levels",
                               NESTING_LIMIT);
        l->open[l->depth++] = events->count;
    }
    event.line = l->line;
    event.offset = l->offset;
    RESERVE(events->list, events->capacity, events->count + 1);
    events->list[events->count++] = event;
    return true;
}

static bool note_anchor(Loader *l, const yaml_char_t *name)
{
    if (!name)
        return true;
    if (l->nanchors == ANCHOR_LIMIT)
        return problem_set(l->problem, l->line, "more anchors than the limit of %d", ANCHOR_LIMIT);
    l->anchors[l->nanchors++] =
        (Anchor){arena_strdup(&l->events->texts, (const char *)name), l->events->count};
    return true;
}

static bool expand_alias(Loader *l, const char *name)
{
    size_t found = l->nanchors;

    while (found > 0 && strcmp(l->anchors[found - 1].name, name) != 0)
        found--;
    if (found == 0)
        return problem_set(l->problem, l->line, "the alias *%s has no anchor", name);
    const size_t first = l->anchors[found - 1].first;
    for (size_t i = 0; i < l->depth; i++)
        if (l->open[i] == first)
            return problem_set(l->problem, l->line, "the alias *%s contains itself", name);

    const size_t end = (size_t)(event_after(l->events->list + first) - l->events->list);
    for (size_t i = first; i < end; i++) {
        l->expanded += l->events->list[i].length;
        if (l->expanded > EXPANSION_LIMIT)
            return problem_set(l->problem, l->line, "aliases repeat more than the limit of %d MiB",
                               EXPANSION_LIMIT >> 20);
        if (!append(l, l->events->list[i]))
            return false;
    }
    return true;
}

static bool take_scalar(Loader *l, const yaml_event_t *event)
{
    const size_t length = event->data.scalar.length;

    if (memchr(event->data.scalar.value, '\0', length))
        return problem_set(l->problem, l->line, "a value holds a NUL character");
    return note_anchor(l, event->data.scalar.anchor) &&
           append(l,
                  (Event){.text = arena_copy(&l->events->texts, event->data.scalar.value, length),
                          .length = (uint32_t)length,
                          .kind = EVENT_SCALAR,
                          .plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE});
}

static bool take(Loader *l, const yaml_event_t *event)
{
    l->line = (uint32_t)event->start_mark.line;
    l->offset = (uint32_t)event->start_mark.index;
    switch (event->type) {
    case YAML_DOCUMENT_START_EVENT:
        /* The splitter would have cut here, had the line ended in LF. */
        return l->events->count == 0 ||
               problem_set(l->problem, 0, "lines end in CR alone; save the file with LF or CRLF");
    case YAML_SCALAR_EVENT:
        return take_scalar(l, event);
    case YAML_ALIAS_EVENT:
        return expand_alias(l, (const char *)event->data.alias.anchor);
    case YAML_SEQUENCE_START_EVENT:
        return note_anchor(l, event->data.sequence_start.anchor) &&
               append(l, (Event){.text = "", .kind = EVENT_SEQUENCE});
    case YAML_MAPPING_START_EVENT:
        return note_anchor(l, event->data.mapping_start.anchor) &&
               append(l, (Event){.text = "", .kind = EVENT_MAPPING});
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return append(l, (Event){.text = "", .kind = EVENT_END});
    default:
        return true;
    }
}

static bool explain(const yaml_parser_t *parser, const char *text, size_t length, Problem *problem)
{
    if (parser->error == YAML_MEMORY_ERROR)
        die("out of memory");
    if (parser->error == YAML_READER_ERROR) { /* which has an offset in bytes, and no line */
        uint32_t line = 0;
        for (size_t i = 0; i < parser->problem_offset && i < length; i++)
            line += text[i] == '\n';
        return problem_set(problem, line, "not UTF-8 text: %s", parser->problem);
    }
    /* An open quote or bracket is noticed at the end; where it was opened is of more use. */
    const bool at_end = parser->context && parser->problem_mark.index >= length;
    const yaml_mark_t *mark = at_end ? &parser->context_mark : &parser->problem_mark;
    return problem_set(problem, (uint32_t)mark->line, "%s YAML: %s%s%s",
                       at_end ? "broken or cut-off" : "broken", parser->problem,
                       parser->context ? " " : "", parser->context ? parser->context : "");
}

bool events_parse(Events *events, const char *text, size_t length, Problem *problem)
{
    Loader loader = {.events = events, .problem = problem};
    yaml_parser_t parser;
    bool good = true;

    events->count = 0;
    arena_reset(&events->texts);
    if (!yaml_parser_initialize(&parser))
        die("out of memory");
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, length);
    for (bool ended = false; good && !ended;) {
        yaml_event_t event;
        good = yaml_parser_parse(&parser, &event) ? take(&loader, &event)
                                                  : explain(&parser, text, length, problem);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return good;
}

void events_free(Events *events)
{
    free(events->list);
    arena_free(&events->texts);
}
