#include "relay.h"

#include <pthread.h>
#include <stdlib.h>

/* The threads meet once for each group of Turns. */
enum { GROUP = 64, TURNS = 8 * GROUP };

struct Relay {
    System *systems;
    size_t nsystems;
    uint64_t filled; /* Turns; only the first thread knows this */
    bool threaded;
    pthread_t thread;
    pthread_mutex_t lock; /* of the next three */
    uint64_t passed, played;
    bool closed;
    pthread_cond_t more, room;
    uint8_t (*steps)[BATCH_INSTRUCTIONS]; /* by System, and then by Turn */
    Turn turns[TURNS];
};

static uint8_t *steps_of(const Relay *relay, size_t system, uint64_t turn)
{
    return relay->steps[system * TURNS + turn % TURNS];
}

static void play(System *system, const Turn *turn, const uint8_t *steps)
{
    Stretch *stretch = &system->stretch;
    Uncore *uncore = &system->chip.uncore;
    const uint64_t pages = uncore->pages;

    if (turn->weight > 0)
        system_time_stretch(system, turn->nvisits, turn->weight, false);
    core_watch(system->cores[turn->thread], &turn->batch, turn->counts,
               turn->timed ? turn->visits : NULL, steps, stretch);
    uncore_pass_time(uncore, system->pace * (double)turn->batch.instructions);
    system->pages += turn->counts ? uncore->pages - pages : 0;
    stretch->number = turn->stretch;
    stretch->rank = turn->rank;
    if (turn->warms_up)
        stretch->warm_up = stretch->nsteps;
}

/* One System after the other, so that its tables stay in the host's caches. */
static void play_turns(const Relay *relay, uint64_t first, uint64_t end)
{
    for (size_t i = 0; i < relay->nsystems; i++)
        for (uint64_t turn = first; turn < end; turn++)
            play(&relay->systems[i], &relay->turns[turn % TURNS], steps_of(relay, i, turn));
}

static void *work(void *argument)
{
    Relay *relay = argument;

    pthread_mutex_lock(&relay->lock);
    while (!relay->closed) {
        const uint64_t first = relay->played;
        const uint64_t end = MIN(relay->passed, first + GROUP);

        if (first == end) {
            pthread_cond_wait(&relay->more, &relay->lock);
            continue;
        }
        pthread_mutex_unlock(&relay->lock);
        play_turns(relay, first, end);
        pthread_mutex_lock(&relay->lock);
        relay->played = end;
        if (relay->passed - end <= TURNS / 2)
            pthread_cond_signal(&relay->room);
    }
    pthread_mutex_unlock(&relay->lock);
    return NULL;
}

Relay *relay_new(System *systems, size_t nsystems, bool threaded)
{
    Relay *relay = xcalloc(1, sizeof *relay);

    relay->systems = systems;
    relay->nsystems = nsystems;
    relay->steps = xcalloc(nsystems * TURNS, sizeof *relay->steps);
    pthread_mutex_init(&relay->lock, NULL);
    pthread_cond_init(&relay->more, NULL);
    pthread_cond_init(&relay->room, NULL);
    relay->threaded = threaded && pthread_create(&relay->thread, NULL, work, relay) == 0;
    return relay;
}

void relay_free(Relay *relay)
{
    pthread_mutex_lock(&relay->lock);
    relay->closed = true;
    pthread_cond_signal(&relay->more);
    pthread_mutex_unlock(&relay->lock);
    if (relay->threaded)
        pthread_join(relay->thread, NULL);
    for (size_t i = 0; i < TURNS; i++)
        free(relay->turns[i].batch.numbers);
    free(relay->steps);
    free(relay);
}

/* Hands the filled Turns over, and returns once at most `left` are still to be played. */
static void hand_over(Relay *relay, uint64_t left)
{
    pthread_mutex_lock(&relay->lock);
    if (!relay->threaded || (!left && relay->played == relay->passed)) {
        play_turns(relay, relay->played, relay->filled); /* sooner than waking the other thread */
        relay->played = relay->filled;
    }
    relay->passed = relay->filled;
    if (relay->played < relay->passed)
        pthread_cond_signal(&relay->more);
    while (relay->passed - relay->played > left)
        pthread_cond_wait(&relay->room, &relay->lock);
    pthread_mutex_unlock(&relay->lock);
}

Turn *relay_next(Relay *relay)
{
    return &relay->turns[relay->filled % TURNS];
}

void relay_pass(Relay *relay)
{
    const Turn *turn = relay_next(relay);
    uint8_t unused[BATCH_INSTRUCTIONS];

    for (size_t i = 0; i < relay->nsystems; i++)
        branch_unit_follow(system_core(&relay->systems[i], turn->thread)->branch_unit, &turn->batch,
                           turn->counts, turn->timed ? steps_of(relay, i, relay->filled) : unused);
    if (++relay->filled % GROUP == 0)
        hand_over(relay, TURNS - GROUP);
}

void relay_wait(Relay *relay)
{
    hand_over(relay, 0);
}
