/* The code that a process has mapped, and the files that it comes from. */
#ifndef TRACE_MAPS_H
#define TRACE_MAPS_H

#include "thread.h"

#include "lib/map.h"

typedef struct {
    uint64_t start, end;
    bool can_change; /* it is writable, or shared with what may be */
    /* As /proc has it: "[vdso]", or perhaps with " (deleted)" after it. Each segment of a file has
     * its own copy of the name. NULL if no ELF file holds it; the rest then means nothing. */
    const char *file;
    uint64_t file_address; /* of its first page */
    uint64_t first_start;  /* where the first process that had the segment mapped it */
} Mapping;

/* Start from {0}. The files' names last until maps_free(). */
typedef struct {
    Mapping *mappings; /* of the process read last, in order of address */
    size_t count, capacity;
    Map segments; /* the first mapping of each */
} Maps;

/* From an open /proc/PID/maps. NULL has no mappings. */
void maps_read(Maps *maps, FILE *file);
/* NULL if there is none. */
const Mapping *maps_find(const Maps *maps, uint64_t address);
void maps_free(Maps *maps);

/* False unless the offset is in, or on the first page of, executable code of an ELF file. */
bool maps_file_address(const char *path, uint64_t offset, uint64_t *address);

#endif
