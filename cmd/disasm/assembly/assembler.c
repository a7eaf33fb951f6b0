#include "assembler.h"
#include "messages.h"
#include "prepass.h"

#include "lib/text.h"

#include <errno.h>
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
    Source *source;
    const char *program; /* with the user's flags */
    size_t flag_set;
    FILE *input, *messages, *object;
    Messages said;
} Job;

static FILE *unnamed_file(void)
{
    FILE *file = tmpfile();

    if (!file)
        die("cannot make a temporary file: %s", strerror(errno));
    return file;
}

static bool program_is(const char *command, const char *name)
{
    const char *start = command + strspn(command, " \t");
    const char *end = start + strcspn(start, " \t");

    for (const char *p = start; p < end; p++)
        if (*p == '/')
            start = p + 1;

    const char *found = strstr(start, name);

    return found && found < end;
}

static bool is_gnu(const char *program)
{
    return !program_is(program, "llvm-mc") && !program_is(program, "clang");
}

/* Each flag that keeps local labels also lets those labels be undefined. */
static void write_command(const Job *job, Buf *command)
{
    const Target *target = job->source->target;
    const char *program = job->program;
    const bool has_features =
        strstr(program, "-mcpu") || strstr(program, "-mattr") || strstr(program, "-march");

    buf_printf(command, "%s -o /dev/fd/%d ", program, OBJECT_FD);
    if (program_is(program, "llvm-mc"))
        buf_printf(command, "-triple=%s -filetype=obj -save-temp-labels %s", target->llvm_triple,
                   has_features ? "" : target->llvm_mc_flags);
    else if (program_is(program, "clang"))
        buf_printf(command, "--target=%s -Wa,-L -c -x assembler - %s", target->llvm_triple,
                   has_features ? "" : target->clang_flags);
    else
        buf_printf(command, "-L %s", has_features ? "" : target->gnu_flags[job->flag_set]);
}

static void limit(int resource, rlim_t most)
{
    struct rlimit now;

    if (getrlimit(resource, &now) == 0 && most < now.rlim_cur) {
        now.rlim_cur = most;
        setrlimit(resource, &now);
    }
}

static _Noreturn void become_assembler(const Job *job, rlim_t input_size)
{
    char *arguments[ARGUMENT_LIMIT + 1] = {0};
    Buf command = {0};

    write_command(job, &command);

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
    if (dup2(fileno(job->input), STDIN_FILENO) >= 0 &&
        dup2(fileno(job->messages), STDOUT_FILENO) >= 0 &&
        dup2(fileno(job->messages), STDERR_FILENO) >= 0 &&
        dup2(fileno(job->object), OBJECT_FD) >= 0)
        execvp(arguments[0], arguments);
    _exit(NOT_FOUND);
}

static void close_files(Job *job)
{
    FILE **files[] = {&job->input, &job->messages, &job->object};

    for (size_t i = 0; i < COUNT(files); i++) {
        if (*files[i])
            fclose(*files[i]);
        *files[i] = NULL;
    }
}

/* The status, as from waitpid. */
static int run_once(Job *job, const char *isa)
{
    int status;

    close_files(job);
    job->input = unnamed_file();
    job->messages = unnamed_file();
    job->object = unnamed_file();
    prepass_write(job->source, isa, job->input);

    const long size = ftell(job->input);

    if (fflush(job->input) != 0 || ferror(job->input) || fseek(job->input, 0, SEEK_SET) != 0)
        die("cannot write a temporary file: %s", strerror(errno));

    const pid_t child = fork();

    if (child == 0)
        become_assembler(job, (rlim_t)size);
    if (child < 0 || waitpid(child, &status, 0) < 0)
        die("cannot run the assembler: %s", strerror(errno));
    return status;
}

static void report_failure(const Job *job, int status)
{
    const Place at = {job->source->file, 0};

    if (WIFSIGNALED(status))
        fail_at(at, "the assembler (%s) was stopped: %s", job->program,
                strsignal(WTERMSIG(status)));
    else
        fail_at(at, "the assembler (%s) failed with status %d%s%s", job->program,
                WEXITSTATUS(status), job->said.complaint.length > 0 ? ": " : "",
                buf_text(&job->said.complaint));
}

static bool was_not_found(int status)
{
    return WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND;
}

/* Runs the first assembler that there is. */
static int run_first(Job *job, const char *isa)
{
    const Target *target = job->source->target;
    const char *chosen = getenv("AS");
    const char *const usual[] = {target == target_of_host() ? "as" : target->gnu_as, "llvm-mc"};
    int status;

    if (chosen && chosen[strspn(chosen, " \t")]) {
        job->program = chosen;
        if (was_not_found(status = run_once(job, isa)))
            die("cannot run \"%s\", the assembler that $AS names", chosen);
        return status;
    }
    for (size_t i = 0; i < COUNT(usual); i++) {
        job->program = usual[i];
        if (!was_not_found(status = run_once(job, isa)))
            return status;
    }
    die("no assembler for %s: install %s or llvm-mc, or name one in $AS", target->name,
        target->package);
}

/* A compiler may name extensions that the assembler has not heard of. */
static bool drop_refused_attribute(Source *source)
{
    for (size_t i = 0; i < source->count; i++) {
        Statement *statement = &source->statements[i];

        if (statement->error && statement_is(statement, ".attribute")) {
            warn_at((Place){source->file, statement->line},
                    "the assembler refuses this attribute, so the default extensions apply");
            free(statement->error);
            statement->error = NULL;
            statement->role = DROPPED;
            return true;
        }
    }
    return false;
}

static bool choose_older_flags(Job *job)
{
    if (job->said.complaint.length == 0 || !is_gnu(job->program) ||
        !job->source->target->gnu_flags[job->flag_set + 1])
        return false;
    job->flag_set++;
    return true;
}

/* Whether another run has a chance: with other extensions, or with fewer statements. */
static bool can_retry(Job *job)
{
    const size_t refused = job->said.refused;
    Source *source = job->source;

    messages_read(&job->said, job->messages, false);
    if (!choose_older_flags(job) && !drop_refused_attribute(source))
        return job->said.refused > refused;
    /* Under the wrong extensions, good statements failed too. */
    for (size_t i = 0; i < source->count; i++) {
        if (source->statements[i].role != DROPPED) {
            free(source->statements[i].error);
            source->statements[i].error = NULL;
        }
    }
    return true;
}

FILE *assemble(Source *source, const char *isa)
{
    Job job = {.source = source, .said = {.source = source}};
    FILE *object = NULL;
    int status = run_first(&job, isa);

    for (int n = 1; n < ATTEMPT_LIMIT && status != 0 && WIFEXITED(status) && can_retry(&job); n++)
        status = run_once(&job, isa);
    messages_report(source, is_gnu(job.program));
    if (status == 0) {
        messages_read(&job.said, job.messages, true);
        object = job.object;
        job.object = NULL;
    } else {
        report_failure(&job, status);
    }
    close_files(&job);
    buf_free(&job.said.complaint);
    return object;
}
