/* The message for a function that -s names and the file lacks. */
#ifndef DISASM_MISSING_H
#define DISASM_MISSING_H

#include "lib/text.h"

/* Start from {.nearest.word = the name}. It borrows the names that it is offered. */
typedef struct {
    Nearest nearest;
    const char *mangled; /* the first function that has the name inside a mangled one */
} Missing;

void missing_offer(Missing *missing, const char *function);
/* Fails with the best suggestion, or else with the advice. */
void missing_report(const Missing *missing, const char *file, const char *advice);

#endif
