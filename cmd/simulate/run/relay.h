/* Passes batches to the Systems. The first thread decodes them and predicts their branches, while a
 * second plays earlier ones on the caches and the pipeline. The Systems see the same batches in the
 * same order either way. */
#ifndef SIMULATE_RUN_RELAY_H
#define SIMULATE_RUN_RELAY_H

#include "system.h"

/* A batch, and all else that a System must know to play it. */
typedef struct {
    Batch batch;
    uint32_t visits[BATCH_INSTRUCTIONS]; /* if it is timed */
    size_t thread;
    uint64_t stretch;
    int rank;
    bool counts, timed, warms_up;
    double weight;  /* of the stretch before, if this batch is the first of another; else 0 */
    size_t nvisits; /* that the call tree had then */
} Turn;

typedef struct Relay Relay;

/* It borrows the Systems. */
Relay *relay_new(System *systems, size_t nsystems, bool threaded);
void relay_free(Relay *relay);

/* The Turn to fill in, and then to pass on. */
Turn *relay_next(Relay *relay);
void relay_pass(Relay *relay);
/* Returns once all Turns are played. Only then may the caller touch the Systems. */
void relay_wait(Relay *relay);

#endif
