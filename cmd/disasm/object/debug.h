/* What the compiler made each instruction from, by libdw. */
#ifndef DISASM_DEBUG_H
#define DISASM_DEBUG_H

#include "object.h"

typedef struct Debug Debug;

/* NULL if neither the object nor a debug file of it has line tables. It borrows the object. */
Debug *debug_open(const Object *object, const char *path);
void debug_close(Debug *debug);
/* All but the function; nothing for a NULL `debug`. */
Origin debug_origin(Debug *debug, size_t section, uint64_t address);

#endif
