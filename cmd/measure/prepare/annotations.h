/* The registers and memory that llvm-exegesis's annotations define. disasm passes them on as hints:
 * "defreg=RDI:2000 mem-def=m:4096:7f mem-map=m:8192". Values are hex; sizes and addresses decimal.
 */
#ifndef MEASURE_ANNOTATIONS_H
#define MEASURE_ANNOTATIONS_H

#include "../host/host.h"

enum { MAPPING_LIMIT = 16, VALUE_BYTES = 64 };

typedef struct {
    uint64_t address, size;
    uint8_t value[VALUE_BYTES]; /* repeats */
    size_t width;
    bool mapped; /* by us, outside the usual data */
} Mapping;

/* Zeroed, there are none. */
typedef struct {
    bool defines[FIRST_MASK]; /* by register */
    Registers registers;
    Mapping mappings[MAPPING_LIMIT];
    size_t nmappings;
    uint64_t refused; /* an address at which the kernel allows no memory; code may not need it */
} Annotations;

/* Maps the memory. False, with the cause in `why`, for a bad annotation; free them in either case.
 */
bool annotations_read(Annotations *annotations, Facts *facts, const char *hints, Buf *why);
void annotations_free(Annotations *annotations);

void annotations_write_memory(const Annotations *annotations);
bool annotations_define(const Annotations *annotations, uint64_t address);

#endif
