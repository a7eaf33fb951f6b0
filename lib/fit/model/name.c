#include "name.h"

#include "lib/isa/patterns.h"
#include "lib/order.h"
#include "lib/text.h"

#include <ctype.h>
#include <stdlib.h>

static bool cut_ending(char *text, const char *ending)
{
    const size_t length = strlen(text), cut = strlen(ending);
    const bool has_it = length > cut && has_suffix(text, ending);

    if (has_it)
        text[length - cut] = '\0';
    return has_it;
}

static int cut_width(char *stem, bool vector)
{
    static const struct {
        const char *ending;
        int bits;
        bool vector;
    } widths[] = {{"Z128", 128, true}, {"Z256", 256, true}, {"Z", 512, true},  {"Y", 256, true},
                  {"64", 64, false},   {"32", 32, false},   {"16", 16, false}, {"8", 8, false}};

    for (size_t i = 0; i < COUNT(widths); i++)
        if (widths[i].vector == vector && cut_ending(stem, widths[i].ending))
            return widths[i].bits;
    return 0;
}

/* A NEON arrangement such as v4i16 is taken out of the form. */
static void cut_arrangement(Name *name)
{
    char *end;

    if (name->form[0] != 'v' || !isdigit((unsigned char)name->form[1]))
        return;
    const long lanes = strtol(name->form + 1, &end, 10);
    const char *letter = *end ? strchr("bhsd", *end) : NULL;
    const long element = letter ? 8L << strcspn("bhsd", (char[]){*letter, '\0'})
                         : *end ? strtol(end + 1, &end, 10)
                                : 0;
    end += letter != NULL;
    if (end[0] == '_' && end[1] == 'v') /* the arrangement of a wider or narrower operand */
        end += 2 + strspn(end + 2, "0123456789if");
    name->element_bits = (int)element;
    name->bits = (int)(lanes * element);
    memmove(name->form + 1, end, strlen(end) + 1);
}

Name name_parse(const char *opcode)
{
    Name name = {.prefixed = *opcode == 'V'};
    const char *start = opcode + name.prefixed;
    size_t length = strcspn(start, "_abcdefghijklmnopqrstuvwxyz");

    /* LD2Twov4s has the stem LD2Two. */
    for (const char *at = start + length; islower((unsigned char)*at) && !name.prefixed; at++)
        if (at[0] == 'v' && isdigit((unsigned char)at[1]))
            length = (size_t)(at - start);
    snprintf(name.stem, sizeof name.stem, "%.*s", (int)length, start);
    snprintf(name.form, sizeof name.form, "%s", start + length);
    cut_ending(name.form, "_REV");
    cut_ending(name.form, "_Int");
    name.bits = cut_width(name.stem, name.prefixed);
    if (name.bits == 128 || (name.bits == 512 && strlen(name.stem) > 2 && name.stem[0] != 'P' &&
                             name.stem[strlen(name.stem) - 2] == 'S'))
        name.bits = 0; /* as without EVEX, where neither 128 bits nor a scalar has a mark */
    cut_arrangement(&name);
    return name;
}

double stem_likeness(const Name *a, const Name *b)
{
    const size_t length_a = strlen(a->stem), length_b = strlen(b->stem);
    const size_t shorter = MIN(length_a, length_b);
    size_t start = 0, end = 0;

    while (start < shorter && a->stem[start] == b->stem[start])
        start++;
    while (start + end < shorter && a->stem[length_a - 1 - end] == b->stem[length_b - 1 - end])
        end++;
    return shorter ? (double)(start + end) / (double)(length_a + length_b - shorter) : 0;
}

const Opcode *plainer_opcode(Isa *isa, const Opcode *opcode)
{
    static const char *const changes[][2] = {{"kz", ""}, {"k", ""}, {"b", ""}, {"m", "r"}};
    const char *name = opcode->name, *form = name + strcspn(name, "abcdefghijklmnopqrstuvwxyz");
    const Opcode *plainer = NULL;
    char simpler[NAME_SIZE];

    for (size_t i = 0; !plainer && i < COUNT(changes); i++) {
        const char *at = strstr(form, changes[i][0]);
        /* A k that comes first names a mask register, as in KANDWkk. */
        if (!at || (at == form && *at != 'm'))
            continue;
        snprintf(simpler, sizeof simpler, "%.*s%s%s", (int)(at - name), name, changes[i][1],
                 at + strlen(changes[i][0]));
        plainer = isa_find_opcode(isa, simpler);
    }
    return plainer;
}

const Opcode *next_real_opcode(Isa *isa, Cursor *rows)
{
    size_t length;

    for (const char *row; (row = cursor_line(rows, &length));) {
        const Opcode *opcode = isa_find_opcode_n(isa, row, strcspn(row, "\t\n"));
        if (opcode && !(opcode->flags & OPCODE_PSEUDO))
            return opcode;
    }
    return NULL;
}

bool is_lea(const Opcode *opcode)
{
    return past_prefix(opcode->name, "LEA") && opcode->ndefs;
}

bool is_integer_division(const Opcode *opcode)
{
    return name_matches(opcode->name, "DIV[0-9]* IDIV[0-9]*");
}
