/* What happens to the user's text on its way to the assembler, in that order. */
#ifndef DISASM_ASSEMBLY_PASSES_H
#define DISASM_ASSEMBLY_PASSES_H

#include "cmd/disasm/code/image.h"
#include "syntax/syntax.h"

/* Followed by a statement's index, this is the label before that statement's bytes. */
#define PLACE_LABEL "uopkit.at."

/* The assembler's input has some lines of ours, then one line per statement. For nasm, our label
 * has another line before that one. */
enum { PREAMBLE_LINES = 2, NASM_LINES_PER_STATEMENT = 2 };

/* The architecture that a directive names. Else `usual`, unless the registers are plainly
 * another's: that is a guess, and gets a warning. */
const Target *target_of_text(const char *text, const Target *usual, const char *file);
void warn_of_guess(const char *file, const Target *target);
/* Sets the dialect, and what a semicolon means, in an assembly that has its file and target. */
void dialect_detect(Assembly *assembly, const char *text);

/* Fills the buffer with the text in GNU as's Intel syntax, line for line, and returns that. */
const char *masm_translate(Buf *out, const char *text);

/* In place of assembly_split() and the pre-pass: a statement for each line, with its role. */
void nasm_split(Assembly *assembly, const char *text);
void nasm_write(const Assembly *assembly, FILE *out);

/* Sets each statement's role, and runs the two below. */
void prepass(Assembly *assembly);
/* Finds the labels that start functions and the branches to labels that are missing. Keeps the
 * jump tables, and all the data if the code measures it. */
void prepass_link(Assembly *assembly);
/* Sets each statement's alignment, and spells padding in one way. */
void prepass_align(Assembly *assembly);
/* Statements with an error are left out. */
void prepass_write(const Assembly *assembly, FILE *out);

/* A statement's text with its Windows symbols replaced: the text itself, or that of the buffer. */
const char *symbols_encode(Buf *out, const char *text);
/* Gives the span fixups that have the real names. */
void symbols_decode(Span *span, Arena *arena);

#endif
