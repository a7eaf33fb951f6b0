/* A view is a table with rows for each region and CPU. To add one, define a View and list it in
 * views.c. */
#ifndef SIMULATE_VIEWS_H
#define SIMULATE_VIEWS_H

#include "cmd/simulate/analysis/analyst.h"
#include "cmd/simulate/analysis/assumes.h"
#include "cmd/simulate/engine/observer.h"
#include "cmd/simulate/input/region.h"

#include "lib/text.h"
#include "lib/tsv.h"

enum { VIEW_DECIMALS = 6 };
enum { SKIPS_NAMED = 20 }; /* in warnings; the rest are only counted */

/* What is known of one region on one CPU. Nothing in it outlives the call that it is passed to. */
typedef struct {
    const char *region, *cpu;
    const char *hardware; /* as in Model */
    const Region *input;
    bool detailed;     /* the summary is to hold the views that a report needs */
    bool embedded;     /* the rows go into a field of the summary */
    const char *error; /* if it is not empty, nothing below is set */
    size_t skipped;    /* instructions that were left out */
    const char *skips; /* a warning for each of the first SKIPS_NAMED, with a NUL after it */
    const Plan *plan;  /* NULL if the error came before there was one */
    int64_t iterations;
    Outcome outcome;
    const Observer *observer;
    Analyst *analyst;
    const Bounds *bounds;
} Report;

/* What a view needs besides the plan. Views may also ask for any OBSERVE_* of observer.h. */
enum {
    NEEDS_RUN = 1 << 16,      /* outcome.cycles */
    NEEDS_BOUNDS = 1 << 17,   /* outcome.steady and bounds */
    SHOWS_ERRORS = 1 << 18,   /* it has a row for a region with an error, too */
    OF_ALL_REGIONS = 1 << 19, /* it has no rows for one, and no `write` */
};

typedef struct {
    const char *name;
    const char *columns; /* those after region and cpu, joined by spaces */
    unsigned needs;
    void (*write)(const Report *report, TsvOut *out);
} View;

static inline bool has_hazard(const Report *report)
{
    return names_hazard(region_field(report->input, COLUMN_ASSUMES));
}

/* Starts a row with its region and cpu; tsv_end() ends it. */
void report_row(const Report *report, TsvOut *out);
/* Adds the fields `index` and `text`, which are empty for NO_INSTRUCTION. */
void report_instruction(const Report *report, size_t instruction, TsvOut *out);
/* Ends a row with the fields `cycles` and `percent`, of the run's cycles. */
void report_share(const Report *report, int64_t cycles, TsvOut *out);
/* Adds a field that holds another view's table, with its header but without region and cpu; an
 * empty one if that has no rows. */
void report_embed(const Report *report, const View *view, TsvOut *out);
/* Adds the fields `ports` and `fusion` of the instruction with that first op; returns its ops. */
size_t put_ports_and_fusion(const Report *report, size_t first, TsvOut *out);
size_t ops_in_instruction(const Plan *plan, size_t first);
int shown_latency(const Machine *machine, const Instruction *instruction);
void put_empty(TsvOut *out, int count);
/* Adds the words of assumes_words(). */
void put_assumptions(TsvOut *out, const char *given, unsigned set);
/* Adds a count; a negative one is none, and gives an empty field. */
void put_count(TsvOut *out, int64_t count);

extern const View summary_view, bounds_view, critical_view;
extern const View listing_view, advice_view, what_if_view;
extern const View info_view, resources_view;
extern const View pressure_view, static_pressure_view;
extern const View timeline_view, waits_view;
extern const View stalls_view, dispatch_view, scheduler_view, queues_view, retire_view, rob_view,
    registers_view;
extern const View bottleneck_view, sequence_view;

/* NULL for an unknown name; then `nearest` has been offered the known ones. */
const View *view_named(const char *name, Nearest *nearest);
/* A file whose text is in the buffer once it is closed. */
FILE *open_text(Buf *text);
void close_text(FILE *file);
/* Ends a header with these names, which spaces separate. */
void write_columns(const char *columns, FILE *file);

typedef enum { BY_FUNCTION, BY_LINE, GROUPINGS } Grouping;

/* A profile's samples, added up by function and by source line. Start from {0}. */
typedef struct {
    Map shares[GROUPINGS]; /* by function, a NUL and the line */
} Samples;

/* It takes only the regions of trace, which hold each sample once. */
void samples_add(Samples *samples, const Region *region);
/* A table with its header, the hottest first. Its rows end once it has `most_bytes`, unless that is
 * 0. */
void samples_write(const Samples *samples, Grouping grouping, long most_bytes, FILE *file);

/* means.c */
/* Whether the region's row in the summary needs the loop's other paths, or a whole profile. */
bool is_part_of_loop(const Region *region);
/* Copies the rows of a summary to stdout, with the figures of their whole loops filled in, and the
 * totals of the samples in the first. */
void write_with_means(FILE *summary, const Samples *samples);

/* The first table goes straight to stdout; the others wait in temporary files. So does the rest of
 * a summary, from the first region that is part of a loop. */
typedef struct {
    const View *const *views;
    TsvOut *outs;
    size_t count;
    unsigned needs; /* of all the views */
    Samples samples;
} Tables;

/* With no views, the summary. */
void tables_open(Tables *tables, const View *const *views, size_t count);
/* Call it before rows go to Tables.outs. `paths`: some may be parts of loops. */
void tables_expect(Tables *tables, bool paths);
/* Writes a report's rows of each view to that view's place in `outs`. */
void write_views(const Tables *tables, const Report *report, TsvOut *outs);
void tables_close(Tables *tables);

/* Rows for each table that wait in memory. */
typedef struct {
    TsvOut *outs;
    Buf *texts;
    bool has_paths;
    size_t before_paths; /* the bytes of the first table that precede them */
} Rows;

void rows_open(Rows *rows, const Tables *tables);
void rows_expect(Rows *rows, bool paths);
/* Also frees the rows. */
void tables_append(Tables *tables, Rows *rows);

#endif
