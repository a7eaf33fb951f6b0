/* An object with its debug information, which can say what lies at any address. */
#ifndef DISASM_BINARY_H
#define DISASM_BINARY_H

#include "debug.h"

typedef struct {
    Object object;
    /* Its symbols name no regions, so that a region has one name on every machine. */
    DebugFile debug_file;
    Symbols functions, debug_functions; /* with their sizes, and none inside another */

    /* The rest is its own. */
    Contents mapped; /* if it owns the contents */
    const char *path;
    bool is_go; /* whose names have dots of their own */
    bool has_tried_debug;
    Debug *debug;
    const Symbol *symbol; /* the one that `name` was made from */
    const Span *span;     /* which holds that */
    Buf name;
} Binary;

/* The out-of-line function that some code belongs to, or else the gap between two functions. */
typedef struct {
    const char *name; /* as the file spells it, or NULL */
    uint64_t start;
    bool is_stub;      /* of the PLT, with the name of what it leads to */
    bool may_be_clone; /* what follows a dot in the name may be the compiler's */
    bool is_gap;       /* between the functions that the file knows, so it may hold several */
} Owner;

/* Borrows the contents and the path, which leads to debug files and is used in warnings.
 * NULL, with the cause in *fault, for a file that cannot be used. */
Binary *binary_of(Contents contents, const char *path, const char **fault);
/* The same for a file that it maps itself. It still borrows the path. */
Binary *binary_open(const char *path);
void binary_close(Binary *binary);

Image binary_image(Binary *binary);
/* The calls of that image, whose file is the Binary. */
const Span *binary_span(void *file, size_t number, uint64_t address);
bool binary_function(void *file, const Span *span, uint64_t address, Function *found);
Origin binary_origin(void *file, const Span *span, uint64_t address);

Owner binary_owner(const Binary *binary, const Span *span, uint64_t address);
/* As debug_frames(). */
const Frame *binary_frames(Binary *binary, const Span *span, uint64_t address, size_t *count);
/* The address of the code at an offset in the file. False if there is no code. */
bool binary_address_of_offset(const Binary *binary, uint64_t offset, uint64_t *address);

#endif
