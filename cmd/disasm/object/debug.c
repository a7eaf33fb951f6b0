#include "debug.h"
#include "sources.h"

#include "lib/order.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <inttypes.h>
#include <stdlib.h>

enum { NESTING_LIMIT = 512 };

/* Some of the code of a unit, or of an inlined call. */
typedef struct {
    uint64_t start, end;
    void *owner;
    size_t depth; /* in the tree of entries */
    size_t outer; /* how many places before it the extent around it is; 0 without one */
} Extent;

typedef struct {
    Extent *at; /* by start, then by depth */
    size_t count;
} Extents;

typedef struct InlinedCall {
    const char *function; /* mangled, if the compiler says how; in libdw's memory, or NULL */
    const char *file;     /* where the call stood; in libdw's memory, or NULL */
    uint64_t line;
    const struct InlinedCall *caller; /* NULL if it stood in the function itself */
} InlinedCall;

typedef struct {
    Dwarf_Die die;
    Extents calls; /* they are read when they are first needed, and until then `at` is NULL */
} Unit;

/* A walk through a unit's entries, for its inlined calls. */
typedef struct {
    Debug *debug;
    Dwarf_Files *files;
    Extents calls;
    Dwarf_Off last; /* entries come in order, unless the file is damaged */
} Walk;

struct Debug {
    const Object *object;
    Elf *elf;
    Dwfl *relocator; /* if there is one, it owns `elf` and `dwarf` */
    Dwarf *dwarf;
    Extents units;
    Arena arena;
    Buf callers;
    Frame *frames;
    size_t frames_capacity;
    Sources sources;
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

/* libdw sorts all rows of a unit together, which would mix those of a large dropped function
 * with those of live code. So each DW_LNE_set_address below the code is moved far above it. */
static void move_dropped_lines(const Debug *debug)
{
    static const uint8_t set_address[] = {0, 1 + sizeof(uint64_t), DW_LNE_set_address};
    const size_t size = sizeof set_address + sizeof(uint64_t);
    const Contents tables = debug->sources.line_tables;

    for (size_t at = 0; at + size <= tables.size; at++) {
        uint8_t *op = tables.bytes + at;

        if (memcmp(op, set_address, sizeof set_address) == 0 &&
            contents_number((Contents){op, size}, sizeof set_address, 8) <
                debug->object->code.at->span.address)
            op[size - 1] = 0x7f;
    }
}

/* A linker that drops a function leaves its DWARF in place, with an address at or near 0. */
static bool was_dropped(const Object *object, uint64_t address)
{
    return !object->is_relocatable && !object_section_at(object, &object->code, 0, address);
}

static int compare_extents(const void *a, const void *b)
{
    const Extent *x = a, *y = b;

    ORDER_BY(x->start, y->start);
    return COMPARE(x->depth, y->depth);
}

/* Sorts them, and moves them from the heap to the arena. */
static void keep_extents(Debug *debug, Extents *extents)
{
    OWNED Extent *grown = extents->at;

    extents->at = arena_copy(&debug->arena, grown, extents->count * sizeof *grown);
    qsort(extents->at, extents->count, sizeof *grown, compare_extents);
}

/* The innermost one that holds the address, or NULL. `last` starts at or before it. */
static const Extent *outward(const Extent *last, uint64_t address)
{
    while (last->end <= address && last->outer > 0)
        last -= last->outer;
    return address < last->end ? last : NULL;
}

static void *owner_at(const Extents *extents, uint64_t address)
{
    const size_t after = COUNT_BELOW(extents->at, extents->count, start, address + 1);
    const Extent *extent = after > 0 ? outward(&extents->at[after - 1], address) : NULL;

    return extent ? extent->owner : NULL;
}

/* libdw's own index is .debug_aranges, which clang does not write. */
static void index_units(Debug *debug)
{
    Unit unit = {0};
    Dwarf_Addr base;

    for (Dwarf_CU *next = NULL;
         dwarf_get_units(debug->dwarf, next, &next, NULL, NULL, &unit.die, NULL) == 0;) {
        Extent extent = {.owner = arena_copy(&debug->arena, &unit, sizeof unit)};

        for (ptrdiff_t at = 0;
             (at = dwarf_ranges(&unit.die, at, &base, &extent.start, &extent.end)) > 0;)
            if (extent.start < extent.end && !was_dropped(debug->object, extent.start))
                PUSH(debug->units.at, debug->units.count, extent);
    }
    keep_extents(debug, &debug->units);
}

Debug *debug_open(const Object *object, Contents dwarf, const char *path)
{
    Debug *debug = xcalloc(1, sizeof *debug);

    debug->object = object;
    debug->elf = contents_elf(dwarf);
    if (!elf_line_table(debug->elf) || object->code.count == 0) {
        debug_close(debug);
        return NULL;
    }
    debug->dwarf = object->is_relocatable && object->format == OBJECT_ELF
                       ? relocate(debug)
                       : dwarf_begin_elf(debug->elf, DWARF_C_READ, NULL);

    const Elf_Data *tables = elf_getdata(elf_line_table(debug->elf), NULL);

    if (tables && tables->d_buf)
        debug->sources.line_tables = (Contents){tables->d_buf, tables->d_size};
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
    arena_free(&debug->arena);
    buf_free(&debug->callers);
    free(debug->frames);
    sources_free(&debug->sources);
    free(debug);
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value;

    return dwarf_formudata(dwarf_attr(die, name, &attribute), &value) == 0 ? value : 0;
}

/* In C, a linkage name is a private alias, such as glibc's __GI_memcpy. */
static const char *name_of(Dwarf_Die *die)
{
    Dwarf_Attribute attribute;
    const char *name = dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &attribute));

    return name && name[0] == '_' && (name[1] == 'Z' || name[1] == 'R') ? name : dwarf_diename(die);
}

static const InlinedCall *add_call(Walk *walk, Dwarf_Die *die, const InlinedCall *caller,
                                   size_t depth)
{
    const InlinedCall call = {
        name_of(die), dwarf_filesrc(walk->files, number_of(die, DW_AT_call_file), NULL, NULL),
        number_of(die, DW_AT_call_line), caller};
    Extent extent = {.owner = arena_copy(&walk->debug->arena, &call, sizeof call), .depth = depth};
    Dwarf_Addr base;

    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &extent.start, &extent.end)) > 0;)
        if (extent.start < extent.end)
            PUSH(walk->calls.at, walk->calls.count, extent);
    return extent.owner;
}

static bool is_dropped_function(const Walk *walk, Dwarf_Die *die)
{
    Dwarf_Addr base, start, end;

    return dwarf_ranges(die, 0, &base, &start, &end) > 0 && was_dropped(walk->debug->object, start);
}

/* NOLINTNEXTLINE(misc-no-recursion): NESTING_LIMIT bounds it. */
static void walk_children(Walk *walk, Dwarf_Die *parent, const InlinedCall *caller, size_t depth)
{
    Dwarf_Die die;

    if (depth == NESTING_LIMIT || dwarf_child(parent, &die) != 0)
        return;
    do {
        const int tag = dwarf_tag(&die);

        if (dwarf_dieoffset(&die) <= walk->last)
            return;
        walk->last = dwarf_dieoffset(&die);
        if (tag == DW_TAG_inlined_subroutine)
            walk_children(walk, &die, add_call(walk, &die, caller, depth), depth + 1);
        else if (tag != DW_TAG_subprogram)
            walk_children(walk, &die, caller, depth + 1);
        else if (!is_dropped_function(walk, &die))
            walk_children(walk, &die, NULL, depth + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

static Extents read_calls(Debug *debug, Unit *unit)
{
    Walk walk = {.debug = debug};
    Dwarf_Die split = {0}; /* -gsplit-dwarf leaves the entries in a file of their own */

    dwarf_cu_info(unit->die.cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);

    Dwarf_Die *root = split.addr ? &split : &unit->die;

    if (dwarf_getsrcfiles(root, &walk.files, NULL) == 0)
        walk_children(&walk, root, NULL, 0);
    keep_extents(debug, &walk.calls);
    for (size_t i = 1; i < walk.calls.count; i++) {
        Extent *extent = &walk.calls.at[i];
        const Extent *outer = outward(extent - 1, extent->start);

        extent->outer = outer ? (size_t)(extent - outer) : 0;
    }
    return walk.calls;
}

/* The unit with a line for the address, or NULL. The address becomes that of the DWARF. */
static Unit *find_line(Debug *debug, size_t section, uint64_t *address, Frame *frame)
{
    if (!debug)
        return NULL;
    if (debug->object->is_relocatable && debug->object->format != OBJECT_MACH_O)
        *address += (uint64_t)section << SECTION_SHIFT;

    Unit *unit = owner_at(&debug->units, *address);
    Dwarf_Line *row = unit ? dwarf_getsrc_die(&unit->die, *address) : NULL;
    int line;

    if (!row || dwarf_lineno(row, &line) != 0)
        return NULL;
    *frame = (Frame){.file = dwarf_linesrc(row, NULL, NULL), .line = (unsigned)line};
    return unit;
}

const Frame *debug_frames(Debug *debug, size_t section, uint64_t address, size_t *count)
{
    static const Frame unknown;
    Frame frame;
    Unit *unit = find_line(debug, section, &address, &frame);

    *count = !unit;
    if (!unit)
        return &unknown;
    if (!unit->calls.at)
        unit->calls = read_calls(debug, unit);
    for (const InlinedCall *call = owner_at(&unit->calls, address);; call = call->caller) {
        RESERVE(debug->frames, debug->frames_capacity, *count + 1);
        debug->frames[(*count)++] =
            (Frame){call ? call->function : NULL,
                    sources_path(&debug->sources, &unit->die, frame.file), frame.line};
        if (!call)
            return debug->frames;
        frame = (Frame){.file = call->file, .line = call->line};
    }
}

Origin debug_origin(Debug *debug, size_t section, uint64_t address)
{
    size_t count;
    const Frame *frames = debug_frames(debug, section, address, &count);

    if (!debug)
        return (Origin){0};
    buf_clear(&debug->callers);
    for (size_t i = 1; i < count; i++)
        if (frames[i].file && frames[i].line > 0)
            buf_printf(&debug->callers, "%s%s:%" PRIu64, debug->callers.length > 0 ? " < " : "",
                       frames[i].file, frames[i].line);
    return (Origin){
        .file = frames->file, .line = frames->line, .callers = buf_text(&debug->callers)};
}
