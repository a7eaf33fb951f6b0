/* A CPU's forms with their sources and results as whole registers, and the choice of registers
 * for their fields. */
#ifndef SNIPPETS_OPERANDS_H
#define SNIPPETS_OPERANDS_H

#include "target.h"

/* The registers of one copy of the instruction, and those that its snippet has used up.
 * Start from {0}. */
typedef struct {
    unsigned values[FIELD_LIMIT];
    uint32_t taken[FILE_COUNT];
} Choice;

/* For a `for` statement. NOLINTBEGIN(bugprone-macro-parentheses): `port` is declared */
#define EACH_PORT(port, form)                                                                      \
    const Port *port = (form)->ports;                                                              \
    (port) < (form)->ports + (form)->nports;                                                       \
    (port)++
/* NOLINTEND(bugprone-macro-parentheses) */

/* It is fatal if the CPU is unknown, or of an architecture without snippets. */
void machine_load(Machine *machine, const char *cpu);
void machine_unload(Machine *machine);

/* False if the opcode has no snippets, as when an operand is in no file that we know. */
bool form_find(Machine *machine, const Opcode *opcode, Form *form);
/* Changes a usual form; false if the variety would show nothing. */
bool form_vary(Form *form, Variety variety);

bool field_is_written(const Form *form, int field);
Units units_of_port(const Form *form, const Choice *choice, const Port *port);
Unit first_unit(Units units);

/* Gives every field registers that the choice has not taken, the lowest to `first` and `second` if
 * they are fields. Each of these returns false if there are not enough. */
bool choose_all(const Form *form, int first, int second, Choice *choice);
/* Gives the field registers that nothing has used yet. */
bool choose_fresh(const Form *form, int field, Choice *choice);
/* Gives it exactly these. */
bool choose_exactly(const Form *form, int field, Units units, Choice *choice);
/* Takes a general register that no field has. */
Unit choose_spare(const Form *form, Choice *choice);

#endif
