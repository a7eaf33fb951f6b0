/* The values that a path starts from: pointers to distinct memory, bounds that end a loop after a
 * chosen number of trips, and ordinary numbers for the rest. */
#ifndef MEASURE_START_H
#define MEASURE_START_H

#include "../host/host.h"
#include "roles.h"

/* What a variable is given: for a register its value, for a load the data that it finds. */
typedef struct {
    bool exact; /* `value`; otherwise whatever suits its role */
    uint64_t value;
    bool ends; /* in the last trip it is `last` instead */
    uint64_t last;
} Given;

typedef struct {
    const Roles *roles;
    size_t trips; /* intended; EXIT_SHRINK makes as many as it makes */
    Given *given; /* for each variable */
} Start;

/* False if the loop cannot make that many trips. Free the start in either case. */
bool start_solve(Start *start, const Roles *roles, size_t trips);
void start_free(Start *start);

void start_registers(const Start *start, Registers *registers);
/* Ordinary data of `width` bytes for that role, other than ROLE_POINTER. It depends only on the
 * arguments. Numbers for `reals` are just above 1, so that long products stay in range. */
void ordinary_data(Role role, Reals reals, uint64_t seed, uint8_t *data, size_t width);

#endif
