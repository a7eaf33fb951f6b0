#include "capstone.h"

#include "lib/diag.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

/* C has no cast from dlsym's pointer to a function's; POSIX promises that they are alike. */
static void bind_function(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);

    if (!address)
        die("cannot load capstone: %s", dlerror());
    memcpy(function, (const void *)&address, sizeof address);
}

Capstone capstone_load(void)
{
    char name[32];
    Capstone capstone;

    snprintf(name, sizeof name, "libcapstone.so.%d", CS_API_MAJOR);

    void *library = dlopen(name, RTLD_LAZY);

    if (!library)
        die("cannot load capstone: %s", dlerror());
    bind_function(library, "cs_open", (void *)&capstone.open);
    bind_function(library, "cs_close", (void *)&capstone.close);
    bind_function(library, "cs_option", (void *)&capstone.option);
    bind_function(library, "cs_malloc", (void *)&capstone.malloc);
    bind_function(library, "cs_free", (void *)&capstone.free);
    bind_function(library, "cs_disasm_iter", (void *)&capstone.disasm_iter);
    return capstone;
}
