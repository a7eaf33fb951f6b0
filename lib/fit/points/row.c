/* The fields of a point's row, and its topic. */
#include "input.h"

void point_row_open(PointRow *row, const Tsv *in)
{
    const struct {
        const char *column, **field;
    } all[] = {
        {"mode", &row->mode},
        {"cpu", &row->cpu},
        {"triple", &row->triple},
        {"opcode", &row->opcode},
        {"instructions", &row->instructions},
        {"snippet", &row->snippet},
        {"info", &row->info},
        {"file", &row->file},
        {"value", &row->value},
        {"spread", &row->spread},
        {"error", &row->error},
        {"machine", &row->machine},
        {"cluster", &row->cluster},
        {"stable", &row->stable},
        {"predicted", &row->predicted},
        {"predicted_bound", &row->predicted_bound},
        {"from", &row->from},
        {"to", &row->to},
        {"case", &row->kind},
        {"copies", &row->copies},
        {"helpers", &row->helpers},
        {"helper_latency", &row->helper_latency},
        {"depends_on_data", &row->depends_on_data},
        {"blocked", &row->blocked},
        {"blocker", &row->blocker},
        {"blockers", &row->blockers},
        {"probe", &row->probe},
        {"amount", &row->amount},
        {"setup", &row->setup},
    };
    _Static_assert(COUNT(all) <= POINT_FIELD_LIMIT, "all may be present");

    row->npresent = 0;
    for (size_t i = 0; i < COUNT(all); i++) {
        *all[i].field = "";
        row->present[row->npresent].field = all[i].field;
        row->present[row->npresent].column = tsv_find(in, all[i].column);
        row->npresent += row->present[row->npresent].column >= 0;
    }
}

void point_row_load(PointRow *row, const Tsv *in)
{
    row->file = in->at.file; /* unless a column names another */
    for (size_t i = 0; i < row->npresent; i++)
        *row->present[i].field = in->fields[row->present[i].column];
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
