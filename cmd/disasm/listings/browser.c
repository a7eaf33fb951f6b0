/* perf annotate's browser, and --stdio2, show labels in place of addresses. */
#include "disassembly.h"
#include "fields.h"

#include <inttypes.h>

static size_t label_length(const char *text)
{
    const size_t digits = hex_length(text);

    return digits > 0 && text[digits] == ':' && text[digits + 1] == ' ' ? digits : 0;
}

static const char *instruction_of(const Entry *entry)
{
    return after_arrows(entry->text + label_length(entry->text) + (label_length(entry->text) > 0));
}

static size_t column_of(const Entry *entry)
{
    return entry->column + (size_t)(instruction_of(entry) - entry->text);
}

static bool is_surely_code(const Entry *entry)
{
    return entry->share > 0 || label_length(entry->text) > 0;
}

/* Only its column tells an instruction from the source, which starts two further left. A
 * line that has both a label and an arrow may be one off. */
static bool is_instruction(const Entry *entry, size_t column)
{
    const char *text = instruction_of(entry);

    return is_surely_code(entry) ||
           (column_of(entry) + 1 - column <= 2 && islower((unsigned char)*text) &&
            !strchr(";{:", text[strlen(text) - 1]));
}

/* A target is a label's offset, or else the name of a function, which may have blanks in it. */
static void write_instruction(Buf *out, const char *text, const Target *target, size_t function)
{
    const Operands operands = read_operands(target, text);
    const char *first = after_word(word_at(text));

    if (first_word_is(text, "data16 cs") && strstr(text, " nop"))
        buf_puts(out, strstr(text, " nop") + 1); /* assemblers refuse the prefixes of padding */
    else if (operands.is_branch && operands.is_address)
        buf_printf(out, "%.*s.L%zu_%" PRIx64, (int)(operands.last - text), text, function,
                   operands.address);
    else if (operands.is_branch && strpbrk(first, ":<") && !strchr("*%", *first) &&
             !strstr(first, "PTR"))
        buf_printf(out, "%.*s\"%.*s\"", (int)(first - text), text, (int)strcspn(first, "\""),
                   first);
    else
        buf_add(out, text, operands.code.length);
}

void read_browser(const Request *request, const Disassembly *disassembly, Rows *rows)
{
    const Entry *entries = disassembly->entries, *end = entries + disassembly->count;
    Request told = *request;
    SCOPED(buf_free) Buf text = {0};
    OWNED double *shares = xcalloc(end[-1].line + 1, sizeof *shares);
    unsigned long line = 1;
    size_t function = 0, column = 0;

    for (const Entry *entry = entries; entry < end; entry++) {
        for (; line < entry->line; line++)
            buf_putc(&text, '\n');
        if (entry->symbol || entry == entries) { /* a longer function has wider labels */
            const Entry *model = entry;

            while (model + 1 < end && !model[1].symbol && !is_surely_code(model))
                model++;
            column = is_surely_code(model) ? column_of(model) : column;
            function++;
        }
        if (entry->symbol)
            buf_printf(&text, "\"%.*s\": ", (int)strcspn(entry->symbol, "\""), entry->symbol);
        if (label_length(entry->text) > 0)
            buf_printf(&text, ".L%zu_%.*s: ", function, (int)label_length(entry->text),
                       entry->text);
        if (entry->is_marker)
            buf_printf(&text, "// %s", entry->text);
        else if (is_instruction(entry, column))
            write_instruction(&text, instruction_of(entry), disassembly->target, function);
        shares[line] = entry->share;
    }
    buf_putc(&text, '\n');
    told.target = disassembly->target;
    told.target_given = true;
    read_assembly(&told, buf_text(&text), shares, rows);
}
