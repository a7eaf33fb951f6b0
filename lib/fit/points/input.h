/* The rows of the input: a stream of points, or a plain table of opcodes, which becomes one with a
 * point for each figure. */
#ifndef FIT_INPUT_H
#define FIT_INPUT_H

#include "lib/tsv.h"

typedef struct {
    Tsv rows;        /* its place, names, fields and `several` serve for both kinds */
    bool of_opcodes; /* the current table is a plain one */
    struct OpcodeTable *table;
} Input;

/* Opens the files, or stdin if there are none. With `may_be_empty`, false for a file without a
 * byte in it; any other failure is fatal. */
bool input_open(Input *in, char *const paths[], int npaths, bool may_be_empty);
bool input_row(Input *in);
/* After input_row() gave false: moves on to the next table; false at the end of the input. */
bool input_next_table(Input *in);
void input_close(Input *in);

enum { POINT_FIELD_LIMIT = 32 };

/* The fields of the current point, named as their columns are; "" where the table has none. */
typedef struct {
    const char *mode, *cpu, *triple, *opcode, *instructions, *snippet, *info, *file;
    const char *value, *spread, *error, *machine, *cluster, *stable, *predicted, *predicted_bound;
    const char *from, *to, *kind, *copies, *helpers, *helper_latency, *depends_on_data;
    const char *blocked, *blocker, *blockers, *probe, *amount, *setup;
    struct {
        const char **field;
        int column;
    } present[POINT_FIELD_LIMIT];
    size_t npresent;
} PointRow;

/* Once for each table, and then for each of its rows. The PointRow must stay where it is. */
void point_row_open(PointRow *row, const Tsv *in);
void point_row_load(PointRow *row, const Tsv *in);

/* What a point measures, in words that are the same under any model and in any sweep: its mode,
 * opcode and operands, joined by tabs. It is "" for a snippet of llvm-exegesis that has several
 * opcodes, since each sweep pairs them anew. Returns the text of `topic`. */
const char *point_topic(const PointRow *row, Buf *topic);

#endif
