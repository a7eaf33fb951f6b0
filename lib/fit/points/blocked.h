/* Ports without counters. `snippets -k uops` times an opcode alone, and then among instructions
 * that keep one set of ports busy. What the opcode adds to their time are its cycles that can go
 * nowhere else (Abel and Reineke, ASPLOS 2019). This joins those rows into one uops point, with a
 * count for each set. A Blocked owns what it has read; start from {0}. */
#ifndef FIT_BLOCKED_H
#define FIT_BLOCKED_H

#include "input.h"
#include "lib/map.h"
#include "lib/model/model.h"

#define NOTHING_BLOCKED "none"   /* in the column `blocked`, for the opcode alone */
#define CHECKS_BLOCKER "blocker" /* in the column `case`, where the opcode is a blocker */

typedef struct {
    Map opcodes; /* "cpu opcode" -> its rows */
    Buf key;
    Arena arena;
} Blocked;

/* Takes the row if it times blockers, alone or around an opcode. */
bool blocked_take(Blocked *blocked, const PointRow *row);
/* Appends the counts of an opcode that takes `alone` cycles by itself, as key=value. */
void blocked_counts(Blocked *blocked, const Model *model, const char *cpu, const char *opcode,
                    double alone, Buf *measurements);
void blocked_free(Blocked *blocked);

#endif
