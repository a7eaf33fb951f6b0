/* Bytes as hexadecimal text. */
#ifndef DISASM_HEX_H
#define DISASM_HEX_H

#include "lib/mem.h"

#include <stdint.h>

/* Writes 2 * size lower-case digits and a NUL. */
void hex_encode(char *out, const uint8_t *bytes, size_t size);
/* Replaces the buffer's contents with the bytes. Blanks and commas may stand between bytes, and 0x
 * or \x before them. Returns NULL, or what is wrong with the text. */
const char *hex_decode(Buf *bytes, const char *text);

/* The value of a character that is known to be a hex digit. */
static inline unsigned hex_digit(char digit)
{
    return digit <= '9' ? digit & 0xf : (digit + 9) & 0xf;
}

#endif
