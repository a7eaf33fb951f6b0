/* Works out which qemu-user runs a program, as which CPU, and with which libraries. */
#include "emulation.h"

#include "lib/isa/extensions.h"
#include "lib/model/model.h"

#include <fcntl.h>
#include <gelf.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { AARCH64, RISCV64, X86_64 };

static const Architecture architectures[] = {
    [AARCH64] = {"aarch64", "arm64", EM_AARCH64, 222, 221, 93, 139},
    [RISCV64] = {"riscv64", "riscv64", EM_RISCV, 222, 221, 93, 139},
    [X86_64] = {"x86_64", "amd64", EM_X86_64, 9, 59, 60, 15},
};

/* NULL if there is none. */
static char *find_in_path(Arena *arena, const char *name)
{
    const char *given = getenv("PATH"), *folders = given ? given : "/bin:/usr/bin";
    struct stat file;

    for (size_t length;; folders += length + 1) {
        length = strchr(name, '/') ? 0 : strcspn(folders, ":");

        char *path = arena_printf(arena, "%.*s%s%s", (int)length, folders, length ? "/" : "", name);

        if (access(path, X_OK) == 0 && stat(path, &file) == 0 && S_ISREG(file.st_mode))
            return path;
        if (strchr(name, '/') || !folders[length])
            return NULL;
    }
}

static void read_headers(Arena *arena, Program *program, Elf *elf, int fd)
{
    GElf_Ehdr header;
    GElf_Phdr segment;

    if (!gelf_getehdr(elf, &header) || header.e_machine == EM_386)
        return;
    for (size_t i = 0; i < COUNT(architectures); i++)
        if (header.e_machine == architectures[i].machine)
            program->arch = &architectures[i];
    if (!program->arch || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_ident[EI_DATA] != ELFDATA2LSB)
        die_at((Place){program->path, 0},
               "this is no program for 64-bit x86, Arm or RISC-V in little-endian order");
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        char path[PATH_MAX] = "";

        if (segment.p_type == PT_INTERP &&
            pread(fd, path, PATH_MAX - 1, (off_t)segment.p_offset) > 0)
            program->interpreter = arena_strdup(arena, path);
    }
}

Program program_find(Arena *arena, const char *name)
{
    Program program = {.path = find_in_path(arena, name), .vector_bytes = 16};
    const int fd = program.path ? open(program.path, O_RDONLY) : -1;
    Elf *elf = fd < 0 || !elf_version(EV_CURRENT) ? NULL : elf_begin(fd, ELF_C_READ, NULL);

    read_headers(arena, &program, elf, fd);
    elf_end(elf);
    if (fd >= 0)
        close(fd);
    return program;
}

/* Where Debian's and Fedora's cross compilers keep their libraries. "/" is for a native or
 * multiarch loader, and makes QEMU redirect nothing. */
static char *find_libraries(Arena *arena, const Program *program)
{
    char *const roots[] = {getenv("QEMU_LD_PREFIX"), "/",
                           arena_printf(arena, "/usr/%s-linux-gnu", program->arch->name),
                           arena_printf(arena, "/usr/%s-linux-gnu/sys-root", program->arch->name)};

    for (size_t i = 0; i < COUNT(roots); i++)
        if (roots[i] &&
            (!program->interpreter ||
             access(arena_printf(arena, "%s/%s", roots[i], program->interpreter), R_OK) == 0))
            return roots[i];
    die_at((Place){program->path, 0},
           "its loader %s is missing: install libc6-%s-cross, or name the folder that holds its "
           "libraries in QEMU_LD_PREFIX",
           program->interpreter, program->arch->debian_name);
}

static bool runs(const Model *model, Extensions *extensions, const char *opcode)
{
    return !model || !extensions_missing(extensions, isa_find_opcode(model->isa, opcode));
}

/* QEMU cannot turn most of Arm's extensions off one by one, so an older core stands in. With no CPU
 * named there is no SVE, for which the C library would pick routines that most cores cannot run. */
static char *describe_cpu(Arena *arena, const Program *program, const Model *model, Extensions *has)
{
    if (program->arch == &architectures[X86_64])
        return arena_printf(arena, "max%s%s",
                            runs(model, has, "VPADDDYrr") ? "" : ",-avx2,-bmi1,-bmi2,-fma",
                            runs(model, has, "VADDPSYrr") ? "" : ",-avx");
    if (program->arch == &architectures[RISCV64] && runs(model, has, "VADD_VV"))
        return arena_printf(arena, "rv64,v=true,vext_spec=v1.0,Zfh=true,vlen=%u",
                            8 * program->vector_bytes);
    if (program->arch == &architectures[RISCV64])
        return "rv64";
    if (model && runs(model, has, "GLD1D"))
        return arena_printf(arena, "max,pauth-impdef=on,sme=off,sve-default-vector-length=%u",
                            program->vector_bytes);
    if (runs(model, has, "PACIA"))
        return "max,pauth-impdef=on,sme=off,sve=off";
    return runs(model, has, "LDADDX") ? "neoverse-n1" : "cortex-a72";
}

static char *choose_cpu(Arena *arena, Program *program, const char *name)
{
    if (!name)
        return describe_cpu(arena, program, NULL, NULL);

    SCOPED(buf_free) Buf why = {0};
    Model *model = model_open_core(name, program->arch->name, true, &why);

    if (!model)
        die("%s", buf_text(&why));
    program->vector_bytes = (unsigned)model->params[PARAM_VECTOR_BITS] / 8;

    Extensions *has = extensions_open(model->isa, model->hardware);
    char *cpu = describe_cpu(arena, program, model, has);

    extensions_close(has);
    model_close(model);
    return cpu;
}

char **program_emulator(Arena *arena, Program *program, const Options *options, char *plugin)
{
    char *const *command = options->command;
    const char *name = arena_printf(arena, "qemu-%s", program->arch->name);
    char *qemu = find_in_path(arena, name), *cpu = choose_cpu(arena, program, options->cpu);
    char *root = find_libraries(arena, program), *path = arena_strdup(arena, program->path);
    char *const start[] = {qemu,   "-cpu", cpu,        "-L", root, "-plugin",
                           plugin, "-0",   command[0], "--", path};
    size_t count = 0;

    if (!qemu)
        die_at((Place){path, 0}, "this runs under %s, which is in the package qemu-user", name);
    while (command[count])
        count++;

    char **words = (char **)arena_alloc(arena, COUNT(start) + count, sizeof *words);

    for (size_t i = 0; i < COUNT(start) + count; i++)
        words[i] = i < COUNT(start) ? start[i] : command[i - COUNT(start) + 1];
    return words;
}
