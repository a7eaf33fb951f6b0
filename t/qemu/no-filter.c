/* Stands in for measure's filter.c: qemu-user does not let a program install a seccomp filter. */
#include "cmd/measure/run/sandbox.h"

int filter_system_calls(int counter)
{
    (void)counter;
    return 0;
}
