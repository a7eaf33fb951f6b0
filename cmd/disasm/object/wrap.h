/* libdw reads only ELF, so the DWARF of Mach-O and COFF is handed to it in that form. */
#ifndef DISASM_WRAP_H
#define DISASM_WRAP_H

#include "object.h"

/* Fills an empty buffer with an ELF file that holds object->dwarf, with its relocations done. */
void wrap_dwarf(Buf *elf, const Object *object);

#endif
