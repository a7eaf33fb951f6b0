#include "input.h"

#define NAMED(field) #field, offsetof(PointRow, field)
static const struct {
    const char *name;
    size_t offset;
} fields[] = {{NAMED(mode)},
              {NAMED(cpu)},
              {NAMED(triple)},
              {NAMED(opcode)},
              {NAMED(instructions)},
              {NAMED(snippet)},
              {NAMED(info)},
              {NAMED(file)},
              {NAMED(value)},
              {NAMED(spread)},
              {NAMED(error)},
              {NAMED(machine)},
              {NAMED(cluster)},
              {NAMED(stable)},
              {NAMED(predicted)},
              {NAMED(predicted_bound)},
              {NAMED(from)},
              {NAMED(to)},
              {NAMED(copies)},
              {NAMED(helpers)},
              {NAMED(helper_latency)},
              {NAMED(depends_on_data)},
              {NAMED(blocked)},
              {NAMED(blocker)},
              {NAMED(blockers)},
              {NAMED(probe)},
              {NAMED(amount)},
              {NAMED(setup)},
              {"case", offsetof(PointRow, kind)}};
_Static_assert(COUNT(fields) <= POINT_FIELD_LIMIT, "each field has a column");

static const char **field_at(PointRow *row, size_t offset)
{
    return (const char **)((char *)row + offset);
}

void point_row_open(PointRow *row, const Tsv *in)
{
    row->count = 0;
    for (size_t i = 0; i < COUNT(fields); i++) {
        *field_at(row, fields[i].offset) = "";
        if ((row->columns[row->count] = tsv_find(in, fields[i].name)) >= 0)
            row->offsets[row->count++] = fields[i].offset;
    }
}

void point_row_load(PointRow *row, const Tsv *in)
{
    row->file = in->at.file; /* unless a column names another */
    for (size_t i = 0; i < row->count; i++)
        *field_at(row, row->offsets[i]) = in->fields[row->columns[i]];
}

static bool has_other_opcodes(const char *instructions, size_t length)
{
    for (const char *next = instructions; (next = strchr(next, ';'));) {
        next += strspn(next, "; ");
        if (*next && (strcspn(next, " ;") != length || strncmp(next, instructions, length) != 0))
            return true;
    }
    return false;
}

const char *point_topic(const PointRow *row, Buf *topic)
{
    const char *opcode = *row->instructions ? row->instructions : row->opcode;
    const size_t length = strcspn(opcode, " ;");

    buf_clear(topic);
    if (!length || (!*row->from && !*row->copies && has_other_opcodes(opcode, length)))
        return "";
    buf_puts(topic, row->mode);
    buf_putc(topic, '\t');
    buf_add(topic, opcode, length);
    buf_putc(topic, '\t');
    if (*row->from)
        buf_printf(topic, "%s -> %s", row->from, row->to);
    if (*row->kind)
        buf_printf(topic, " (%s)", row->kind);
    return topic->data;
}
