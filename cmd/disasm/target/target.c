#include "target.h"

#include "lib/model/isa.h"

#include <string.h>
#include <sys/utsname.h>

static const Target *const targets[] = {&target_x86_64, &target_aarch64, &target_riscv64};

const Target *target_of_triple(const char *triple)
{
    const char *name = arch_of_triple(triple);

    for (size_t i = 0; name && i < COUNT(targets); i++)
        if (strcmp(targets[i]->name, name) == 0)
            return targets[i];
    return NULL;
}

const Target *target_of_elf(unsigned machine)
{
    for (size_t i = 0; i < COUNT(targets); i++)
        if (targets[i]->elf_machine == machine)
            return targets[i];
    return NULL;
}

const Target *target_of_host(void)
{
    struct utsname host;

    return uname(&host) < 0 ? NULL : target_of_triple(host.machine);
}
