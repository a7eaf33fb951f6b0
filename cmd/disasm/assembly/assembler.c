#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memfd_create */
#include "assembler.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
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

/* Replaces a file, or NULL, with an empty one in memory, which is quicker than one on a disk. */
static void renew(FILE **file)
{
    if (*file)
        fclose(*file);
    if (!(*file = fdopen(memfd_create("disasm", 0), "w+")))
        die("cannot make a temporary file: %s", strerror(errno));
}

bool program_is(const char *command, const char *name)
{
    char program[PATH_MAX] = "";

    sscanf(command, "%4095s", program);
    return strstr(basename(program), name);
}

static bool is_gnu(const char *program)
{
    return !program_is(program, "llvm-mc") && !program_is(program, "clang") &&
           !program_is(program, "nasm");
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
    else if (program_is(program, "nasm"))
        buf_puts(command, "-f elf64 /dev/fd/0");
    else
        buf_printf(command, "-L %s", has_features ? "" : syntax->gnu_flags[run->flag_set]);
}

static void limit(unsigned resource, rlim_t most)
{
    struct rlimit now;

    if (getrlimit(resource, &now) == 0 && most < now.rlim_cur) {
        now.rlim_cur = most;
        setrlimit(resource, &now);
    }
}

static _Noreturn void become_assembler(const Invocation *run, rlim_t input_size)
{
    char *arguments[ARGUMENT_LIMIT + 3] = {0};
    size_t count = 0;
    Buf command = {0};

    write_command(run, &command);

    char *rest = command.data;

    while (count < ARGUMENT_LIMIT && (arguments[count] = next_word(&rest, BLANKS)))
        count++;
    if (run->assembly->dialect == DIALECT_NASM) { /* %include also looks beside the file */
        arguments[count++] = "-I";
        arguments[count] = dirname(xstrdup(run->assembly->file));
    }
    /* Its messages are read, so they must be in English. This allocates: do it before limits. */
    if (setenv("LC_ALL", "C", 1) != 0)
        _exit(NOT_FOUND);
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_CPU, BASE_SECONDS + (input_size >> 18));
    limit(RLIMIT_DATA, BASE_MEMORY + 256 * input_size);
    limit(RLIMIT_FSIZE, BASE_OUTPUT + 16 * input_size);
    if (arguments[0] && dup2(fileno(run->input), STDIN_FILENO) >= 0 &&
        dup2(fileno(run->messages), STDOUT_FILENO) >= 0 &&
        dup2(fileno(run->messages), STDERR_FILENO) >= 0 &&
        dup2(fileno(run->object), OBJECT_FD) >= 0)
        execvp(arguments[0], arguments);
    _exit(NOT_FOUND);
}

/* False if there is no such program. */
static bool run_once(Invocation *run)
{
    renew(&run->input);
    renew(&run->messages);
    renew(&run->object);
    run->write(run->assembly, run->input);

    const long size = ftell(run->input);

    if (fflush(run->input) != 0 || ferror(run->input) || fseek(run->input, 0, SEEK_SET) != 0)
        die("cannot write a temporary file: %s", strerror(errno));

    signal(SIGCHLD, SIG_DFL); /* if our parent ignores it, the status would be thrown away */

    const pid_t child = fork();

    if (child == 0)
        become_assembler(run, (rlim_t)size);
    if (child < 0 || waitpid(child, &run->status, 0) < 0)
        die("cannot run the assembler: %s", strerror(errno));
    return !WIFEXITED(run->status) || WEXITSTATUS(run->status) != NOT_FOUND;
}

/* Runs the first assembler that there is. */
static void run_first(Invocation *run, const char *chosen)
{
    const Assembly *assembly = run->assembly;
    const bool is_nasm = assembly->dialect == DIALECT_NASM;
    const char *gnu_as = assembly->target == target_of_host() ? "as" : assembly->syntax->gnu_as;

    run->program = chosen ? chosen : is_nasm ? "nasm" : gnu_as;
    if (run_once(run))
        return;
    if (chosen)
        die("cannot run \"%s\", the assembler that $AS names", chosen);
    if (is_nasm)
        die_at((Place){assembly->file, 0}, "this is written for NASM: install nasm");
    run->program = "llvm-mc";
    if (!run_once(run))
        die("no assembler for %s: install %s or llvm-mc, or name one in $AS",
            assembly->target->name, assembly->syntax->package);
}

/* A compiler may name extensions that the assembler has not heard of. */
static bool drop_refused_attribute(Assembly *assembly)
{
    for (size_t i = 0; i < assembly->count; i++) {
        Statement *statement = &assembly->statements[i];

        if (statement->error && statement_is(statement, ".attribute")) {
            warn_at((Place){assembly->file, statement->line},
                    "the assembler refuses this attribute, so the default extensions apply");
            statement->error = NULL;
            statement->role = DROPPED;
            return true;
        }
    }
    return false;
}

static void forget_refusals(Assembly *assembly)
{
    for (size_t i = 0; i < assembly->count; i++)
        if (assembly->statements[i].role != DROPPED)
            assembly->statements[i].error = NULL;
}

/* Whether another run has a chance: with other extensions, or with fewer statements. */
static bool can_retry(Invocation *run)
{
    const bool has_changed = messages_read(run);

    if (run->complaint.length > 0 && is_gnu(run->program) &&
        run->assembly->syntax->gnu_flags[run->flag_set + 1])
        run->flag_set++;
    else if (!drop_refused_attribute(run->assembly))
        return has_changed;
    forget_refusals(run->assembly); /* under the wrong extensions, good statements failed too */
    return true;
}

static void retry(Invocation *run)
{
    for (int n = 1;
         n < ATTEMPT_LIMIT && run->status != 0 && WIFEXITED(run->status) && can_retry(run); n++)
        run_once(run);
}

static size_t count_refusals(const Assembly *assembly)
{
    size_t count = 0;

    for (size_t i = 0; i < assembly->count; i++)
        count += assembly->statements[i].error && assembly->statements[i].role != DROPPED;
    return count;
}

/* llvm-mc is often the newer of the two. Its result counts if it refuses less. */
static void try_llvm_mc(Invocation *run)
{
    Assembly *assembly = run->assembly;
    const size_t refusals = count_refusals(assembly), size = assembly->count * sizeof(Statement);
    Invocation other = {assembly, run->write, .program = "llvm-mc"};

    if (refusals == 0)
        return;

    OWNED Statement *before = heap_copy(assembly->statements, size);

    forget_refusals(assembly);
    if (run_once(&other))
        retry(&other);
    if (other.status == 0 && (run->status != 0 || count_refusals(assembly) < refusals)) {
        invocation_free(run);
        *run = other;
    } else {
        invocation_free(&other);
        memcpy(assembly->statements, before, size);
    }
}

Invocation assemble(Assembly *assembly)
{
    const bool is_nasm = assembly->dialect == DIALECT_NASM;
    const char *chosen = getenv("AS");
    Invocation run = {assembly, .write = is_nasm ? nasm_write : prepass_write};

    if (chosen && (!*after_blanks(chosen) || program_is(chosen, "nasm") != is_nasm))
        chosen = NULL;
    run_first(&run, chosen);
    retry(&run);
    if (!chosen && is_gnu(run.program))
        try_llvm_mc(&run);
    return run;
}

Invocation invocation_repeat(const Invocation *run, InputWriter *write)
{
    Invocation again = {run->assembly, write, run->program, .flag_set = run->flag_set};

    run_once(&again);
    return again;
}

void invocation_free(Invocation *run)
{
    binary_close(run->binary);
    contents_unmap(run->contents);
    fclose(run->input);
    fclose(run->messages);
    fclose(run->object);
    buf_free(&run->complaint);
}
