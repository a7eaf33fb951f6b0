#include "playback.h"

#include "relay.h"
#include "sampling.h"

#include <stdlib.h>

enum {
    LIVE_THREAD_LIMIT = 4096, /* each has caches of its own */
    SPACE_LIMIT = 1 << 20,
    /* After a call that counts, the caller's instructions are timed too, as they overlap with it.
     */
    LINGERING_INSTRUCTIONS = 512,
};

/* Spaces and threads have numbers of our own, from 0. */
typedef struct {
    uint32_t number;
    size_t nthreads; /* that live in it */
} Space;

typedef struct {
    size_t number;
    CallStack stack;
    Space *space;
    int64_t calls; /* of the counted function, that have not ended */
    bool lives, has_counted;
} Thread;

typedef struct {
    Playback *playback;
    const Options *options;
    Relay *relay;
    Map threads, spaces; /* by the stream's numbers */
    Thread *thread;      /* that runs */
    size_t nlive;
    uint64_t instructions, position; /* all, and those that stretches are cut from */
    int64_t lingering;
    uint64_t stretch;
    int rank, needed;
    double weight; /* of the stretch, if it is timed */
} Player;

bool is_whole_run(const Tsv *in)
{
    return tsv_find(in, "recording") >= 0 && tsv_find(in, "cycles") < 0;
}

static void start_stretch(Player *player)
{
    player->stretch = player->position / STRETCH_INSTRUCTIONS;
    player->rank = rank_of_stretch(player->stretch);
    player->needed = player->options->shortcuts ? rank_needed(player->stretch) : 0;
    player->weight = 1 << player->needed;
}

/* No branch leads to the thread's next block. */
static void interrupt(Player *player)
{
    relay_wait(player->relay);
    for (size_t i = 0; i < player->playback->nsystems; i++)
        core_interrupt(system_core(&player->playback->systems[i], player->thread->number));
}

static void join_space(Player *player, uint64_t number, Place at)
{
    Playback *playback = player->playback;
    Thread *thread = player->thread;
    const size_t known = player->spaces.count;

    if (known == SPACE_LIMIT)
        die_at(at, "the run has more than %d processes", SPACE_LIMIT);
    if (thread->lives)
        thread->space->nthreads--;
    thread->space = map_object(&player->spaces, VALUE_KEY(number), sizeof(Space));
    if (player->spaces.count > known)
        thread->space->number = (uint32_t)known;
    thread->space->nthreads++;
    call_stack_free(&thread->stack);
    interrupt(player);
    for (size_t i = 0; i < playback->nsystems; i++)
        caches_enter_space(&system_core(&playback->systems[i], thread->number)->caches,
                           thread->space->number);
}

static void switch_thread(Player *player, uint64_t number, Place at)
{
    const size_t known = player->threads.count;

    player->thread = map_object(&player->threads, VALUE_KEY(number), sizeof(Thread));
    if (player->threads.count > known)
        player->thread->number = known;
    if (player->thread->lives)
        return;
    if (++player->nlive > LIVE_THREAD_LIMIT)
        die_at(at, "the run has more than %d threads at once", LIVE_THREAD_LIMIT);
    join_space(player, 0, at);
    player->thread->lives = true;
}

static void end_thread(Player *player)
{
    Thread *thread = player->thread;

    if (thread->lives)
        player->nlive--, thread->space->nthreads--;
    thread->lives = false;
    call_stack_free(&thread->stack);
    relay_wait(player->relay);
    for (size_t i = 0; i < player->playback->nsystems; i++)
        system_end_thread(&player->playback->systems[i], thread->number);
}

static bool is_counting(const Player *player)
{
    return !*player->playback->counted || player->thread->calls > 0;
}

/* Returns what follows the mark. */
static const char *play_mark(Player *player, const char *text, Place at)
{
    Playback *playback = player->playback;
    Thread *thread = player->thread;
    const char mark = *text++;
    uint64_t number = 0;

    if ((mark == MARK_THREAD || mark == MARK_PROCESS || mark == MARK_SYSTEM_CALL) &&
        !(text = decode_number(text, &number)))
        die_at(at, "the mark %c lacks its number", mark);
    switch (mark) {
    case MARK_THREAD:
        switch_thread(player, number, at);
        break;
    case MARK_PROCESS:
        join_space(player, number, at);
        break;
    case MARK_EXIT:
        end_thread(player);
        break;
    case MARK_SYSTEM_CALL:
        if (thread->stack.last && is_counting(player))
            playback->image.blocks[thread->stack.last->id]->system_calls++;
        break;
    case MARK_HANDLER:
    case MARK_RESUME:
        (mark == MARK_HANDLER ? calls_enter_handler : calls_leave_handler)(&thread->stack);
        interrupt(player);
        break;
    case MARK_SUBNORMAL:
        playback->subnormals += is_counting(player);
        break;
    case MARK_CALL_BEGINS:
    case MARK_CALL_ENDS:
        thread->calls += mark == MARK_CALL_BEGINS ? 1 : -(thread->calls > 0);
        break;
    default:
        die_at(at, "the character 0x%02x is no event", (unsigned char)mark);
    }
    return text;
}

static void note_thread(Player *player)
{
    Playback *playback = player->playback;
    Thread *thread = player->thread;

    playback->threads += !thread->has_counted;
    thread->has_counted = true;
    playback->most_threads = MAX(playback->most_threads, thread->space->nthreads);
}

static void play_batch(Player *player, Turn *turn)
{
    Playback *playback = player->playback;
    const Batch *batch = &turn->batch;
    const bool counts = is_counting(player), advances = counts || player->lingering > 0;

    turn->weight = 0;
    if (player->position / STRETCH_INSTRUCTIONS != player->stretch) {
        turn->weight = player->weight;
        turn->nvisits = playback->tree.visits.count;
        start_stretch(player);
    }
    turn->thread = player->thread->number;
    turn->stretch = player->stretch;
    turn->rank = player->rank;
    turn->counts = counts;
    turn->timed = advances && player->rank >= player->needed;
    turn->warms_up = player->position % STRETCH_INSTRUCTIONS < WARM_UP_INSTRUCTIONS;
    calls_follow(&playback->tree, &player->thread->stack, playback->image.blocks, batch, counts,
                 turn->timed ? turn->visits : NULL);
    if (counts)
        note_thread(player);
    player->lingering = counts ? LINGERING_INSTRUCTIONS : player->lingering - batch->instructions;
    player->instructions += (uint64_t)batch->instructions;
    player->position += advances ? (uint64_t)batch->instructions : 0;
    relay_pass(player->relay);
}

static void play_events(Player *player, const char *text, Place at)
{
    while (*text) {
        if (!is_digit_of_events(*text)) {
            text = play_mark(player, text, at);
            continue;
        }
        const bool lingers = !is_counting(player) && player->lingering > 0;
        const int64_t wanted =
            BATCH_INSTRUCTIONS - (int64_t)(player->position % BATCH_INSTRUCTIONS);
        Turn *turn = relay_next(player->relay);
        const char *fault;

        text = batch_decode(&turn->batch, &player->playback->image, text,
                            is_counting(player) ? wanted
                            : lingers           ? player->lingering
                                                : BATCH_INSTRUCTIONS,
                            &fault);
        if (!text)
            die_at(at, "%s", fault);
        play_batch(player, turn);
    }
}

static void read_opening(Playback *playback, Simulator *simulator, Tsv *in)
{
    const Options *options = simulator->options;
    const size_t ncpus = MAX(options->ncpus, 1);

    if (!tsv_row(in))
        die_at(in->at, "the whole run is cut off before its first row");
    playback->command = image_intern(&playback->image, tsv_field(in, "recording"));
    playback->counted = image_intern(&playback->image, tsv_field(in, "counted"));
    playback->systems = xcalloc(ncpus * (1 + options->nchanges), sizeof(System));
    for (size_t i = 0; i < ncpus; i++) {
        const Cpu *cpu = simulator_cpu(simulator, options->ncpus ? options->cpus[i] : "native",
                                       tsv_field(in, "arch"));
        if (cpu->error)
            die_at(in->at, "%s", cpu->error);
        for (size_t j = 0; j <= options->nchanges; j++)
            system_open(&playback->systems[playback->nsystems++], cpu,
                        j ? &options->changes[j - 1] : NULL);
    }
    if (tsv_row(in))
        die_at(in->at, "a stream holds one whole run");
}

/* A last row with no newline was cut off, and may end within an event. */
static void play_table(Player *player, Tsv *in)
{
    Playback *playback = player->playback;
    const int events = tsv_find(in, "events"), ended = tsv_find(in, "ended");

    if (playback->ended || is_whole_run(in))
        die_at(in->at, "a stream holds one whole run");
    if (tsv_find(in, "block") >= 0 && !in->lines.mid_line) {
        image_read(&playback->image, in);
        relay_wait(player->relay);
        for (size_t i = 0; i < playback->nsystems; i++)
            system_lower(&playback->systems[i], &playback->image);
    }
    while (tsv_row(in)) {
        if (ended >= 0)
            playback->ended = image_intern(&playback->image, in->fields[ended]);
        else if (events >= 0 && !in->ends_mid_line)
            play_events(player, in->fields[events], in->at);
        progress((unsigned long)(player->instructions / 1000000), "million instructions");
    }
}

void playback_read(Playback *playback, Simulator *simulator, Tsv *in)
{
    Player player = {.playback = playback, .options = simulator->options};

    *playback = (Playback){.image.aligns_functions = player.options->align_functions};
    in->several = true;
    read_opening(playback, simulator, in);
    player.relay =
        relay_new(playback->systems, playback->nsystems, threads_wanted(player.options) > 1);
    switch_thread(&player, 0, in->at);
    start_stretch(&player);
    while (tsv_next_table(in))
        play_table(&player, in);
    relay_wait(player.relay);
    relay_free(player.relay);
    for (size_t i = 0; i < playback->nsystems; i++)
        system_time_stretch(&playback->systems[i], playback->tree.visits.count, player.weight,
                            true);
    if (!playback->ended)
        fail_at(in->at, "the whole run is cut off here, so its figures are for a part of it");

    for (size_t i = 0; i < player.threads.count; i++)
        call_stack_free(&((Thread *)player.threads.entries[i].value)->stack);
    map_free(&player.threads);
    map_free(&player.spaces);
}

void playback_free(Playback *playback)
{
    for (size_t i = 0; i < playback->nsystems; i++)
        system_close(&playback->systems[i]);
    free(playback->systems);
    call_tree_free(&playback->tree);
    image_free(&playback->image);
}
