/* What the assembler said, in terms of the user's own lines. */
#include "assembler.h"

#include <stdlib.h>
#include <strings.h>
#include <sys/wait.h>

enum { REPORT_LIMIT = 20 };

/* Reads "{standard input}:12: Error: cause", "<stdin>:12:3: error: cause" or nasm's like. */
static Statement *statement_of_message(const Assembly *assembly, char **message)
{
    char *rest = strchr(*message, ':');

    if (!rest || !word_is(word_until(*message, " :"), "{standard <stdin> /dev/fd/0"))
        return NULL;

    const size_t index = (strtoul(rest + 1, &rest, 10) - 1 - PREAMBLE_LINES) /
                         (assembly->dialect == DIALECT_NASM ? NASM_LINES_PER_STATEMENT : 1);

    *message = rest + strspn(rest, DIGITS ": ");
    return index < assembly->count ? &assembly->statements[index] : NULL;
}

/* False if the assembler's input stays as it is. */
static bool refuse(Assembly *assembly, Statement *statement, const char *cause)
{
    const char *symbol = past_prefix(cause, "symbol `");

    if (statement->error || statement->role == DROPPED)
        return false;
    if (statement->in_table) { /* loops can do without it */
        statement->role = DROPPED;
    } else if (assembly->dialect == DIALECT_NASM && symbol && strstr(cause, "' not defined")) {
        buf_printf(&assembly->undefined, ",%.*s", (int)strcspn(symbol, "'"), symbol);
    } else {
        /* GNU as quotes the statement; LLVM does not. */
        char *error = strchr(cause, '`') || strlen(statement->text) >= 200
                          ? arena_strdup(&assembly->arena, cause)
                          : arena_printf(&assembly->arena, "%s: %s", cause, statement->text);

        for (char *p = error; (p = strchr(p, '\t'));)
            *p = ' ';
        statement->error = error;
    }
    return true;
}

bool messages_read(Invocation *run)
{
    OWNED char *line = NULL;
    OWNED char *in_macro = NULL;
    size_t capacity = 0, warnings = 0;
    bool has_changed = false;

    rewind(run->messages);
    buf_clear(&run->complaint);
    while (getline(&line, &capacity, run->messages) > 0) {
        char *message = line;

        line[strcspn(line, "\n")] = '\0';

        Statement *statement = statement_of_message(run->assembly, &message);
        const char *cause = strstr(message, "rror: ");

        if (statement && strncasecmp(message, "error: ", 7) == 0) {
            has_changed |= refuse(run->assembly, statement, message + 7);
        } else if (statement && strncasecmp(message, "warning: ", 9) == 0) {
            /* A prefix on its own line is not alone for long. */
            if (run->status == 0 && !strstr(message, "stand-alone") && warnings++ < REPORT_LIMIT)
                warn_at((Place){run->assembly->file, statement->line}, "%s", message + 9);
        } else if (statement && in_macro && strstr(message, "macro instantiation")) {
            has_changed |= refuse(run->assembly, statement, in_macro);
        } else if (cause && past_prefix(message, "<instantiation>")) {
            free(in_macro);
            in_macro = xstrdup(cause + 6);
        } else if (run->complaint.length == 0 && !strstr(message, "ssembler messages") &&
                   !strstr(message, "not a recognized feature")) {
            buf_puts(&run->complaint, message);
        }
    }
    return has_changed;
}

static void report_errors(const Assembly *assembly)
{
    size_t errors = 0, instructions = 0, shown = 0;

    for (size_t i = 0; i < assembly->count; i++) {
        instructions += assembly->statements[i].kind == INSTRUCTION;
        errors += assembly->statements[i].error && assembly->statements[i].kind == INSTRUCTION;
    }
    if (errors > 0 && 2 * errors >= instructions)
        fail_at((Place){assembly->file, 0}, "is this %s assembly? -t names another architecture",
                assembly->target->name);
    for (size_t i = 0; i < assembly->count; i++) {
        const Statement *statement = &assembly->statements[i];

        if (statement->error && shown++ < REPORT_LIMIT)
            fail_at((Place){assembly->file, statement->line}, "%s", statement->error);
    }
    if (shown > REPORT_LIMIT)
        fail_at((Place){assembly->file, 0}, "and %zu more errors", shown - REPORT_LIMIT);
}

bool messages_report(Invocation *run)
{
    const Place at = {run->assembly->file, 0};

    report_errors(run->assembly);
    if (run->status == 0)
        messages_read(run);
    else if (WIFSIGNALED(run->status))
        fail_at(at, "the assembler (%s) was stopped: %s", run->program,
                strsignal(WTERMSIG(run->status)));
    else
        fail_at(at, "the assembler (%s) failed with status %d%s%s", run->program,
                WEXITSTATUS(run->status), run->complaint.length > 0 ? ": " : "",
                buf_text(&run->complaint));
    return run->status == 0;
}
