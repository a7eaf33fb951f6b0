#include "lib/demangle.h"

#include "lib/text.h"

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

/* The length of what a short name leaves out at this point, or 0. */
static size_t clutter_at(const char *at, const Buf *before)
{
    static const char *const clutter[] = {
        "__cxx11::",   "__1::",  "__detail::", "(anonymous namespace)::",
        "[abi:cxx11]", " const", "__GI_"};
    const char last = (char)(before->length ? before->data[before->length - 1] : ' ');
    size_t length = 0;

    for (size_t i = 0; i < COUNT(clutter); i++)
        if (!strncmp(at, clutter[i], strlen(clutter[i])))
            return strlen(clutter[i]);
    if (!strncmp(at, " [clone ", strlen(" [clone ")) && strchr(at, ']'))
        return strcspn(at, "]") + 1;
    if (!strncmp(at, "basic_", strlen("basic_")) && last == ':' &&
        !strncmp(buf_text(before), "std::", strlen("std::")))
        return strlen("basic_");
    /* Types follow a name. Brackets elsewhere, as in Go's (*T).f and Rust's <T as U>::f, are part
     * of it. */
    if (!strchr("<(", *at) || strchr(" .:", last))
        return 0;
    for (size_t depth = 0; at[length] && (depth || !length); length++)
        depth += (size_t)(strchr("<(", at[length]) != NULL) - (strchr(">)", at[length]) != NULL);
    return length;
}

/* A function template's name comes after the type of its result. */
static void drop_result_type(Buf *name)
{
    const char *in = strstr(name->data, " in "), *space = strrchr(name->data, ' ');
    const size_t start = in ? (size_t)(in - name->data) + strlen(" in ") : 0;

    if (!space || space < name->data + start || strstr(name->data, "operator "))
        return;
    memmove(name->data + start, space + 1, strlen(space));
    name->length = strlen(name->data);
}

const char *abridge_name(Buf *name, const char *text)
{
    buf_clear(name);
    for (const char *at = text; *at;) {
        const size_t word = strlen("operator"), skipped = clutter_at(at, name);
        size_t kept = !skipped;

        if (!strncmp(at, "operator", word))
            kept = word + (!strncmp(at + word, "()", 2) ? 2 : strspn(at + word, "<>=-"));
        buf_add(name, at, kept);
        if (skipped && *at == '<' && at[skipped] == '(')
            drop_result_type(name);
        at += skipped + kept;
        at += kept > 1 && !strncmp(at, " <", 2); /* the space before the types of operator< */
    }
    return buf_text(name);
}

size_t clone_suffix_at(const char *at)
{
    static const char *const kinds[] = {".constprop.", ".isra.",   ".part.",  ".lto_priv.",
                                        ".llvm.",      ".__uniq.", ".clone.", ".specialized."};

    for (size_t i = 0; *at == '.' && i < COUNT(kinds); i++) {
        const char *number = past_prefix(at, kinds[i]);
        const size_t digits = number ? strspn(number, "0123456789") : 0;

        if (digits > 0)
            return (size_t)(number - at) + digits;
    }
    return 0;
}
