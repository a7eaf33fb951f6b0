/* What a point measures, in words that are the same under any model and in any sweep. */
#ifndef SCHEDCHECK_SUBJECT_H
#define SCHEDCHECK_SUBJECT_H

#include "lib/tsv.h"

typedef struct {
    int mode, opcode, instructions, from, to, kind, copies;
} SubjectColumns;

SubjectColumns subject_columns(const Tsv *in);

/* Sets `subject` to the current row's mode, opcode and operands, joined by tabs. It stays empty for
 * a snippet of llvm-exegesis that has several opcodes, since each sweep pairs them anew. */
void point_subject(const Tsv *in, const SubjectColumns *columns, Buf *subject);

#endif
