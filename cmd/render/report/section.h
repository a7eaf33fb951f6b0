/* The parts of a report that every renderer draws alike. */
#ifndef RENDER_SECTION_H
#define RENDER_SECTION_H

#include "runs.h"

/* What a table says. Each is lines that end in a newline. A line may end with a tab and the link of
 * what it speaks of. Start from {0}; drawing an answer frees it. */
typedef struct {
    Buf facts;    /* sentences; the first is the verdict */
    Buf cautions; /* sentences on what could make it wrong */
} Answer;

/* An answer and its table; either may be empty. */
typedef struct {
    const char *id;    /* for links */
    const char *title; /* NULL where the table speaks for itself */
    Answer answer;
    Rows rows;
    size_t fold;     /* how many of the rows matter; the others are shown on request */
    size_t left_out; /* further rows, which were not even made */
} Section;

enum { MOST_SECTIONS = 5 };
typedef struct {
    Section list[MOST_SECTIONS];
    size_t count;
} Sections;

/* answer.c: how many cycles, and why. Each may find nothing to say. */
void answer_free(Answer *answer);
Answer answer_run(const Run *run);
Answer answer_region(const Region *region);
/* For a loop of several paths. */
Answer answer_loop(const Loop *loop);
/* For several loops. */
Answer answer_all(const Runs *runs);

/* notes.c */
/* Appends the sentences that `out` does not have yet. */
void say_hazards(Buf *out, const Region *paths, size_t npaths);
/* What is wrong with a stream that has been read to its end. */
Answer answer_stream(const Tsv *in);
/* What a view says beyond its rows, such as a chain's total. */
Answer answer_view(Rows rows);

/* overview.c: tables with a row for each run. */
Section section_of_loops(Arena *arena, const Runs *runs);
/* Its paths, or the CPUs of its only path. */
Section section_of_loop(Arena *arena, const Loop *loop);

/* profile.c */
/* Where a profile's time went, and how much of it has a figure. */
void say_profile(Answer *answer, const Runs *runs);
/* How a run ended, if not well; from a list such as "exit=1". */
void say_ending(Buf *out, const char *list);
/* All the samples of a profile, by function or by line. */
Section section_of_samples(Stream *stream, const Runs *runs, bool by_line);

/* tables.c */
/* Under the name and title of the rows' type. Without rows it has no table. */
Section section_of(Rows rows, size_t fold);
/* For a table that is no part of a larger report. */
Sections sections_of_table(Rows rows);
/* A caution if an earlier tool found these points cut off. */
void check_points(Answer *answer, Rows points);

/* opcodes.c: predicted points as a table of instructions, with columns for each CPU. */
/* True for points that were predicted, and not measured. */
bool only_predicted(Rows points);
/* A row for each opcode, and then one for each pair of operands where its latencies differ. */
Sections sections_of_opcodes(Rows points);

#endif
