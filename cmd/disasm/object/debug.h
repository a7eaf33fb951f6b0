/* What the compiler made each instruction from, by libdw. */
#ifndef DISASM_DEBUG_H
#define DISASM_DEBUG_H

#include "object.h"

typedef struct {
    Contents dwarf;  /* an ELF file, as libdw needs it, or {0} */
    Symbols symbols; /* of a separate file */
    Contents mapped; /* that file */
    Elf *elf;
    Buf wrapped; /* the DWARF of another format, made into an ELF file */
} DebugFile;

void debug_file_open(DebugFile *file, const Object *object, const char *path);
void debug_file_close(DebugFile *file);
/* .debug_line, packed or not, or NULL. */
Elf_Scn *elf_line_table(Elf *elf);

typedef struct Debug Debug;

/* A function, and a line of it. Each may be 0 or NULL. */
typedef struct {
    const char *function; /* mangled; NULL unless it was inlined */
    const char *file;
    uint64_t line;
} Frame;

/* NULL if `dwarf`, an ELF file, has no line tables. It borrows that and the object. */
Debug *debug_open(const Object *object, Contents dwarf, const char *path);
void debug_close(Debug *debug);
/* At least one: the instruction's own line, and then each line that it was inlined at. They are
 * valid until the next call. `debug` may be NULL. */
const Frame *debug_frames(Debug *debug, size_t section, uint64_t address, size_t *count);
/* All but the function; nothing for a NULL `debug`. */
Origin debug_origin(Debug *debug, size_t section, uint64_t address);

#endif
