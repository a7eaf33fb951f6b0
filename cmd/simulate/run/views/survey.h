/* What a run cost on one CPU, summed by function, line and stack. A Survey borrows the recording
 * and owns the rest. */
#ifndef SIMULATE_RUN_SURVEY_H
#define SIMULATE_RUN_SURVEY_H

#include "figures.h"

#include "cmd/simulate/run/playback.h"

/* A function, a line, or a stack. */
typedef struct {
    Frame frame;
    Figures figures;
    double cycles, calls;
    double inclusive; /* with its callees; for a frame in the user's code, those alone */
    /* Where most of its cycles are. For a function: its file and a line of it. For a line: the
     * nearest frame in the user's own code. For such a frame: the function that it calls. */
    Frame most;
    double most_cycles;
} Spot;

typedef struct {
    Map map;     /* by Frame */
    Spot **list; /* the most cycles first, once the survey is done */
} Spots;

typedef struct {
    const Playback *playback;
    System *system; /* the CPU's, which is followed by those of the options' changes */
    Simulator *simulator;
    Buf assumes;
    Figures total;
    bool detailed; /* the rest has been worked out */
    /* By the view that lists them. In RUN_STACKS, each frame.function is a whole stack. */
    Spots spots[RUN_VIEW_COUNT];
    Arena arena;
} Survey;

/* It warns if the figures rest on instructions that the model lacks. */
void survey_open(Survey *survey, const Playback *playback, System *system, Simulator *simulator);
void survey_close(Survey *survey);
/* Sums and ranks the Spots, which the total does not need, unless that has been done. */
void survey_detail(Survey *survey);
/* A part of that: the stacks, the user's own lines, the inclusive cycles of functions, and the own
 * frame of each line. */
void survey_stacks(Survey *survey);
/* It is made if need be. */
Spot *spot_at(Survey *survey, RunView view, const char *function, const char *source);

/* The cycles of the whole run that a change to the kept stretches saves. */
double cycles_saved(Survey *survey, Change change);
/* Takes the misses out of the front end. */
Change perfect_fetch(const Survey *survey);

/* The views. Each writes the rows of one CPU, and starts them with start_row(). */
void write_total(Survey *survey, TsvOut *out);
void write_spots(Survey *survey, RunView view, TsvOut *out);
void write_code(Survey *survey, TsvOut *out);
void write_what_ifs(Survey *survey, TsvOut *out);
void write_run_advice(Survey *survey, TsvOut *out);

static inline void start_row(const Survey *survey, TsvOut *out)
{
    tsv_put(out, survey->system->cpu->name);
}

static inline void put_frame(TsvOut *out, Frame frame)
{
    tsv_put(out, frame.function);
    tsv_put(out, frame.source);
}

#endif
