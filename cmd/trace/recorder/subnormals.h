/* Watches the flag in MXCSR that arithmetic on a subnormal number sets. The flag stays set, so we
 * clear it now and then to see it set again, and put it back before the program can look. */
#ifndef RECORDER_SUBNORMALS_H
#define RECORDER_SUBNORMALS_H

#include "log.h"

/* Call it each time that the guest asks. */
static inline void subnormals_notice(Guest *guest)
{
    const bool is_set = guest->context->mxcsr & SUBNORMAL_FLAG;

    if (is_set && !guest->knows_subnormal)
        log_mark(guest, MARK_SUBNORMAL);
    guest->knows_subnormal = is_set;
}

static inline void subnormals_hide(Guest *guest)
{
    if (guest->context->mxcsr & SUBNORMAL_FLAG)
        guest->context->has_own_mxcsr = false;
    guest->context->mxcsr &= ~(uint32_t)SUBNORMAL_FLAG;
    guest->knows_subnormal = false;
}

/* `mxcsr` is the context's, or that of a signal's frame. */
static inline void subnormals_show(Guest *guest, uint32_t *mxcsr)
{
    if (!guest->context->has_own_mxcsr)
        *mxcsr |= SUBNORMAL_FLAG;
    guest->context->has_own_mxcsr = true;
    guest->knows_subnormal = guest->context->mxcsr & SUBNORMAL_FLAG;
}

#endif
