/* What patches say of the bytes of instructions. */
#ifndef LIB_TRAIT_H
#define LIB_TRAIT_H

#include "lib/model/model.h"

/* Whether a byte at the start of an instruction comes before its opcode. */
bool model_is_prefix(const Model *model, unsigned byte);

#endif
