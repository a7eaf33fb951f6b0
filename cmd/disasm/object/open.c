#include "open.h"

#include <stdlib.h>

ObjectFormat object_format(Contents contents)
{
    if (contents_start_with(contents, "\177ELF"))
        return OBJECT_ELF;
    if (contents_start_with(contents, "\xcf\xfa\xed\xfe") ||
        contents_start_with(contents, "\xce\xfa\xed\xfe"))
        return OBJECT_MACH_O;
    return coff_is_object(contents) ? OBJECT_COFF : OBJECT_NONE;
}

static const char *foreign_hint(Contents contents)
{
    if (contents_start_with(contents, "BC\xc0\xde") ||
        contents_start_with(contents, "\xde\xc0\x17\x0b"))
        return "this is LLVM bitcode, which has no machine code yet; compile without -flto";
    if (contents_start_with(contents, "go object"))
        return "this is an object of Go's; link it, or read it with go tool objdump";
    return "this is binary, but not ELF, Mach-O or COFF";
}

const char *object_open(Object *object, Contents contents)
{
    const char *fault = foreign_hint(contents);

    *object = (Object){.contents = contents, .format = object_format(contents)};
    if (object->format == OBJECT_ELF)
        fault = elf_read(object);
    else if (object->format == OBJECT_MACH_O)
        fault = mach_o_read(object);
    else if (object->format == OBJECT_COFF)
        fault = coff_read(object);
    symbols_sort(&object->symbols);
    symbols_sort(&object->stubs);
    return fault;
}

void object_close(Object *object)
{
    elf_end(object->elf);
    free(object->code.at);
    free(object->data.at);
    free(object->dwarf.at);
    free(object->symbols.at);
    free(object->stubs.at);
    arena_free(&object->arena);
}
