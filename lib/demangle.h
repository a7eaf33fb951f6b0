/* C++ and Rust names as their authors wrote them, by libiberty. */
#ifndef LIB_DEMANGLE_H
#define LIB_DEMANGLE_H

#include "lib/mem.h"

#include <stdbool.h>

typedef enum { NAME_ALONE, NAME_WITH_TYPES } NameForm;

/* Replaces the buffer's text, and returns it. A symbol that is not mangled stays as it is, and
 * one of Mach-O loses the underscore that the compiler put before it. */
const char *demangle(Buf *name, const char *symbol, NameForm form, bool is_mach_o);
/* Such names run to lines. This gives one without its types, "std::map::operator[]", in the same
 * way. */
const char *abridge_name(Buf *name, const char *text);
/* The length of the suffix by which a compiler numbers its copy of a function, such as ".isra.0",
 * if one starts here; else 0. */
size_t clone_suffix_at(const char *at);

#endif
