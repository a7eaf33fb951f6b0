#include "assembler.h"
#include "messages.h"
#include "prepass.h"
#include "syntax/syntax.h"

#include "lib/text.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ARGUMENT_LIMIT = 128,
    ATTEMPT_LIMIT = 6, /* assemblers report faults of syntax, of fix-ups and of symbols in turn */
    NOT_FOUND = 127,
    OBJECT_FD = 3,
    /* A few lines of .rept or .space can ask for any amount. Each limit grows with the input. */
    BASE_SECONDS = 10,
    BASE_MEMORY = 200 << 20,
    BASE_OUTPUT = 64 << 20,
};

typedef struct {
    Assembly *assembly;
    const char *program; /* with the user's flags */
    size_t flag_set;
    FILE *input, *messages, *object;
    Messages said;
} Invocation;

/* Replaces a file, or NULL, with an empty one that has no name. */
static void renew(FILE **file)
{
    if (*file)
        fclose(*file);
    if (!(*file = tmpfile()))
        die("cannot make a temporary file: %s", strerror(errno));
}

static bool program_is(const char *command, const char *name)
{
    char program[PATH_MAX] = "";

    sscanf(command, "%4095s", program);
    return strstr(basename(program), name);
}

static bool is_gnu(const char *program)
{
    return !program_is(program, "llvm-mc") && !program_is(program, "clang");
}

/* Each flag that keeps local labels also lets those labels be undefined. */
static void write_command(const Invocation *run, Buf *command)
{
    const Syntax *syntax = run->assembly->syntax;
    const char *program = run->program;
    const bool has_features =
        strstr(program, "-mcpu") || strstr(program, "-mattr") || strstr(program, "-march");

    buf_printf(command, "%s -o /dev/fd/%d ", program, OBJECT_FD);
    if (program_is(program, "llvm-mc"))
        buf_printf(command, "-triple=%s -filetype=obj -save-temp-labels %s", syntax->llvm_triple,
                   has_features ? "" : syntax->llvm_mc_flags);
    else if (program_is(program, "clang"))
        buf_printf(command, "--target=%s -Wa,-L -c -x assembler - %s", syntax->llvm_triple,
                   has_features ? "" : syntax->clang_flags);
    else
        buf_printf(command, "-L %s", has_features ? "" : syntax->gnu_flags[run->flag_set]);
}

static void limit(int resource, rlim_t most)
{
    struct rlimit now;

    if (getrlimit(resource, &now) == 0 && most < now.rlim_cur) {
        now.rlim_cur = most;
        setrlimit(resource, &now);
    }
}

static _Noreturn void become_assembler(const Invocation *run, rlim_t input_size)
{
    char *arguments[ARGUMENT_LIMIT + 1] = {0};
    Buf command = {0};

    write_command(run, &command);

    char *rest = command.data;

    for (size_t i = 0; i < ARGUMENT_LIMIT; i++)
        arguments[i] = next_word(&rest, " \t");
    /* Its messages are read, so they must be in English. This allocates: do it before limits. */
    if (setenv("LC_ALL", "C", 1) != 0)
        _exit(NOT_FOUND);
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_CPU, BASE_SECONDS + (input_size >> 18));
    limit(RLIMIT_DATA, BASE_MEMORY + 256 * input_size);
    limit(RLIMIT_FSIZE, BASE_OUTPUT + 16 * input_size);
    if (dup2(fileno(run->input), STDIN_FILENO) >= 0 &&
        dup2(fileno(run->messages), STDOUT_FILENO) >= 0 &&
        dup2(fileno(run->messages), STDERR_FILENO) >= 0 &&
        dup2(fileno(run->object), OBJECT_FD) >= 0)
        execvp(arguments[0], arguments);
    _exit(NOT_FOUND);
}

/* The status, as from waitpid. */
static int run_once(Invocation *run, const char *isa)
{
    int status;

    renew(&run->input);
    renew(&run->messages);
    renew(&run->object);
    prepass_write(run->assembly, isa, run->input);

    const long size = ftell(run->input);

    if (fflush(run->input) != 0 || ferror(run->input) || fseek(run->input, 0, SEEK_SET) != 0)
        die("cannot write a temporary file: %s", strerror(errno));

    const pid_t child = fork();

    if (child == 0)
        become_assembler(run, (rlim_t)size);
    if (child < 0 || waitpid(child, &status, 0) < 0)
        die("cannot run the assembler: %s", strerror(errno));
    return status;
}

static void report_failure(const Invocation *run, int status)
{
    const Place at = {run->assembly->file, 0};

    if (WIFSIGNALED(status))
        fail_at(at, "the assembler (%s) was stopped: %s", run->program,
                strsignal(WTERMSIG(status)));
    else
        fail_at(at, "the assembler (%s) failed with status %d%s%s", run->program,
                WEXITSTATUS(status), run->said.complaint.length > 0 ? ": " : "",
                buf_text(&run->said.complaint));
}

static bool was_not_found(int status)
{
    return WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND;
}

/* Runs the first assembler that there is. */
static int run_first(Invocation *run, const char *isa)
{
    const Target *target = run->assembly->target;
    const Syntax *syntax = run->assembly->syntax;
    const char *chosen = getenv("AS");
    const char *const usual[] = {target == target_of_host() ? "as" : syntax->gnu_as, "llvm-mc"};
    int status;

    if (chosen && chosen[strspn(chosen, " \t")]) {
        run->program = chosen;
        if (was_not_found(status = run_once(run, isa)))
            die("cannot run \"%s\", the assembler that $AS names", chosen);
        return status;
    }
    for (size_t i = 0; i < COUNT(usual); i++) {
        run->program = usual[i];
        if (!was_not_found(status = run_once(run, isa)))
            return status;
    }
    die("no assembler for %s: install %s or llvm-mc, or name one in $AS", target->name,
        syntax->package);
}

/* A compiler may name extensions that the assembler has not heard of. */
static bool drop_refused_attribute(Assembly *assembly)
{
    for (size_t i = 0; i < assembly->count; i++) {
        Statement *statement = &assembly->statements[i];

        if (statement->error && statement_is(statement, ".attribute")) {
            warn_at((Place){assembly->file, statement->line},
                    "the assembler refuses this attribute, so the default extensions apply");
            free(statement->error);
            statement->error = NULL;
            statement->role = DROPPED;
            return true;
        }
    }
    return false;
}

static bool choose_older_flags(Invocation *run)
{
    if (run->said.complaint.length == 0 || !is_gnu(run->program) ||
        !run->assembly->syntax->gnu_flags[run->flag_set + 1])
        return false;
    run->flag_set++;
    return true;
}

/* Whether another run has a chance: with other extensions, or with fewer statements. */
static bool can_retry(Invocation *run)
{
    const size_t refused = run->said.refused;
    Assembly *assembly = run->assembly;

    messages_read(&run->said, run->messages, false);
    if (!choose_older_flags(run) && !drop_refused_attribute(assembly))
        return run->said.refused > refused;
    /* Under the wrong extensions, good statements failed too. */
    for (size_t i = 0; i < assembly->count; i++) {
        if (assembly->statements[i].role != DROPPED) {
            free(assembly->statements[i].error);
            assembly->statements[i].error = NULL;
        }
    }
    return true;
}

FILE *assemble(Assembly *assembly, const char *isa)
{
    Invocation run = {.assembly = assembly, .said = {.assembly = assembly}};
    int status = run_first(&run, isa);

    for (int n = 1; n < ATTEMPT_LIMIT && status != 0 && WIFEXITED(status) && can_retry(&run); n++)
        status = run_once(&run, isa);
    messages_report(assembly, is_gnu(run.program));
    if (status == 0) {
        messages_read(&run.said, run.messages, true);
    } else {
        report_failure(&run, status);
        fclose(run.object);
    }
    fclose(run.input);
    fclose(run.messages);
    buf_free(&run.said.complaint);
    return status == 0 ? run.object : NULL;
}
