/* Assembly text as a list of statements, each with the user's line. */
#ifndef DISASM_STATEMENTS_H
#define DISASM_STATEMENTS_H

#include "cmd/disasm/target/target.h"

typedef struct Syntax Syntax;

typedef enum { LABEL, INSTRUCTION, DIRECTIVE, COMMENT } StatementKind;

/* What the assembler gets to see of a statement. */
typedef enum {
    DROPPED,
    KEPT, /* as it is */
    CODE, /* behind a label of ours, which tells where its bytes went */
    DATA, /* in a data section, away from the code */
} Role;

#define NOT_PLACED UINT64_MAX

typedef struct {
    StatementKind kind;
    Role role;
    unsigned long line;
    char *text;          /* trimmed; without a label's colon or a comment's leader */
    bool in_data;        /* the user's section holds no code */
    bool is_function;    /* a label that starts one */
    bool refers_back;    /* a word such as 1b in it names a label */
    const char *missing; /* the tail of text: a branch target that the file lacks */
    uint64_t address;    /* of CODE, once assembled; else NOT_PLACED */
    char *error;         /* why the assembler refused it; owned */
} Statement;

/* Owns its statements and their text. */
typedef struct {
    const char *file;
    const Target *target;
    const Syntax *syntax; /* the target's */
    bool is_mach_o;
    Statement *statements;
    size_t count, capacity;
    char *text;
} Assembly;

/* Splits text, which ends in a NUL and holds no other, into statements. */
void assembly_split(Assembly *assembly, const char *text);
void assembly_free(Assembly *assembly);

/* Whether the statement's first word is in a list, as for word_in(). */
bool statement_is(const Statement *statement, const char *list);
/* The text after the first word and its blanks. */
const char *statement_operands(const Statement *statement);

#endif
