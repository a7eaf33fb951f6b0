/* Assembly text as a list of statements, each with the user's line. */
#ifndef DISASM_STATEMENTS_H
#define DISASM_STATEMENTS_H

#include "cmd/disasm/code/target.h"

#include "lib/map.h"

typedef struct Syntax Syntax;

typedef enum { LABEL, INSTRUCTION, DIRECTIVE, COMMENT } StatementKind;

/* What the assembler gets to see of a statement. */
typedef enum {
    DROPPED,
    KEPT, /* as it is */
    DATA, /* in a data section, away from the code */
    /* These stand behind a label of ours, which tells where their bytes went. */
    CODE,
    PADDING,
    TABLE, /* data among the code */
} Role;

typedef enum { DIALECT_GNU, DIALECT_NASM, DIALECT_MASM } Dialect;

typedef enum {
    SEMICOLON_SEPARATES,
    SEMICOLON_COMMENTS,
    SEMICOLON_UNSURE, /* it comments a whole line out, and after code it separates */
} Semicolon;

#define NOT_PLACED UINT64_MAX
#define X86_PREFIXES "lock rep repe repz repne repnz"

typedef struct {
    StatementKind kind;
    Role role;
    unsigned long line;
    char *text;                        /* trimmed; without a label's colon or a comment's leader */
    uint32_t section;                  /* the user's, numbered as they come */
    bool in_data;                      /* that section holds no code */
    bool is_function;                  /* a label that starts one */
    bool in_table;                     /* a jump table's label or entry */
    bool refers_back;                  /* a word such as 1b in it names a label */
    bool is_in_doubt;                  /* it follows a " ;" that may have meant a comment */
    bool loses_bytes;                  /* it is dropped, but takes room among the user's code */
    uint16_t alignment;                /* as in a Span */
    const char *missing;               /* the tail of text: a branch target that the file lacks */
    const char *error;                 /* why the assembler refused it */
    const char *source_file, *callers; /* as in an Origin, if the text has DWARF */
    uint64_t address;                  /* once it is placed and assembled; else NOT_PLACED */
    uint32_t size;
} Statement;

/* Owns its statements and all their text. */
typedef struct {
    const char *file;
    const Target *target;
    const Syntax *syntax; /* the target's */
    const char *isa;      /* the user's RISC-V string, or NULL */
    Dialect dialect;
    Semicolon semicolon;
    bool is_declared_gnu; /* by directives that only GNU as and LLVM have */
    bool is_mach_o;
    Statement *statements;
    size_t count;
    Buf undefined; /* symbols that nasm missed, each after a comma */
    Map origins;   /* holds those texts of the statements */
    Arena arena;
} Assembly;

/* Splits text, which ends in a NUL and holds no other, into statements. */
void assembly_split(Assembly *assembly, const char *text);
Statement *assembly_add(Assembly *assembly, StatementKind kind, unsigned long line, char *text);
void assembly_free(Assembly *assembly);

static inline bool is_placed(const Statement *statement)
{
    return statement->role >= CODE;
}

/* Whether the statement's first word is in a list, as for word_in(). */
bool statement_is(const Statement *statement, const char *list);
bool is_directive(const Statement *statement, const char *list);
/* The text after the first word and its blanks. */
const char *statement_operands(const Statement *statement);

#endif
