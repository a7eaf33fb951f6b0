/* Reads the tables through which a function's indirect jumps go. */
#ifndef DISASM_JUMP_TABLES_H
#define DISASM_JUMP_TABLES_H

#include "body.h"

/* Fills in the body's cases. A jump whose table cannot be found or read gets none. One
 * through a fixed pointer is marked as a tail call. */
void jump_tables_read(Body *body, Listing *listing);

#endif
