/* capstone, loaded only when points need it: relocating its tables would take a quarter of the
 * time of a run on a small file. */
#ifndef DISASM_CAPSTONE_H
#define DISASM_CAPSTONE_H

#include <capstone/capstone.h>

/* Each is the function that has cs_ before its name. */
typedef struct {
    cs_err (*open)(cs_arch, cs_mode, csh *);
    cs_err (*close)(csh *);
    cs_err (*option)(csh, cs_opt_type, size_t);
    cs_insn *(*malloc)(csh);
    void (*free)(cs_insn *, size_t);
    bool (*disasm_iter)(csh, const uint8_t **, size_t *, uint64_t *, cs_insn *);
} Capstone;

/* Loads the version whose header we were built with, for good, or dies. */
Capstone capstone_load(void);

#endif
