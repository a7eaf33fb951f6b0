/* A profile's samples, at the addresses that one binary has for them. */
#ifndef DISASM_SAMPLES_H
#define DISASM_SAMPLES_H

#include "cmd/disasm/input.h"
#include "perf.h"

/* In order of address; the caller frees them. It reports a file that has none. */
Sample *samples_of_file(const PerfProfile *profile, const Request *request, const char *path,
                        size_t *count);

#endif
