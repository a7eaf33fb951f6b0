/* What the user asks for, and the three ways to watch a command. Each writes to stdout, and dies if
 * the command cannot be started. */
#ifndef TRACE_OPTIONS_H
#define TRACE_OPTIONS_H

#include <stdbool.h>

typedef struct {
    char **command;
    const char *path, *function, *cpu; /* each may be NULL */
    double seconds;                    /* of -t, or 0 */
    bool drops_output, writes_all, emulates;
    int output; /* becomes the command's standard output, and is closed */
} Options;

/* modes/. Samples the run, and steps short bursts at some of the samples. Closes the output, and
 * returns main's status. */
int profile_command(const Options *options);
/* recorder/. Records all of an x86-64 command, or the first call of `function`. */
void recorder_run(const Options *options);
/* emulator/. Records all of a program under qemu-user, for the other architectures. */
void emulator_run(const Options *options);
/* The architecture of the program with that name, or NULL if it is a script or is not there. */
const char *emulator_arch_of(const char *name);

#endif
