/* Only a thread that has run can have changed anything, so one that sleeps costs one small read. */
#include "census.h"

#include "command.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Threads live;
    Visitor *visit;
    void *context;
} Round;

Thread *census_find(const Census *census, pid_t id)
{
    return map_get(&census->by_id, VALUE_KEY(id));
}

static size_t process_end(const Census *census, size_t first)
{
    size_t end = first;

    while (end < census->live.count &&
           census->live.items[end]->process == census->live.items[first]->process)
        end++;
    return end;
}

/* NULL if it is known. */
static Thread *discover(Census *census, pid_t id, pid_t process)
{
    MapEntry *entry = map_add(&census->by_id, VALUE_KEY(id));

    if (entry->value)
        return NULL;
    return entry->value =
               arena_copy(&census->arena, &(Thread){.id = id, .process = process}, sizeof(Thread));
}

/* The new ones go to the end of `live`, which is still being walked. */
static bool find_children(Census *census, pid_t parent)
{
    FILE *file = fdopen(thread_open(parent, "children", O_RDONLY), "r");
    bool has_some = false;

    for (char word[16]; file && fscanf(file, "%15s", word) == 1; has_some = true) {
        const pid_t id = (pid_t)strtol(word, NULL, 10);
        Thread *child = discover(census, id, id);

        if (child)
            PUSH(census->live.items, census->live.count, child);
    }
    if (file)
        fclose(file);
    return has_some;
}

/* Adds it to the round if it lives, and returns whether it has run. */
static bool look_at(Census *census, Thread *thread, Round *round)
{
    const ThreadTimes before = thread->times;

    thread->sightings++;
    if (!thread_times(thread, &thread->times)) {
        map_add(&census->by_id, VALUE_KEY(thread->id))->value = NULL;
        thread->is_running = thread->is_interrupted = thread->is_stepped = false;
        PUSH(census->ended.items, census->ended.count, thread);
        return true;
    }
    PUSH(round->live.items, round->live.count, thread);
    if (!thread->is_running && thread->times.turns == before.turns &&
        thread->times.on_cpu == before.on_cpu)
        return false;

    const char state = thread_state(thread);

    thread->is_running = state == 'R' || (state == 't' && thread->is_attached);
    if (state == 'S') {
        thread->asleep_since = seconds_now();
        thread->turns_asleep = thread->times.turns;
    } else if (state == 'R') {
        thread->asleep_since = 0;
    }
    thread->has_children = find_children(census, thread->id);
    if (thread->is_running && round->visit)
        round->visit(round->context, thread);
    return true;
}

static void find_threads(Census *census, pid_t process, Round *round)
{
    char path[32];

    snprintf(path, sizeof path, "/proc/%d/task", process);

    DIR *folder = opendir(path);

    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        Thread *thread = id > 0 ? discover(census, id, process) : NULL;

        if (thread)
            look_at(census, thread, round);
    }
    if (folder)
        closedir(folder);
}

void census_update(Census *census, Visitor *visit, void *context)
{
    Round round = {.visit = visit, .context = context};

    find_children(census, getpid());
    for (size_t i = 0; i < census->live.count;) {
        const pid_t process = census->live.items[i]->process;
        bool has_run = false;

        for (const size_t end = process_end(census, i); i < end; i++)
            has_run |= look_at(census, census->live.items[i], &round);
        if (has_run)
            find_threads(census, process, &round);
    }
    free((void *)census->live.items);
    census->live = round.live;
}

void census_free(Census *census)
{
    free((void *)census->live.items);
    free((void *)census->ended.items);
    map_free(&census->by_id);
    arena_free(&census->arena);
}
