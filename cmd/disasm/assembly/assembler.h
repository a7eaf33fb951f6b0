/* Runs the system's assembler, without a shell and on files that have no name. */
#ifndef DISASM_ASSEMBLER_H
#define DISASM_ASSEMBLER_H

#include "messages.h"

#include "cmd/disasm/object/contents.h"

typedef void InputWriter(const Assembly *assembly, const char *isa, FILE *out);

/* One assembler's last run on a file. */
typedef struct {
    Assembly *assembly;
    const char *isa;
    InputWriter *write;
    const char *program; /* with the user's flags */
    size_t flag_set;
    int status; /* as from waitpid */
    FILE *input, *messages, *object;
    Messages said;
} Invocation;

/* Whether the first word of a command names a program of this kind, such as "clang". */
bool program_is(const char *command, const char *name);

/* Statements that the assembler refuses get an error, and the object is made without them. */
Invocation assemble(Assembly *assembly, const char *isa);
/* Reports those errors, and passes warnings on. False if there is no object. */
bool invocation_report(Invocation *run);
/* The same assembler once more, without a word. The object, which the caller unmaps, or {0}. */
Contents invocation_repeat(const Invocation *run, InputWriter *write);
void invocation_free(Invocation *run);

#endif
