/* The fit as a patch: a row on a class where all its opcodes have changed, and else rows on
 * opcodes. */
#include "fit.h"

#include "lib/text.h"

#include <stdlib.h>

enum { NAMES_WIDTH = 400 }; /* bytes of names in a row, so that a difference can be read */

/* Each appends the field's value if the fit has changed it. */
typedef void Speller(const Forms *forms, const Form *form, Buf *value);

static void spell_latency(const Forms *forms, const Form *form, Buf *value)
{
    char number[NUMBER_SIZE];

    (void)forms;
    if (form->fitted.figures[LATENCY] != form->prior.figures[LATENCY])
        buf_puts(value, format_real(number, form->fitted.figures[LATENCY], 1));
}

static void spell_advances(const Forms *forms, const Form *form, Buf *value)
{
    const Advances *advances = &form->fitted.advances;

    (void)forms;
    for (size_t read = 0; read < READ_LIMIT && advances->known; read++)
        if (advances->cycles[read])
            buf_printf(value, "%s%zu=%d", value->length ? " " : "", read, advances->cycles[read]);
    if (advances->known && !value->length && form->class->nadvances)
        buf_puts(value, "none");
}

static void spell_uops(const Forms *forms, const Form *form, Buf *value)
{
    (void)forms;
    if (form->fitted.ports.uops != form->prior.ports.uops)
        buf_printf(value, "%d", form->fitted.ports.uops);
}

static void spell_resources(const Forms *forms, const Form *form, Buf *value)
{
    if (!ports_equal(&form->fitted.ports, &form->prior.ports))
        ports_write(forms->model, &form->fitted.ports, value);
}

typedef struct {
    const Form *form;
    const char *value; /* interned; "" if unchanged */
    bool by_class;     /* the row is on its class, and stands for `form` and those that agree */
    bool covered;
} Change;

static int by_class_and_value(const void *left, const void *right)
{
    const Change *a = left, *b = right;

    if (a->form->class->id != b->form->class->id)
        return a->form->class->id - b->form->class->id;
    return a->value != b->value ? strcmp(a->value, b->value)
                                : (a->form > b->form) - (a->form < b->form);
}

static int by_row(const void *left, const void *right)
{
    const Change *a = left, *b = right;
    const double figure_a = strtod(a->value, NULL), figure_b = strtod(b->value, NULL);

    if (a->by_class != b->by_class)
        return b->by_class - a->by_class;
    if (figure_a != figure_b)
        return figure_a < figure_b ? -1 : 1;
    return a->value != b->value ? strcmp(a->value, b->value)
                                : (a->form > b->form) - (a->form < b->form);
}

/* The changes of one class, sorted by value. The commonest goes to the class, unless that would
 * reach an opcode that is to stay, or one that the core's own rows go on to multiply. */
static void choose_class_row(Model *model, Change *changes, size_t count)
{
    size_t best = 0, most = 1;

    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && changes[end].value == changes[first].value; end++) {
            const Form *form = changes[end].form;
            if (!*changes[end].value || form->class->passes || !form->class->valid ||
                form->class->id != form->opcode->class_id)
                return;
        }
        if (end - first > most) {
            best = first;
            most = end - first;
        }
    }
    if (most == 1 || !*changes->form->class->name ||
        class_name_is_shared(model, changes->form->class))
        return;
    changes[best].by_class = true;
    for (size_t i = 1; i < most; i++)
        changes[best + i].covered = true;
}

static void put_rows(const Change *changes, size_t count, const char *field, Buf *rows)
{
    const Change *last = NULL;
    size_t start = 0;

    for (const Change *change = changes; change <= changes + count; change++) {
        if (change < changes + count && (!*change->value || change->covered))
            continue;
        if (last && (change == changes + count || change->value != last->value ||
                     change->by_class != last->by_class || rows->length - start > NAMES_WIDTH)) {
            buf_printf(rows, "\t%s\t%s\n", field, last->value);
            last = NULL;
        }
        if (change == changes + count)
            break;
        if (!last)
            start = rows->length;
        buf_puts(rows, last ? " " : change->by_class ? "class\t" : "opcode\t");
        buf_puts(rows, change->by_class ? change->form->class->name : change->form->opcode->name);
        last = change;
    }
}

static void write_field(const Forms *forms, const char *field, Speller *spell, Buf *rows)
{
    Change *changes = xcalloc(forms->count + 1, sizeof *changes);
    Map values = {0};
    Buf value = {0};

    for (size_t i = 0; i < forms->count; i++) {
        buf_clear(&value);
        spell(forms, &forms->items[i], &value);
        changes[i] = (Change){.form = &forms->items[i],
                              .value = map_add(&values, buf_text(&value), value.length)->key};
    }
    qsort(changes, forms->count, sizeof *changes, by_class_and_value);
    for (size_t first = 0, end = 0; first < forms->count; first = end) {
        while (end < forms->count && changes[end].form->class->id == changes[first].form->class->id)
            end++;
        choose_class_row(forms->model, changes + first, end - first);
    }
    qsort(changes, forms->count, sizeof *changes, by_row);
    put_rows(changes, forms->count, field, rows);
    map_free(&values);
    buf_free(&value);
    free(changes);
}

void write_rows(const Forms *forms, Buf *rows)
{
    write_field(forms, "latency", spell_latency, rows);
    write_field(forms, "advances", spell_advances, rows);
    write_field(forms, "uops", spell_uops, rows);
    write_field(forms, "resources", spell_resources, rows);
}
