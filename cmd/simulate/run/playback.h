/* Plays the stream of a whole run, as uopkit-runs(5) defines it, on some Systems in one pass. */
#ifndef SIMULATE_RUN_PLAYBACK_H
#define SIMULATE_RUN_PLAYBACK_H

#include "stream/calls.h"
#include "system.h"

/* It owns all that it holds. */
typedef struct {
    const char *command, *counted;
    const char *ended; /* NULL if the stream was cut off */
    Image image;
    CallTree tree;
    System *systems; /* each CPU, followed by its changes */
    size_t nsystems;
    size_t threads;      /* that ran code which counts */
    size_t most_threads; /* of one address space, at one time */
    uint64_t subnormals; /* marks */
} Playback;

bool is_whole_run(const Tsv *in);
/* Reads all of the stream. */
void playback_read(Playback *playback, Simulator *simulator, Tsv *in);
void playback_free(Playback *playback);

#endif
