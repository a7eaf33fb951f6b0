/* A simulation's views, sorted into loops, their paths (regions), and the runs of each region on a
 * CPU. All are in the stream's arena. */
#ifndef RENDER_RUNS_H
#define RENDER_RUNS_H

#include "stream.h"

enum { COLD_BELOW = 1 }; /* percent of a profile */

/* A text is "" and a number NaN where the stream does not give it. */
typedef struct {
    const char *region, *cpu;
    const char *title;   /* the region's name for people: demangled, or "the code" */
    const char *name;    /* the same in brief, for sentences and tables */
    const char *subject; /* the name and the place */
    const char *place;   /* the file and line in the user's own code */
    Row *summary;        /* or NULL */
    Rows *views;         /* those packed in the summary, then as in the stream, then the totals */
    size_t nviews;

    double cycles, lifted;  /* per iteration: with the binding limit, and without */
    double share;           /* of the profiled run, in percent */
    double weight;          /* of the loop's iterations, up to 1 */
    const char *bound;      /* the binding limit's name */
    const char *limit;      /* and its words */
    const char *next_limit; /* the words for what would bind without it */
    const char *assumes;
    const char *link; /* the renderer's name for its listing, or NULL */
    bool at_least;    /* the figure is a lower bound; it then has no limit, and no gains */
    bool is_loop;     /* it is the only path that its loop has here */
    bool once;        /* it is one whole call, and not a loop */
    size_t npaths;    /* if it stands for several paths of a loop, added up by their weights */

    double *blamed; /* the indexes of the instructions behind the binding limit, sorted */
    size_t nblamed;
} Run;

typedef struct {
    Run *runs; /* one for each CPU; never none */
    size_t count;
    const char *link; /* the renderer's name for its section, or NULL */
    bool commonest;   /* of its loop's paths */
    bool shown;       /* in detail */
} Region;

/* A region that is no path of a loop counts as a loop with one path. */
typedef struct {
    Region whole; /* the paths added up, or the likeliest if they have no weights */
    Region *paths;
    size_t npaths;
    double rank;
} Loop;

typedef struct {
    Loop *loops; /* hottest first in a profile; otherwise as in the stream */
    size_t nloops, nregions, nruns;
    bool profiled; /* some region has a share */
    bool ranked;   /* the report opens with an overview: of several loops, or of a whole program */
    bool has_details; /* some view is not the summary */
} Runs;

/* runs.c. Tables that are not views of a simulation are passed over. */
Runs runs_gather(Stream *stream);
/* The run's first view of a kind; it has no rows if there is none. */
Rows run_view(const Run *run, SheetKind kind);
/* Whether to mark an instruction in this view as one that sets the pace. */
bool run_blames(const Run *run, Rows view, const Row *row);

/* loops.c: sorts the regions into runs->loops. */
void gather_loops(Arena *arena, Runs *runs, const Region *regions, size_t count);
/* Marks the loops and paths to be shown in detail: in a profile those with at least `least_share`,
 * and only while their views have fewer than `row_limit` rows. Returns how many paths are not. */
size_t choose_shown(Runs *runs, double least_share, size_t row_limit);
/* For loops that are too many to show: puts first the slowest, then those in which advice would
 * save most cycles, and then the others by their cycles. A profile stays as it is. */
void rank_loops(Runs *runs);

/* upgrade.c: adds to the tables that earlier releases wrote the columns that simulate has written
 * since, so that the rest of the renderers know only today's. */
/* A summary with the figures of whole loops. */
Rows upgraded_summary(Rows summary);
/* A listing with `sets_pace`, or a critical chain with `binding`, under the limit of that name. */
Rows upgraded_view(Rows view, const char *bound);

/* pictures.c: the views that are drawn as pictures, worked out up to the drawing. */
/* Pressure as a grid. Its rows are the whole iteration, if that is given, and then the
 * instructions; after `index` and `text` it has a column for each busy unit. */
enum { GRID_KEYS = 2 };
typedef struct {
    Rows rows;
    bool *binds; /* by column: it is one of the ports that set the pace */
    Buf legend;  /* what the units do, as explain_terms() would give it */
    Arena arena;
} Pressure;

/* Start from {0}. False if the view makes no grid; it is then best drawn as it is. */
bool pressure_grid(Pressure *grid, Rows view, const Run *run);
void pressure_free(Pressure *grid);

/* A timeline's row in cycles. A stage that was not reached is at `end`. */
typedef struct {
    long dispatched, ready, issued, executed, retired;
} Stages;

enum { STAGE_COUNT = 5 };
extern const char *const stage_columns[STAGE_COUNT];

/* The cycle after a timeline's last; 0 if the view is none, or too large or odd for a picture. */
long timeline_end(Rows rows);
Stages timeline_stages(const Row *row, long end);
#define TIMELINE_WAITS                                                                             \
    "waits for\tthe [iteration,#] whose result came last, and a port that was busy"
/* What a row waited for: the row that made its last operand, a port, both, or "". */
const char *timeline_wait(const Row *row, Buf *scratch);

typedef enum { WAIT_SHORT, WAIT_HALF, WAIT_FULL, WAIT_UNBUFFERED } WaitLevel;

/* Judges a cell of the waits view against the buffer in which the instruction waits. */
WaitLevel wait_level(const Row *row, const Column *column);

#endif
