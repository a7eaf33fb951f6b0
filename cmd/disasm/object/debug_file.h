/* Finds a separate debug file where gdb would, on this machine alone: libdwfl's own search
 * would also ask the servers in $DEBUGINFOD_URLS. */
#ifndef DISASM_DEBUG_FILE_H
#define DISASM_DEBUG_FILE_H

#include "contents.h"

/* The one for the ELF file at `path`, which the caller unmaps, or {0}. */
Contents debug_file_find(Elf *elf, const char *path);

#endif
