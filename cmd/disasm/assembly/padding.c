/*
 * The part of the pre-pass that works out how far addresses are real. All code goes into one
 * section, so the text is cut into runs, each of which is also contiguous in the user's own
 * object. A section's first run is laid out as there, if it starts on its largest boundary. Of a
 * later run, we know only the boundary that it starts with.
 */
#include "passes.h"

#include "lib/order.h"

#include <stdlib.h>

enum { BOUNDARY_LIMIT = 4096 };

typedef struct {
    unsigned long boundary; /* 0 if it is no plain number within the limit */
    unsigned long most;     /* bytes to skip; 0 for any number */
} Padding;

/* .align counts bytes on x86, unless for Mach-O, and is an exponent elsewhere. */
static Padding read_padding(const Assembly *assembly, const Statement *statement)
{
    const bool counts_bytes = statement_is(statement, ".balign*") ||
                              (statement_is(statement, ".align") &&
                               assembly->target->byte_aligned && !assembly->is_mach_o);
    char *rest;
    const unsigned long number = strtoul(statement_operands(statement), &rest, 0);
    const char *third = *rest == ',' ? strchr(rest + 1, ',') : NULL;
    const unsigned long boundary = counts_bytes ? number : 1UL << MIN(number, 31);

    if ((*rest && *rest != ',') || boundary > BOUNDARY_LIMIT || (boundary & (boundary - 1)) != 0)
        return (Padding){0};
    return (Padding){boundary, third ? strtoul(third + 1, NULL, 0) : 0};
}

/* The filling is left to the assembler, which chooses no-ops. */
static void write_padding(Assembly *assembly, Statement *statement, Padding padding)
{
    statement->text =
        padding.most > 0 && padding.most < padding.boundary
            ? arena_printf(&assembly->arena, ".balign %lu,,%lu", padding.boundary, padding.most)
            : arena_printf(&assembly->arena, ".balign %lu", padding.boundary);
}

/* The run starts with a statement that has bytes. Gives the index after it. */
static size_t align_run(Assembly *assembly, size_t first, bool starts_section, bool starts_file)
{
    Statement *statements = assembly->statements;
    const Padding lead = statements[first].role == PADDING
                             ? read_padding(assembly, &statements[first])
                             : (Padding){0};
    unsigned long largest = 0,
                  alignment = lead.most == 0 || lead.most + 1 >= lead.boundary ? lead.boundary : 0;
    size_t end = first;

    for (; end < assembly->count && !statements[end].loses_bytes; end++) {
        if (is_placed(&statements[end]) && statements[end].section != statements[first].section)
            break;
        if (statements[end].role == PADDING) {
            const Padding padding = read_padding(assembly, &statements[end]);

            largest = MAX(largest, padding.boundary);
            write_padding(assembly, &statements[end], padding);
        }
    }
    if (starts_section && lead.boundary > 0)
        write_padding(assembly, &statements[first], (Padding){.boundary = largest});
    if (starts_section && (starts_file || lead.boundary > 0))
        alignment = largest;
    for (size_t i = first; i < end; i++)
        statements[i].alignment = (uint16_t)alignment;
    return end;
}

void prepass_align(Assembly *assembly)
{
    SCOPED(map_free) Map begun = {0}; /* sections */

    for (size_t i = 0; i < assembly->count; i++) {
        Statement *statement = &assembly->statements[i];

        if (statement->role == PADDING && read_padding(assembly, statement).boundary == 0)
            statement->role = DROPPED, statement->loses_bytes = true;
    }
    for (size_t i = 0; i < assembly->count;) {
        const Statement *statement = &assembly->statements[i];
        const size_t known = begun.count;

        if (is_placed(statement) || statement->loses_bytes)
            map_add(&begun, VALUE_KEY(statement->section));
        i = is_placed(statement) ? align_run(assembly, i, begun.count > known, known == 0) : i + 1;
    }
}
