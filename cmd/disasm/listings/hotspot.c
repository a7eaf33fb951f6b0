/*
 * What Java's HotSpot prints under -XX:+PrintAssembly or -XX:CompileCommand=print:
 *
 *     Compiled method (c2)    1242  394 %           Fold::fold @ 10 (38 bytes)
 *     [MachCode]
 *       0x00007fed994f34a0: ;   {runtime_call os::breakpoint()}
 *       0x00007fed994f34a0: e81b 40f3 | 0f66 6666 | 0f1f 8400
 *     [/MachCode]
 *
 * Those are bytes in memory's order, with no regard for instructions. With the hsdis library the
 * brackets say Disassembly, and each line has an instruction's text instead.
 */
#include "disassembly.h"
#include "fields.h"

enum { WORD_SIZE = 4 };

static const char title[] = "Compiled method (";

bool is_hotspot(const char *text)
{
    const char *found = strstr(text, title);

    return found && (strstr(found, "\n[MachCode]") || strstr(found, "\n[Disassembly]"));
}

/* The word with "::" in it, or NULL. */
static const char *method_name(Disassembly *out, const char *line)
{
    const char *colons = strstr(line, "::"), *start = colons ? back_until(line, colons, " ") : NULL;

    return start ? arena_copy(&out->arena, start, strcspn(start, BLANKS)) : NULL;
}

static void add_entry(Disassembly *out, Entry *next)
{
    PUSH(out->entries, out->count, *next);
    *next = (Entry){.line = next->line, .address = next->address + next->size, .text = ""};
}

static void read_words(Disassembly *out, Entry *next, const char *text)
{
    while (starts_with_bytes(text)) {
        next->size += (uint8_t)read_bytes(&text, next->bytes + next->size, WORD_SIZE - next->size);
        text += strspn(text, BLANKS "|");
        if (next->size == WORD_SIZE || !starts_with_bytes(text))
            add_entry(out, next);
    }
}

void hotspot_parse(Disassembly *out, const char *text)
{
    Entry next = {.text = ""};
    SCOPED(buf_free) Buf copy = {0};
    bool in_code = false;
    Address address;

    *out = (Disassembly){.has_title = true, .is_unbroken = !strstr(text, "\n[Disassembly]")};
    out->has_bytes = out->is_unbroken;
    for (; *text; text = line_after(text)) {
        const char *line = plain_line(&copy, text, strcspn(text, ";\r\n"));

        next.line++;
        if (strstr(line, title))
            next.symbol = method_name(out, line);
        if (past_prefix(line, "[MachCode]") || past_prefix(line, "[Disassembly]"))
            in_code = next.starts_piece = true;
        in_code &= !past_prefix(line, "[/");
        next.follows_gap |= *line == '['; /* such as [Exception Handler] */
        if (!in_code || !read_address(after_blanks(line), &address) || !*address.rest)
            continue;
        next.address = address.value;
        next.has_address = true;
        if (out->has_bytes) {
            read_words(out, &next, address.rest);
        } else {
            next.text = arena_strdup(&out->arena, address.rest);
            add_entry(out, &next);
        }
    }
}
