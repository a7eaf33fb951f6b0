/* The formulas with which patches say where an instruction loads or stores ("op1+op2*8") and what
 * it computes ("op0=data, RSP=RSP+8"). */
#ifndef SIMULATE_FORMULA_H
#define SIMULATE_FORMULA_H

#include "lib/model/model.h"
#include "lib/model/rule.h"

enum { TERM_LIMIT = 6, FORMULA_LIMIT = 3 };

typedef enum {
    ATOM_NUMBER,
    ATOM_OPERAND, /* a position as parse_operand_name() gives it */
    ATOM_REGISTER,
    ATOM_NEXT, /* the address of the next instruction */
    ATOM_DATA, /* what is in memory at the instruction's address of the same position */
} AtomKind;

typedef struct {
    AtomKind kind;
    int value;
} Atom;

/* left * right, or left << right. */
typedef struct {
    Atom left, right;
    bool shifts, negative;
} Term;

/* A sum of terms, and for an assignment what it is assigned to. */
typedef struct {
    Atom target;
    size_t nterms;
    Term terms[TERM_LIMIT];
} Formula;

typedef struct {
    size_t count;
    Formula items[FORMULA_LIMIT];
} Formulas;

/* NULL unless the atom names an operand that the instruction has. */
static inline const Operand *operand_of(const Insn *insn, Atom atom)
{
    return atom.kind == ATOM_OPERAND ? named_operand(insn, (unsigned)atom.value) : NULL;
}

/* Parses Model.texts, into an array that is indexed by a trait's value and that the caller frees.
 * A bad formula is fatal. */
Formulas *formulas_parse(Model *model);

#endif
