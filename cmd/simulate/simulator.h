/* Takes one region through the steps of plan.h on one CPU. A Simulator owns the CPUs that it has
 * opened, and borrows the options. */
#ifndef SIMULATE_SIMULATOR_H
#define SIMULATE_SIMULATOR_H

#include "options.h"

typedef struct {
    const char *name;
    const char *error; /* why it has no model; then the rest is NULL */
    Model *model;
    Machine *machine;
    Effects *effects;
    Analyst *analyst;
    bool borrows; /* another's model, and the user has not been told yet */
} Cpu;

typedef struct {
    const Options *options;
    Map cpus; /* by name and architecture */
    Arena arena;
    Instruction *instructions;
    size_t instructions_room;
    Plan plan;
    Engine *engine;
    Observer observer;
    Bounds bounds;
    Buf error, skips; /* as in Report */
} Simulator;

/* A CPU or a patch in the options that cannot be opened is fatal. */
void simulator_open(Simulator *simulator, const Options *options);
void simulator_close(Simulator *simulator);

/* Opens a CPU when it is first named. `arch` may be empty. */
const Cpu *simulator_cpu(Simulator *simulator, const char *name, const char *arch);

/* Works out what `needs` asks for, as in View. The report lasts until the next call. */
Report simulator_run(Simulator *simulator, const Cpu *cpu, const Region *region, unsigned needs);

#endif
