/* Listings of objdump, gdb, perf and go. */
// seeds: t/data/forms/*.txt
#include "harness.h"

#include "cmd/disasm/listings/disassembly.h"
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

    if (is_disassembly(text))
        read_disassembly(&request, text, &rows);
    rows_close(&rows);
    free(text);
    return 0;
}
