/* Runs simulate on blocks. */
#include "fit.h"

#include "lib/scratch.h"
#include "lib/text.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void restart(FILE *file)
{
    if (fflush(file) != 0 || ferror(file) || lseek(fileno(file), 0, SEEK_SET) != 0)
        die("cannot write a temporary file: %s", strerror(errno));
}

Trial trial_open(Block *const blocks[], size_t count)
{
    const Trial trial = {open_nameless(), count};
    TsvOut out = tsv_writer(trial.stream);

    fputs("region\tindex\tinstruction\tprefixes\tbytes\n", trial.stream);
    for (size_t b = 0; b < count; b++) {
        for (size_t i = 0; i < blocks[b]->count; i++) {
            const Instruction *next = &blocks[b]->instructions[i];
            tsv_put_int(&out, (int64_t)b);
            tsv_put_int(&out, (int64_t)i);
            tsv_put_row(&out, (const char *[]){next->notation, next->prefixes, next->bytes}, 3);
        }
    }
    return trial;
}

void trial_close(Trial *trial)
{
    fclose(trial->stream);
}

/* The simulate beside this program, since that reads the same models. */
static _Noreturn void become_simulate(const Trial *trial, Parent parent, FILE *patch, FILE *result,
                                      FILE *messages)
{
    char self[PATH_MAX] = "";
    Buf program = {0}, patch_path = {0};

    if (readlink("/proc/self/exe", self, sizeof self - 1) <= 0)
        _exit(STATUS_TROUBLE);
    buf_printf(&program, "%.*s/simulate", (int)(strrchr(self, '/') - self), self);
    buf_printf(&patch_path, "/proc/self/fd/%d", fileno(patch));
    dup2(fileno(trial->stream), STDIN_FILENO);
    dup2(fileno(result), STDOUT_FILENO);
    dup2(fileno(messages), STDERR_FILENO);
    if (!parent.fitted)
        setenv(UNFITTED_SETTING, "1", 1);
    execl(program.data, "simulate", "-u", "loop", "-m", parent.cpu, "-p", patch_path.data, NULL);
    fprintf(stderr, "%s: %s\n", program.data, strerror(errno));
    _exit(STATUS_TROUBLE);
}

static _Noreturn void report_failure(FILE *messages)
{
    char line[1024] = "it was killed";

    rewind(messages);
    while (fgets(line, sizeof line, messages))
        line[strcspn(line, "\n")] = '\0';
    die("a trial run failed: %s", line);
}

static double *read_cycles(FILE *result, size_t count)
{
    double *cycles = xcalloc(count, sizeof *cycles);
    char path[32], *paths[] = {path};
    SCOPED(tsv_close) Tsv in;

    for (size_t b = 0; b < count; b++)
        cycles[b] = NAN;
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(result));
    tsv_open(&in, paths, 1);
    const int region = tsv_need(&in, "region", "simulate");
    const int figure = tsv_need(&in, "cycles_per_iteration", "simulate");
    for (int64_t b; tsv_row(&in);)
        if (parse_int(in.fields[region], 0, (int64_t)count - 1, &b) &&
            !parse_real(in.fields[figure], &cycles[b]))
            cycles[b] = NAN;
    return cycles;
}

double *trial_predict(const Trial *trial, Parent parent, const char *rows)
{
    int status;

    if (!trial->count)
        return xcalloc(1, sizeof(double));
    FILE *patch = open_nameless(), *result = open_nameless(), *messages = open_nameless();
    fprintf(patch, "kind\tname\tfield\tvalue\twhen\n%s", rows);
    restart(patch);
    restart(trial->stream);
    const pid_t child = fork();
    if (child == 0)
        become_simulate(trial, parent, patch, result, messages);
    if (child < 0 || waitpid(child, &status, 0) < 0)
        die("cannot run simulate: %s", strerror(errno));
    if (status != 0)
        report_failure(messages);
    double *cycles = read_cycles(result, trial->count);
    fclose(patch);
    fclose(result);
    fclose(messages);
    return cycles;
}
