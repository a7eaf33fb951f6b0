/* For the targets that read binaries. Each defines __wrap_open() as open_only_models(), so that a
 * name in a thin archive or a debug link leads to no file. */
#ifndef T_FUZZ_BINARY_H
#define T_FUZZ_BINARY_H

#include "cmd/disasm/input.h"

#include <errno.h>
#include <stdlib.h>

int __real_open(const char *path, int flags, ...); /* NOLINT(bugprone-reserved-identifier) */

static inline int open_only_models(const char *path, int flags)
{
    errno = ENOENT;
    return strstr(path, "uopkit/models") ? __real_open(path, flags) : -1;
}

/* A hash chooses the flags. Decoding is slow and has its own targets, so most inputs get a -s that
 * takes nothing, which only reads their tables. */
static inline void fuzz_binary(const uint8_t *data, size_t size)
{
    const uint64_t choice = hash_bytes(data, size) % 32;
    const char *symbol = choice == 0 ? "*t*" : "absent";
    Range range = {4, 64};
    const Request request = {.target = &target_x86_64,
                             .symbols = &symbol,
                             .nsymbols = choice == 0 || choice > 4,
                             .ranges = &range,
                             .nranges = choice == 0,
                             .loops = choice % 2};
    Rows rows = {.out = tsv_writer(stdout), .file = "fuzz"};
    uint8_t *copy = heap_copy(data, size); /* libelf writes to it */

    read_binary(&request, (Contents){copy, size}, &rows);
    rows_close(&rows);
    free(copy);
}

#endif
