/* Which functions an argument of -s means, and the message if it means none. */
#ifndef DISASM_QUERY_H
#define DISASM_QUERY_H

#include "lib/text.h"

/* A reader offers all its symbols exactly, and only if that finds nothing, loosely. */
typedef enum { MATCH_EXACT, MATCH_LOOSE, MATCH_KINDS } Match;

/* Start from {.nearest.word = the argument}. */
typedef struct {
    Nearest nearest;
    bool found;
} Query;

/* Loosely, the argument is a pattern, or a name with or without its scope, types and version. */
bool query_takes(Query *query, const char *symbol, Match match, bool is_mach_o);
/* If it took nothing, fails with a suggestion, or else with the advice. */
void query_report(const Query *query, const char *file, const char *advice);

#endif
