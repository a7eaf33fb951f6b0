/* Runs the system's assembler, without a shell and on files that have no name. What it says and
 * what it makes are matched to the user's statements. */
#ifndef DISASM_ASSEMBLER_H
#define DISASM_ASSEMBLER_H

#include "passes.h"

#include "cmd/disasm/object/binary.h"

typedef void InputWriter(const Assembly *assembly, FILE *out);

/* One assembler's last run on a file. */
typedef struct {
    Assembly *assembly;
    InputWriter *write;
    const char *program; /* with the user's flags */
    size_t flag_set;
    int status; /* as from waitpid */
    FILE *input, *messages, *object;
    Buf complaint; /* the first message that has no line */
    /* Once the object is open: */
    Contents contents;
    Binary *binary;
    Span code; /* up to the end of the last statement */
} Invocation;

/* Whether the first word of a command names a program of this kind, such as "clang". */
bool program_is(const char *command, const char *name);

/* Statements that the assembler refuses get an error, and the object is made without them. */
Invocation assemble(Assembly *assembly);
/* The same assembler once more, without a word. */
Invocation invocation_repeat(const Invocation *run, InputWriter *write);
void invocation_free(Invocation *run);

/* Gives each refused statement its error, and says whether that changes the assembler's input.
 * After a run that succeeded, passes the warnings on. */
bool messages_read(Invocation *run);
/* Reports the statements' errors, and passes warnings on. False if there is no object. */
bool messages_report(Invocation *run);

/* After a run that succeeded, gives each placed statement its address and size. False after a
 * report. */
bool assembled_open(Invocation *run);
/* If the text has the compiler's DWARF, gives each instruction its file and its inlined calls. */
void find_origins(const Invocation *run);

#endif
