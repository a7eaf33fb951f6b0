/* Reads an object in whichever format it has, with a reader for each. */
#ifndef DISASM_OBJECT_OPEN_H
#define DISASM_OBJECT_OPEN_H

#include "object.h"

/* By the first bytes. */
ObjectFormat object_format(Contents contents);
/* Returns NULL, or why the file cannot be used. Call object_close() in either case. */
const char *object_open(Object *object, Contents contents);
void object_close(Object *object);

/* Where a linked file lands in memory, it keeps its place in a page. */
enum { LINKED_ALIGNMENT = 4096 };

/* Each fills in an object that has only its contents, and returns NULL or the fault. */
const char *elf_read(Object *object);
const char *mach_o_read(Object *object);
const char *coff_read(Object *object);

/* NULL if there is none. */
Elf_Scn *elf_named_section(Elf *elf, const char *name);
/* Adds the symbols of a file with the object's sections: its own, or its debug file. */
void elf_read_symbols(const Object *object, Elf *elf, Symbols *symbols);
/* Adds the functions that the unwinding tables know, and the stubs of the PLT. */
void elf_read_linked(Object *object);
/* A copy of a 64-bit ELF file with its compact relocations turned into plain ones, or the file
 * itself if it has none. {0} if one is damaged. */
Contents crel_expand(Arena *arena, Contents file);

/* Mach-O's numbers for the architectures. NULL for any other. */
const Target *target_of_mach_o(uint64_t cpu_type);
bool coff_is_object(Contents contents);

#endif
