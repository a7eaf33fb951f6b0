#include "debug.h"
#include "debug_file.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>

/* A relocatable file's sections all start at 0, so DWARF gets their numbers in these bits. */
enum { SECTION_SHIFT = 32 };

/* Code that one compilation unit describes. */
typedef struct {
    uint64_t start, end;
    Dwarf_Die unit;
} UnitRange;

struct Debug {
    const Object *object;
    Contents separate;
    Elf *elf;
    Dwfl *relocator; /* if there is one, it owns `elf` and `dwarf` */
    Dwarf *dwarf;
    UnitRange *ranges; /* by address */
    size_t nranges, ranges_capacity;
};

/* The three callbacks of libdwfl, which serves only to apply relocations. */
static int give_elf(Dwfl_Module *module, void **given, const char *name, Dwarf_Addr base,
                    char **file, Elf **elf)
{
    (void)module, (void)name, (void)base, (void)file;
    *elf = *given;
    return -1;
}

static int find_nothing(Dwfl_Module *module, void **given, const char *name, Dwarf_Addr base,
                        const char *file, const char *link, GElf_Word crc, char **found)
{
    (void)module, (void)given, (void)name, (void)base, (void)file, (void)link, (void)crc,
        (void)found;
    return -1;
}

static int place_section(Dwfl_Module *module, void **given, const char *name, Dwarf_Addr base,
                         const char *section, GElf_Word number, const GElf_Shdr *header,
                         Dwarf_Addr *address)
{
    (void)module, (void)given, (void)name, (void)base, (void)section, (void)header;
    *address = (uint64_t)number << SECTION_SHIFT;
    return 0;
}

static Dwarf *relocate(Debug *debug)
{
    static const Dwfl_Callbacks callbacks = {give_elf, find_nothing, place_section, NULL};
    Dwfl_Module *module = dwfl_report_module(debug->relocator = dwfl_begin(&callbacks), "", 0, 1);
    void **given;
    Dwarf_Addr bias;

    if (!dwfl_module_info(module, &given, NULL, NULL, NULL, NULL, NULL, NULL))
        return NULL;
    *given = debug->elf;
    return dwfl_module_getdwarf(module, &bias);
}

static Elf_Scn *line_table(Elf *elf)
{
    GElf_Shdr header;
    Elf_Scn *table = elf_named_section(elf, ".debug_line", &header);

    return table ? table : elf_named_section(elf, ".zdebug_line", &header);
}

/* A linker that drops a function leaves its DWARF in place, with an address at or near 0. */
static bool was_dropped(const Debug *debug, uint64_t address)
{
    return !debug->object->is_relocatable && !object_section_at(debug->object, 0, address);
}

/* libdw sorts all rows of a unit together, which would mix those of a large dropped function
 * with those of live code. So each DW_LNE_set_address below the code is moved far above it. */
static void move_dropped_lines(const Debug *debug)
{
    static const uint8_t set_address[] = {0, 1 + sizeof(uint64_t), DW_LNE_set_address};
    const size_t size = sizeof set_address + sizeof(uint64_t);
    const Elf_Data *data = elf_getdata(line_table(debug->elf), NULL);

    for (size_t at = 0; data && data->d_buf && at + size <= data->d_size; at++) {
        uint8_t *op = (uint8_t *)data->d_buf + at;

        if (memcmp(op, set_address, sizeof set_address) == 0 &&
            read_little_endian(op + sizeof set_address, 8) < debug->object->sections->span.address)
            op[size - 1] = 0x7f;
    }
}

static int compare_ranges(const void *a, const void *b)
{
    const UnitRange *x = a, *y = b;

    return (x->start > y->start) - (x->start < y->start);
}

/* libdw's own index is .debug_aranges, which clang does not write. */
static void index_units(Debug *debug)
{
    UnitRange range;
    Dwarf_Addr base;

    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(debug->dwarf, unit, &unit, NULL, NULL, &range.unit, NULL) == 0;) {
        for (ptrdiff_t at = 0;
             (at = dwarf_ranges(&range.unit, at, &base, &range.start, &range.end)) > 0;) {
            RESERVE(debug->ranges, debug->ranges_capacity, debug->nranges + 1);
            if (range.start < range.end && !was_dropped(debug, range.start))
                debug->ranges[debug->nranges++] = range;
        }
    }
    if (debug->nranges > 0)
        qsort(debug->ranges, debug->nranges, sizeof *debug->ranges, compare_ranges);
}

Debug *debug_open(const Object *object, const char *path)
{
    Debug *debug = xcalloc(1, sizeof *debug);

    debug->object = object;
    if (!line_table(object->elf))
        debug->separate = debug_file_find(object->elf, path);
    debug->elf = contents_elf(debug->separate.bytes ? debug->separate : object->contents);
    if (!line_table(debug->elf)) {
        debug_close(debug);
        return NULL;
    }
    debug->dwarf =
        object->is_relocatable ? relocate(debug) : dwarf_begin_elf(debug->elf, DWARF_C_READ, NULL);
    if (!debug->dwarf)
        warn_at((Place){path, 0}, "no source lines: libdw cannot read the debug sections, which "
                                  "are damaged, or compressed in a way that it lacks");
    else if (!object->is_relocatable)
        move_dropped_lines(debug);
    index_units(debug);
    return debug;
}

void debug_close(Debug *debug)
{
    if (!debug)
        return;
    if (debug->relocator) {
        dwfl_end(debug->relocator);
    } else {
        dwarf_end(debug->dwarf);
        elf_end(debug->elf);
    }
    contents_unmap(debug->separate);
    free(debug->ranges);
    free(debug);
}

static int compare_address(const void *key, const void *member)
{
    const uint64_t address = *(const uint64_t *)key;
    const UnitRange *range = member;

    return (address >= range->end) - (address < range->start);
}

/* libdw puts the compiler's working folder before the name that the compiler was given. */
static const char *as_compiled(Dwarf_Die *unit, const char *file)
{
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    const size_t length = folder ? strlen(folder) : 0;

    return file && folder && strncmp(file, folder, length) == 0 && file[length] == '/'
               ? file + length + 1
               : file;
}

Origin debug_origin(Debug *debug, size_t section, uint64_t address)
{
    if (!debug || debug->nranges == 0)
        return (Origin){0};
    if (debug->object->is_relocatable)
        address += (uint64_t)section << SECTION_SHIFT;

    UnitRange *range =
        bsearch(&address, debug->ranges, debug->nranges, sizeof *range, compare_address);
    Dwarf_Line *row = range ? dwarf_getsrc_die(&range->unit, address) : NULL;
    int number;

    if (!row || dwarf_lineno(row, &number) != 0)
        return (Origin){0};
    return (Origin){.file = as_compiled(&range->unit, dwarf_linesrc(row, NULL, NULL)),
                    .line = (unsigned)number};
}
