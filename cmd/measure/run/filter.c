#include "sandbox.h"

#include <errno.h>
#include <seccomp.h>

int filter_system_calls(int counter)
{
    static const int allowed[] = {SCMP_SYS(exit_group), SCMP_SYS(rt_sigreturn),
                                  SCMP_SYS(clock_gettime)};
    /* It is not released, since free() may make a system call. */
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_TRAP);

    if (!filter)
        return ENOMEM;
    /* Before Linux 5.16 a filter otherwise stops loads from passing stores, which slows loops. */
    int status = seccomp_attr_set(filter, SCMP_FLTATR_CTL_SSB, 1);
    for (size_t i = 0; i < COUNT(allowed) && status == 0; i++)
        status = seccomp_rule_add(filter, SCMP_ACT_ALLOW, allowed[i], 0);
    if (status == 0 && counter >= 0)
        status = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(read), 1,
                                  SCMP_A0(SCMP_CMP_EQ, (scmp_datum_t)counter, 0));
    return -(status ? status : seccomp_load(filter));
}
