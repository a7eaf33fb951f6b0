/* On any other architecture measure builds, and then refuses to run, so none of this is called. */
#include "description.h"

#if !defined(__x86_64__) && !defined(__aarch64__)
const Host host = {.arch = NULL};

__asm__(".irp name, host_relocate, host_describe, host_vector_bytes, host_condition_holds,"
        " host_set_condition, host_set_target, host_apply_fixup, host_return,"
        " host_prepare_thread, host_run, host_vector_level, host_is_wide, host_read_context, "
        "host_write_context\n"
        ".globl \\name\n"
        "\\name:\n"
        ".endr\n");
#endif
