#include "lib/demangle.h"

#include <setjmp.h>

/* libiberty declares a function of this name too. The two demanglers called here never use it. */
#define xrealloc libiberty_xrealloc
#include <libiberty/demangle.h>
#undef xrealloc

/* A symbol refers back to its own parts, so a short one can stand for a name of any length. */
enum { NAME_LIMIT = 8192 };

typedef struct {
    Buf *name;
    jmp_buf too_long;
} Output;

static void append(const char *text, size_t length, void *context)
{
    Output *output = context;

    if (output->name->length + length > NAME_LIMIT)
        longjmp(output->too_long, 1);
    buf_add(output->name, text, length);
}

/* Rust's older scheme is a part of C++'s, so it goes first. */
static bool expand(Buf *name, const char *symbol, int options)
{
    Output output = {.name = name};

    if (setjmp(output.too_long))
        return false;
    if (rust_demangle_callback(symbol, options, append, &output))
        return true;
    buf_clear(name);
    return cplus_demangle_v3_callback(symbol, options, append, &output);
}

const char *demangle(Buf *name, const char *symbol, NameForm form, bool is_mach_o)
{
    Buf stem = {0};

    symbol += is_mach_o && symbol[0] == '_';
    buf_add(&stem, symbol, strcspn(symbol, "@")); /* a version, or "@plt", follows */
    buf_clear(name);
    if (expand(name, stem.data, form == NAME_WITH_TYPES ? DMGL_ANSI | DMGL_PARAMS : DMGL_ANSI))
        symbol += stem.length;
    else
        buf_clear(name);
    buf_puts(name, symbol);
    buf_free(&stem);
    return buf_text(name);
}
