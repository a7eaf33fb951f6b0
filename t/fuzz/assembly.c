/* Assembly for GNU as, NASM and MASM, up to the assembler's input, and its markers. */
// seeds: t/cases/*.s t/data/disasm/*.s t/data/forms/*.s t/data/forms/*.[mn]asm
#include "harness.h"

#include "cmd/disasm/input.h"
#include "text.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's name. */
Invocation __wrap_assemble(Assembly *assembly)
{
    return refuse_assembly(assembly);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const Request request = fuzz_request(size);
    Rows rows = {.out = tsv_writer(stdout), .file = "fuzz"};
    char *text = strndup((const char *)data, size);

    read_assembly(&request, text, NULL, &rows);
    rows_close(&rows);
    free(text);
    return 0;
}
