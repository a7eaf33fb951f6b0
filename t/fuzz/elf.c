/* ELF files: sections, symbols, relocations, unwinding and line tables, and loops. */
#include "harness.h"

#include "cmd/disasm/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *symbol = "dot";
    Range range = {4, 64};
    const Request request = {.target = &target_x86_64,
                             .symbols = &symbol,
                             .nsymbols = size % 8 == 1,
                             .ranges = &range,
                             .nranges = size % 8 == 1,
                             .loops = size % 16 >= 8};
    Rows rows = {.out = tsv_writer(stdout), .file = "fuzz"};
    Buf copy = {0}; /* libelf may write to it */

    buf_add(&copy, data, size);
    read_binary(&request, (Contents){(uint8_t *)copy.data, copy.length}, &rows);
    rows_free(&rows);
    buf_free(&copy);
    return 0;
}
