#include "messages.h"
#include "nasm.h"
#include "prepass.h"

#include "lib/diag.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { REPORT_LIMIT = 20 };

/* Reads "{standard input}:12: Error: cause", "<stdin>:12:3: error: cause" or nasm's like. */
static Statement *statement_of_message(const Assembly *assembly, char **message)
{
    char *rest = strchr(*message, ':');

    if (!rest || !word_in(*message, strcspn(*message, " :"), "{standard <stdin> /dev/fd/0"))
        return NULL;

    const size_t index = (strtoul(rest + 1, &rest, 10) - 1 - PREAMBLE_LINES) /
                         (assembly->dialect == DIALECT_NASM ? NASM_LINES_PER_STATEMENT : 1);

    *message = rest + strspn(rest, "0123456789: ");
    return index < assembly->count ? &assembly->statements[index] : NULL;
}

static void refuse(Messages *messages, Statement *statement, const char *cause)
{
    Buf error = {0};

    if (statement->error || statement->role == DROPPED)
        return;
    messages->changes++;
    if (statement->in_table) { /* loops can do without it */
        statement->role = DROPPED;
        return;
    }
    if (messages->assembly->dialect == DIALECT_NASM && strncmp(cause, "symbol `", 8) == 0 &&
        strstr(cause, "' not defined")) {
        buf_printf(&messages->assembly->undefined, ",%.*s", (int)strcspn(cause + 8, "'"),
                   cause + 8);
        return;
    }
    buf_puts(&error, cause);
    /* GNU as quotes the statement; LLVM does not. */
    if (!strchr(cause, '`') && strlen(statement->text) < 200)
        buf_printf(&error, ": %s", statement->text);
    for (char *p = error.data; p && (p = strchr(p, '\t'));)
        *p = ' ';
    statement->error = arena_strdup(&messages->assembly->arena, buf_text(&error));
    buf_free(&error);
}

void messages_read(Messages *messages, FILE *file, bool succeeded)
{
    char *line = NULL, *in_macro = NULL;
    size_t capacity = 0, warnings = 0;

    rewind(file);
    buf_clear(&messages->complaint);
    while (getline(&line, &capacity, file) > 0) {
        char *message = line;

        line[strcspn(line, "\n")] = '\0';

        Statement *statement = statement_of_message(messages->assembly, &message);
        const char *cause = strstr(message, "rror: ");

        if (statement && strncasecmp(message, "error: ", 7) == 0) {
            refuse(messages, statement, message + 7);
        } else if (statement && strncasecmp(message, "warning: ", 9) == 0) {
            /* A prefix on its own line is not alone for long. */
            if (succeeded && !strstr(message, "stand-alone") && warnings++ < REPORT_LIMIT)
                warn_at((Place){messages->assembly->file, statement->line}, "%s", message + 9);
        } else if (statement && in_macro && strstr(message, "macro instantiation")) {
            refuse(messages, statement, in_macro);
        } else if (cause && strncmp(message, "<instantiation>", 15) == 0) {
            free(in_macro);
            in_macro = xstrdup(cause + 6);
        } else if (messages->complaint.length == 0 && !strstr(message, "ssembler messages") &&
                   !strstr(message, "not a recognized feature")) {
            buf_puts(&messages->complaint, message);
        }
    }
    free(line);
    free(in_macro);
}

void messages_report(const Assembly *assembly)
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
