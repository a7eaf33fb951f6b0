/* For the targets that read text. Each defines __wrap_assemble() as refuse_assembly(), so no
 * assembler runs. */
#ifndef T_FUZZ_TEXT_H
#define T_FUZZ_TEXT_H

#include "cmd/disasm/assembly/assembler.h"
#include "cmd/disasm/assembly/outline.h"
#include "cmd/disasm/input.h"

#include <stdlib.h>

/* Messages find the user's line by counting, so each statement must keep to its own lines. */
static inline void check_lines(const Assembly *assembly)
{
    const bool is_nasm = assembly->dialect == DIALECT_NASM;
    char *text = NULL;
    size_t size = 0, lines = 0;
    FILE *out = open_memstream(&text, &size);

    (is_nasm ? nasm_write : prepass_write)(assembly, out);
    fclose(out);
    for (size_t i = 0; i < size; i++)
        lines += text[i] == '\n';
    if (lines != PREAMBLE_LINES + (assembly->count + 1) * (is_nasm ? NASM_LINES_PER_STATEMENT : 1))
        abort();
    free(text);
}

static inline void read_markers(const Assembly *assembly)
{
    const Request request = {0};
    Rows rows = {0};
    Outline outline = {&request, &rows, .listing = {.target = assembly->target}};

    hints_reset(&outline.listing.hints);
    for (size_t i = 0; i < assembly->count; i++)
        if (assembly->statements[i].kind == COMMENT)
            markers_read_comment(&outline, assembly->statements[i].text, 0);
    markers_clear(&outline.markers);
    listing_free(&outline.listing);
}

static inline Invocation refuse_assembly(Assembly *assembly)
{
    check_lines(assembly);
    read_markers(assembly);
    return (Invocation){assembly,
                        .program = "none",
                        .status = 1 << 8,
                        .input = fmemopen(NULL, 1, "w+"),
                        .messages = fmemopen(NULL, 1, "w+"),
                        .object = fmemopen(NULL, 1, "w+")};
}

/* The size chooses the flags. */
static inline Request fuzz_request(size_t size)
{
    static const char *symbol = "*t*";

    return (Request){.target = targets[size % 4 % TARGET_COUNT],
                     .target_given = size % 4 != 0,
                     .symbols = &symbol,
                     .nsymbols = size % 7 == 0,
                     .loops = size % 3 == 0};
}

#endif
