/* From what each opcode should cost to the rows of a patch. A class takes the value that needs the
 * fewest rows, and the opcodes that it does not suit get rows of their own. */
#ifndef FIT_ROWS_H
#define FIT_ROWS_H

#include "estimate/estimate.h"

typedef struct Row {
    const Subject *subject; /* whose `fitted` has the value; for a class, one that it reaches */
    Field field;
    bool by_class;
    const char *when;      /* a condition on the operands, or "" */
    const char *value;     /* as a patch has it; the same pointer for the same text */
    struct Change *change; /* from schedcheck */
} Row;

/* It owns the rows. Start from {0}. */
typedef struct {
    Row **list;
    size_t count;
    Map values;
    Arena arena;
} Rows;

/* Adds the rows for one field of the subjects of one class, that of the class first. Those whom
 * the class's row suits take its value. Fields come in their order. */
void rows_choose(Rows *rows, Model *model, Subject class[], size_t count, Field field);
void rows_free(Rows *rows);

#endif
