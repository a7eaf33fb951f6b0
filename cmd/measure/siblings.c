#include "siblings.h"

#include <ctype.h>
#include <math.h>

/* VMULPDZrrk is of the family VMULPDZ, and ADD32rm of ADDm. The digits of Z256 are a vector's
 * width.
 */
static void name_family(Buf *family, const char *opcode)
{
    const char *at = opcode;

    for (; *at && !islower((unsigned char)*at); at++)
        if (!isdigit((unsigned char)*at) || memchr(opcode, 'Z', (size_t)(at - opcode)))
            buf_add(family, at, 1);
    buf_puts(family, *at == 'm' ? "m " : strchr(at, 'm') ? "rm " : " ");
}

const double *siblings_add(Map *families, const char *opcode, const char *how, double value)
{
    SCOPED(buf_free) Buf family = {0};

    name_family(&family, opcode);
    buf_puts(&family, how);
    const bool is_first = map_is_new(families, family.data, family.length);
    double *least = map_object(families, family.data, family.length, sizeof *least);

    *least = is_first ? value : fmin(value, *least);
    return least;
}

bool is_in_doubt(double value, double least)
{
    return value > 1.15 * least + 0.02;
}
