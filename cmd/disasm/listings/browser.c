#include "browser.h"
#include "fields.h"
#include "operands.h"

#include <ctype.h>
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

/* Only its column tells an instruction from the source, which starts two further left. A
 * line that has both a label and an arrow may be one off. */
static bool is_instruction(const Entry *entry, size_t column)
{
    const char *text = instruction_of(entry);

    return entry->share > 0 || label_length(entry->text) > 0 ||
           (column_of(entry) + 1 - column <= 2 && islower((unsigned char)*text) &&
            !strchr(";{:", text[strlen(text) - 1]));
}

/* A target is a label's offset, or else the name of a function, which may have blanks in it. */
static void write_instruction(Buf *out, const char *text, const Target *target, size_t function)
{
    const Operands operands = read_operands(target, text);
    const char *first = text + word_length(text) + strspn(text + word_length(text), BLANKS);

    if (word_in(text, word_length(text), "data16 cs") && strstr(text, " nop"))
        buf_puts(out, strstr(text, " nop") + 1); /* assemblers refuse the prefixes of padding */
    else if (operands.is_branch && operands.is_address)
        buf_printf(out, "%.*s.L%zu_%" PRIx64, (int)operands.last, text, function, operands.address);
    else if (operands.is_branch && strpbrk(first, ":<") && !strchr("*%", *first) &&
             !strstr(first, "PTR"))
        buf_printf(out, "%.*s\"%.*s\"", (int)(first - text), text, (int)strcspn(first, "\""),
                   first);
    else
        buf_add(out, text, operands.length);
}

double *browser_translate(Buf *out, const Disassembly *disassembly, const Target *target)
{
    const Entry *entries = disassembly->entries, *end = entries + disassembly->count;
    double *shares = xcalloc(end[-1].line + 1, sizeof *shares);
    unsigned long line = 1;
    size_t function = 0, column = 0;

    for (const Entry *entry = entries; entry < end; entry++) {
        for (; line < entry->line; line++)
            buf_putc(out, '\n');
        if (entry->symbol || entry == entries) { /* a longer function has wider labels */
            const Entry *model = entry;

            while (model + 1 < end && !model[1].symbol && model->share == 0 &&
                   label_length(model->text) == 0)
                model++;
            column = model->share > 0 || label_length(model->text) > 0 ? column_of(model) : column;
            function++;
        }
        if (entry->symbol)
            buf_printf(out, "\"%.*s\": ", (int)strcspn(entry->symbol, "\""), entry->symbol);
        if (label_length(entry->text) > 0)
            buf_printf(out, ".L%zu_%.*s: ", function, (int)label_length(entry->text), entry->text);
        if (entry->is_marker)
            buf_printf(out, "// %s", entry->text);
        else if (is_instruction(entry, column))
            write_instruction(out, instruction_of(entry), target, function);
        shares[line] = entry->share;
    }
    buf_putc(out, '\n');
    return shares;
}
