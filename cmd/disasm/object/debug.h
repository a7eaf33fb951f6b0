/* What the compiler made each instruction from, by libdw. */
#ifndef DISASM_DEBUG_H
#define DISASM_DEBUG_H

#include "object.h"

typedef struct Debug Debug;

/* NULL if `dwarf`, an ELF file, has no line tables. It borrows that and the object. */
Debug *debug_open(const Object *object, Contents dwarf, const char *path);
void debug_close(Debug *debug);
/* All but the function; nothing for a NULL `debug`. */
Origin debug_origin(Debug *debug, size_t section, uint64_t address);

#endif
