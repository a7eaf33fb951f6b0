/* The values of traits, as patches write them. Every value is an int; for formulas it is 1 + their
 * place in Model.formulas. The model owns what is parsed. */
#ifndef LIB_TRAIT_H
#define LIB_TRAIT_H

#include "lib/model/model.h"

typedef enum {
    FORM_IDIOM,       /* see parse_idiom_answer() */
    FORM_CHOICE,      /* one of the words: its position */
    FORM_SET,         /* some of the words, or "none": a bit for each */
    FORM_CYCLES,      /* not negative */
    FORM_WIDTH,       /* bytes, up to WIDTH_LIMIT */
    FORM_STEP,        /* bytes, of either sign */
    FORM_TEXT,        /* see TraitText */
    FORM_ADDRESSES,   /* "op1+op2*8, op1+op2*8+8", or "none" */
    FORM_ASSIGNMENTS, /* "op0=data, RSP=RSP+8", or "none" */
} TraitForm;

enum { WIDTH_LIMIT = 64, TERM_LIMIT = 6, FORMULA_LIMIT = 3 };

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

typedef struct Formulas {
    size_t count;
    Formula items[FORMULA_LIMIT];
} Formulas;

/* Each cuts up `text`, and appends a failure's cause to `why`. */
bool trait_parse(Model *model, Trait trait, char *text, Place at, int *value, Buf *why);
bool parse_word_set(const char *words, char *text, int *set, Buf *why);
/* The processor's prefix_bytes: numbers and ranges, as in "0x26 0x40..0x4f". */
bool parse_prefix_bytes(Model *model, char *text, Buf *why);

/* Whether a byte at the start of an instruction comes before its opcode. */
bool model_is_prefix(const Model *model, unsigned byte);

#endif
