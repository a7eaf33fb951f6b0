/* Decides what the assembler sees of the user's text, and writes that. */
#ifndef DISASM_PREPASS_H
#define DISASM_PREPASS_H

#include "statements.h"

#include <stdio.h>

/* Followed by a statement's index, this is the label before that statement's bytes. */
#define PLACE_LABEL "uopkit.at."

/* The assembler's input has this many lines of ours, then one line per statement. */
enum { PREAMBLE_LINES = 2 };

/* Sets each statement's role. */
void prepass_classify(Assembly *assembly);
/* Finds the labels that start functions and the branches to labels that are missing, and
 * keeps the data if the code measures it. Runs after prepass_classify. */
void prepass_link(Assembly *assembly);
/* Statements with an error are left out. isa is the user's RISC-V string, or NULL. */
void prepass_write(const Assembly *assembly, const char *isa, FILE *out);

#endif
