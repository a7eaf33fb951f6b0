#include "result.h"

#include "lib/order.h"
#include "lib/text.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum { FLATTENED_LIMIT = 1024 * 1024 }; /* bytes in one key=value list */

typedef enum { AS_TEXT, AS_LIST, AS_KEY, AS_MEASUREMENTS } Form;

typedef struct {
    const char *name;
    bool in_key; /* it belongs under "key:" */
    bool required;
    Form form;
    ResultColumn column;
} Field;

/* In the order of today's files, and then what older versions wrote. */
static const Field known_fields[] = {
    {"mode", false, true, AS_TEXT, RESULT_MODE},
    {"key", false, true, AS_KEY, RESULT_COLUMN_COUNT},
    {"instructions", true, false, AS_LIST, RESULT_INSTRUCTIONS},
    {"config", true, false, AS_TEXT, RESULT_CONFIG},
    {"register_initial_values", true, false, AS_LIST, RESULT_REGISTER_VALUES},
    {"cpu_name", false, true, AS_TEXT, RESULT_CPU},
    {"llvm_triple", false, true, AS_TEXT, RESULT_TRIPLE},
    {"min_instructions", false, false, AS_TEXT, RESULT_MIN_INSTRUCTIONS},
    {"measurements", false, true, AS_MEASUREMENTS, RESULT_MEASUREMENTS},
    {"error", false, true, AS_TEXT, RESULT_ERROR},
    {"info", false, false, AS_TEXT, RESULT_INFO},
    {"assembled_snippet", false, false, AS_TEXT, RESULT_SNIPPET},
    {"num_repetitions", false, false, AS_TEXT, RESULT_MIN_INSTRUCTIONS},
    {"opcode_name", true, false, AS_TEXT, RESULT_OPCODE},
    {"mode", true, false, AS_TEXT, RESULT_MODE},
};

typedef struct {
    Buf *fields, *path;
    Problem *problem;
    const Event *found[COUNT(known_fields)]; /* each one's value */
    bool filled[RESULT_COLUMN_COUNT + 1];
} Reader;

typedef struct {
    const Event *key, *debug_string, *value, *snippet_value, *counters;
} Measurement;

static inline bool is(const Event *event, const char *word)
{
    return event->length && *event->text == *word && event->length == strlen(word) &&
           !memcmp(event->text, word, event->length);
}

static bool is_null(const Event *event)
{
    return event->plain && (event->length == 0 || is(event, "~") || is(event, "null"));
}

static void add_text(Buf *buf, const Event *event)
{
    if (!is_null(event))
        buf_add(buf, event->text, event->length);
}

/* Adds a name for a key=value list, where a space or an equals sign would end it. */
static void add_name(Buf *buf, const Event *event)
{
    buf_add(buf, event->text, event->length);
    for (char *p = buf->data + buf->length - event->length; *p; p++)
        if (*p == ' ' || *p == '=')
            *p = '_';
}

static bool expect(Reader *r, const Event *event, EventKind kind, const char *what)
{
    static const char *const kinds[] = {"a single value", "a list", "a mapping"};

    return event->kind == kind ||
           problem_set(r->problem, event->line, "%s must be %s", what, kinds[kind]);
}

/* Adds PATH=value to the list for each scalar under `value`. */
static bool flatten(Reader *r, Buf *list, const Event *value)
{
    const size_t base = r->path->length;

    if (list->length > FLATTENED_LIMIT)
        return problem_set(r->problem, value->line, "unknown fields exceed the limit of %d MiB",
                           FLATTENED_LIMIT >> 20);
    if (value->kind == EVENT_SCALAR || value[1].kind == EVENT_END) {
        buf_printf(list, "%s%.*s=", list->length ? " " : "", (int)base, r->path->data);
        add_text(list, value);
        return true;
    }
    size_t index = 0;
    for (const Event *item = value + 1; item->kind != EVENT_END; item = event_after(item)) {
        r->path->length = base;
        buf_puts(r->path, base ? "." : "");
        if (value->kind == EVENT_SEQUENCE)
            buf_printf(r->path, "%zu", index++);
        else if (expect(r, item, EVENT_SCALAR, "a key"))
            add_name(r->path, item++);
        else
            return false;
        if (!flatten(r, list, item))
            return false;
    }
    return true;
}

/* It goes under the path so far. */
static bool keep_unknown(Reader *r, const Event *key)
{
    add_name(r->path, key);
    return flatten(r, &r->fields[RESULT_EXTRA], key + 1);
}

static bool read_list(Reader *r, const Field *field, const Event *list)
{
    const char *separator = field->column == RESULT_INSTRUCTIONS ? "; " : " ";

    if (!expect(r, list, EVENT_SEQUENCE, field->name))
        return false;
    for (const Event *item = list + 1; item->kind != EVENT_END; item++) {
        if (!expect(r, item, EVENT_SCALAR, "an item of this list"))
            return false;
        buf_puts(&r->fields[field->column], item > list + 1 ? separator : "");
        add_text(&r->fields[field->column], item);
    }
    return true;
}

static bool is_plain_decimal(const char *text, size_t length)
{
    size_t points = 0;

    if (length == 0 || length > DBL_MAX_10_EXP || (text[0] == '0' && length > 1 && text[1] != '.'))
        return false;
    for (size_t i = 0; i < length; i++)
        if ((text[i] < '0' || text[i] > '9') &&
            (text[i] != '.' || points++ || i == 0 || i == length - 1))
            return false;
    return true;
}

/* The fewest decimal places that keep the value. */
static int places_needed(double value)
{
    char text[32];
    int digits = -1;

    do
        snprintf(text, sizeof text, "%.*e", ++digits, value);
    while (strtod(text, NULL) != value);
    const int places = digits - (int)strtol(strchr(text, 'e') + 1, NULL, 10);
    return MAX(places, 0);
}

/* Appends a decimal that reads back as the same double, or nan, inf or -inf.
 * False if the text is none of YAML's spellings of a number. */
static bool number_append(Buf *out, const char *text, size_t length)
{
    char copy[NUMBER_SIZE];
    double value;

    if (is_plain_decimal(text, length)) {
        buf_add(out, text, length);
        return true;
    }
    if (length >= sizeof copy)
        return false;
    snprintf(copy, sizeof copy, "%.*s", (int)length, text);
    char *point = copy + (*copy == '-' || *copy == '+');
    if (*point == '.' && isalpha((unsigned char)point[1])) /* .nan and .inf */
        memmove(point, point + 1, strlen(point));
    if (!parse_real(copy, &value))
        return false;
    if (isfinite(value))
        buf_printf(out, "%.*f", places_needed(value), value);
    else
        buf_puts(out, isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
    return true;
}

static bool add_number(Reader *r, ResultColumn column, const Event *number)
{
    return number_append(&r->fields[column], number->text, number->length) ||
           problem_set(r->problem, number->line, "the value \"%.*s\" is not a number",
                       (int)number->length, number->text);
}

static bool find_parts(Reader *r, const Event *mapping, size_t index, Measurement *m)
{
    *m = (Measurement){0};
    for (const Event *key = mapping + 1; key->kind != EVENT_END; key = event_after(key + 1)) {
        const Event **part = is(key, "key")                   ? &m->key
                             : is(key, "value")               ? &m->value
                             : is(key, "per_snippet_value")   ? &m->snippet_value
                             : is(key, "validation_counters") ? &m->counters
                             : is(key, "debug_string")        ? &m->debug_string
                                                              : NULL;
        if (!expect(r, key, EVENT_SCALAR, "a key"))
            return false;
        if (part && *part)
            return problem_set(r->problem, key->line, "the measurement has \"%.*s\" twice",
                               (int)key->length, key->text);
        if (part) {
            *part = key + 1;
            continue;
        }
        /* To YAML, "value: 1,5" is the value 1 and a key 5. */
        if (key->length && *key->text >= '0' && *key->text <= '9' && is_null(key + 1))
            return problem_set(r->problem, key->line, "a number has a comma; write 1.5, not 1,5");
        buf_format(r->path, "measurements.%zu.", index);
        if (!keep_unknown(r, key))
            return false;
    }
    return true;
}

static bool read_measurement(Reader *r, const Event *mapping, size_t index, bool alone)
{
    Buf *list = &r->fields[RESULT_MEASUREMENTS];
    Measurement m;

    if (!expect(r, mapping, EVENT_MAPPING, "a measurement") || !find_parts(r, mapping, index, &m))
        return false;
    /* Until late 2018 the key was a resource's number, and debug_string its name. */
    const Event *name = m.debug_string && m.debug_string->length ? m.debug_string : m.key;
    if (!name || !name->length || !m.value)
        return problem_set(r->problem, mapping->line, "a measurement needs a key and a value");
    if (index)
        buf_putc(list, ' ');
    add_name(list, name);
    buf_putc(list, '=');
    if (!add_number(r, RESULT_MEASUREMENTS, m.value))
        return false;

    const char *mode = buf_text(&r->fields[RESULT_MODE]);
    const bool headline =
        !strcasecmp(mode, "uops") ? is(name, "NumMicroOps") : alone || is(name, mode);
    if (headline && r->fields[RESULT_VALUE].length == 0) {
        add_number(r, RESULT_VALUE, m.value);
        if (m.snippet_value && !add_number(r, RESULT_SNIPPET_VALUE, m.snippet_value))
            return false;
    }
    if (!m.counters || m.counters->kind == EVENT_SCALAR || m.counters[1].kind == EVENT_END)
        return true;
    buf_clear(r->path);
    if (!alone)
        add_name(r->path, name);
    return flatten(r, &r->fields[RESULT_VALIDATION_COUNTERS], m.counters);
}

static bool read_measurements(Reader *r, const Event *list)
{
    size_t index = 0;

    if (!expect(r, list, EVENT_SEQUENCE, "measurements"))
        return false;
    for (const Event *item = list + 1, *next; item->kind != EVENT_END; item = next, index++) {
        next = event_after(item);
        if (!read_measurement(r, item, index, index == 0 && next->kind == EVENT_END))
            return false;
    }
    return true;
}

static bool find_fields(Reader *r, const Event *mapping, bool in_key)
{
    for (const Event *key = mapping + 1; key->kind != EVENT_END; key = event_after(key + 1)) {
        const Field *field = known_fields, *end = field + COUNT(known_fields);
        if (!expect(r, key, EVENT_SCALAR, "a key"))
            return false;
        while (field < end && (field->in_key != in_key || !is(key, field->name)))
            field++;
        if (field == end) {
            buf_format(r->path, "%s", in_key ? "key." : "");
            if (!keep_unknown(r, key))
                return false;
            continue;
        }
        if (r->filled[field->column])
            return problem_set(r->problem, key->line,
                               "\"%s\" is given twice; is a \"---\" line missing?", field->name);
        r->filled[field->column] = true;
        r->found[field - known_fields] = key + 1;
        if (field->form == AS_KEY && !is_null(key + 1) &&
            !(expect(r, key + 1, EVENT_MAPPING, "key") && find_fields(r, key + 1, true)))
            return false;
    }
    return true;
}

static bool read_field(Reader *r, const Field *field, const Event *value)
{
    if (!value || is_null(value) || field->form == AS_KEY || field->form == AS_MEASUREMENTS)
        return true;
    if (field->form == AS_LIST)
        return read_list(r, field, value);
    add_text(&r->fields[field->column], value);
    return expect(r, value, EVENT_SCALAR, field->name);
}

bool result_read(Result *result, const Event *top, Problem *problem)
{
    Reader r = {.fields = result->fields, .path = &result->path, .problem = problem};
    const Event *measurements = NULL;

    for (size_t i = 0; i < RESULT_COLUMN_COUNT; i++)
        buf_clear(&result->fields[i]);
    if (!find_fields(&r, top, false))
        return false;
    for (size_t i = 0; i < COUNT(known_fields); i++) {
        const Field *field = &known_fields[i];
        if (field->required && !r.filled[field->column])
            return problem_set(problem, 0, "no \"%s\": cut off, or not from llvm-exegesis",
                               field->name);
        if (!read_field(&r, field, r.found[i]))
            return false;
        if (field->form == AS_MEASUREMENTS)
            measurements = r.found[i];
    }
    /* Last, because the mode says which of them is the row's value. */
    if (measurements && !is_null(measurements) && !read_measurements(&r, measurements))
        return false;

    const char *instructions = buf_text(&r.fields[RESULT_INSTRUCTIONS]);
    instructions += strspn(instructions, " ");
    if (r.fields[RESULT_OPCODE].length == 0)
        buf_add(&r.fields[RESULT_OPCODE], instructions, strcspn(instructions, " ;"));
    return r.fields[RESULT_OPCODE].length || r.fields[RESULT_ERROR].length ||
           problem_set(problem, 0, "the key has neither instructions nor opcode_name");
}

void result_free(Result *result)
{
    for (size_t i = 0; i < RESULT_COLUMN_COUNT; i++)
        buf_free(&result->fields[i]);
    buf_free(&result->path);
}
