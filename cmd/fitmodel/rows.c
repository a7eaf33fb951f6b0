/* The fit as a patch. Rows that set the same value are joined, so that the patch stays short. */
#include "fit.h"

#include "lib/fit/rows.h"
#include "lib/order.h"

#include <stdlib.h>

enum { NAMES_WIDTH = 400 }; /* bytes of names in a row, so that a difference can be read */

static int by_class(const void *left, const void *right)
{
    const Form *a = *(const Form *const *)left, *b = *(const Form *const *)right;

    return a->class->id != b->class->id ? a->class->id - b->class->id : COMPARE(a, b);
}

static int by_value(const void *left, const void *right)
{
    const Row *a = *(const Row *const *)left, *b = *(const Row *const *)right;
    const double figure_a = strtod(a->value, NULL), figure_b = strtod(b->value, NULL);

    ORDER_BY(a->field, b->field);
    ORDER_BY(b->by_class, a->by_class);
    ORDER_BY(figure_a, figure_b);
    return a->value != b->value ? strcmp(a->value, b->value)
                                : strcmp(a->subject->opcode->name, b->subject->opcode->name);
}

static void put_rows(Row *const rows[], size_t count, Buf *text)
{
    for (size_t i = 0; i < count;) {
        const Row *first = rows[i];
        const size_t start = text->length;
        buf_puts(text, first->by_class ? "class" : "opcode");
        for (; i < count && rows[i]->field == first->field && rows[i]->value == first->value &&
               rows[i]->by_class == first->by_class && text->length - start <= NAMES_WIDTH;
             i++)
            buf_printf(text, "%c%s", rows[i] == first ? '\t' : ' ',
                       first->by_class ? rows[i]->subject->class->name
                                       : rows[i]->subject->opcode->name);
        buf_printf(text, "\t%s\t%s\n", field_names[first->field], first->value);
    }
}

void write_rows(const Forms *forms, Buf *text)
{
    OWNED const Form **sorted = xcalloc(forms->count, sizeof *sorted);
    OWNED Subject *subjects = xcalloc(forms->count, sizeof *subjects);
    SCOPED(rows_free) Rows rows = {0};

    for (size_t i = 0; i < forms->count; i++)
        sorted[i] = &forms->items[i];
    qsort(sorted, forms->count, sizeof *sorted, by_class);
    for (size_t first = 0, end = 0; first < forms->count; first = end) {
        for (; end < forms->count && sorted[end]->class->id == sorted[first]->class->id; end++)
            subjects[end] = (Subject){.opcode = sorted[end]->opcode,
                                      .class = sorted[end]->class,
                                      .prior = sorted[end]->prior,
                                      .fitted = sorted[end]->fitted};
        for (Field field = 0; field < FIELD_COUNT; field++)
            rows_choose(&rows, forms->model, subjects + first, end - first, field);
    }
    if (rows.count)
        qsort(rows.list, rows.count, sizeof *rows.list, by_value);
    put_rows(rows.list, rows.count, text);
}
