/* How each architecture's assembly is written, and which programs assemble it. */
#ifndef DISASM_SYNTAX_H
#define DISASM_SYNTAX_H

#include "statements.h"

struct Syntax {
    /* Lists of flags are separated by spaces. GNU as gets each in turn until it takes one. */
    const char *gnu_as, *package;
    const char *gnu_flags[3];
    const char *llvm_triple, *llvm_mc_flags, *clang_flags;
    const char *llvm_mc_isa; /* what those flags add, since llvm-mc records none in the object */

    const char *branches; /* mnemonics whose last operand may be a label, as for word_in() */
    const char *exits;    /* mnemonics after which the code does not run on */
    /* Directives for the top of the assembler's input, on one line. May be NULL. */
    void (*write_preamble)(const Assembly *assembly, FILE *out);
    /* Writes a statement so that GNU as and LLVM both read it. NULL leaves it as it is. */
    void (*write_statement)(const Statement *statement, FILE *out);
};

extern const Syntax syntax_x86_64, syntax_aarch64, syntax_riscv64;

/* As Intel's syntax names them, in any case. */
bool x86_is_register(Word word);
/* GNU as's name for a size such as NASM's "oword" or "dword", or NULL. */
const char *x86_size_name(Word word);

static inline const Syntax *syntax_of(const Target *target)
{
    if (target == &target_x86_64)
        return &syntax_x86_64;
    return target == &target_aarch64 ? &syntax_aarch64 : &syntax_riscv64;
}

#endif
