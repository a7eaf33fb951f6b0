/* 64-bit Mach-O. The offsets are those of the structures in Apple's <mach-o/loader.h>. */
#include "open.h"

#include "lib/text.h"

enum { HEADER_SIZE = 32, SEGMENT_SIZE = 72, SECTION_SIZE = 80, SECTION_LIMIT = 255 };
enum { SYMBOL_SIZE = 16, RELOCATION_SIZE = 8, NAME_SIZE = 16 };
enum { MH_OBJECT = 1, CPU_TYPE_X86_64 = 0x1000007, CPU_TYPE_ARM64 = 0x100000c };
enum {
    LC_SYMTAB = 0x2,
    LC_DYSYMTAB = 0xb,
    LC_SEGMENT_64 = 0x19,
    LC_UUID = 0x1b,
    LC_FUNCTION_STARTS = 0x26,
    LC_DATA_IN_CODE = 0x29,
    LC_ENCRYPTION_INFO_64 = 0x2c,
    COMMAND_KINDS
};
enum { S_ZEROFILL = 0x1, S_SYMBOL_STUBS = 0x8, S_THREAD_LOCAL_ZEROFILL = 0x12 };
#define S_ATTR_INSTRUCTIONS 0x80000400U /* "pure" or "some" */
enum { N_EXT = 0x1, N_SECT = 0xe, N_STAB = 0xe0 };
enum {
    RELOC_UNSIGNED = 0,
    ARM64_RELOC_SUBTRACTOR = 1,
    X86_64_RELOC_SUBTRACTOR = 5,
    ARM64_RELOC_ADDEND = 10
};

typedef struct {
    Object *object;
    Contents commands[COMMAND_KINDS];    /* the last of each kind */
    Contents headers[SECTION_LIMIT + 1]; /* of the sections, by their numbers from 1 */
    size_t nsections;
    uint64_t base; /* the address of the file's header */
    Contents symbols, strings;
    size_t relocated; /* bytes of relocations so far, which cannot outgrow the file */
} MachO;

const Target *target_of_mach_o(uint64_t cpu_type)
{
    if (cpu_type == CPU_TYPE_X86_64)
        return &target_x86_64;
    return cpu_type == CPU_TYPE_ARM64 ? &target_aarch64 : NULL;
}

/* The table that the two words at `at` describe: an offset in the file, and a count. */
static Contents table_at(const MachO *file, Contents holder, size_t at, size_t entry_size)
{
    return contents_part(file->object->contents, contents_number(holder, at, 4),
                         contents_number(holder, at + 4, 4) * entry_size);
}

static void read_segment(MachO *file, Contents command)
{
    const uint64_t count = contents_number(command, 64, 4);

    if (contents_number(command, 40, 8) == 0 && contents_number(command, 48, 8) > 0)
        file->base = contents_number(command, 24, 8);
    for (size_t i = 0; i < count && file->nsections < SECTION_LIMIT; i++)
        file->headers[++file->nsections] =
            contents_part(command, SEGMENT_SIZE + i * SECTION_SIZE, SECTION_SIZE);
}

static const char *read_commands(MachO *file)
{
    const Contents all = file->object->contents;
    uint64_t at = HEADER_SIZE;

    for (uint64_t n = contents_number(all, 16, 4); n > 0; n--) {
        const Contents command = contents_part(all, at, contents_number(all, at + 4, 4));
        const uint64_t kind = contents_number(command, 0, 4);

        if (command.size < 8)
            return "the load commands are cut off or damaged";
        if (kind < COMMAND_KINDS)
            file->commands[kind] = command;
        if (kind == LC_SEGMENT_64)
            read_segment(file, command);
        at += command.size;
    }
    file->symbols = table_at(file, file->commands[LC_SYMTAB], 8, SYMBOL_SIZE);
    file->strings = table_at(file, file->commands[LC_SYMTAB], 16, 1);
    file->object->uuid = contents_part(file->commands[LC_UUID], 8, UUID_SIZE).bytes;
    if (contents_number(file->commands[LC_ENCRYPTION_INFO_64], 16, 4) != 0)
        return "the code is encrypted";
    if (contents_number(file->commands[LC_SYMTAB], 12, 4) > 0 &&
        !(file->symbols.bytes && file->strings.bytes))
        return "the table of symbols is cut off or damaged";
    return NULL;
}

static const char *section_name(const MachO *file, size_t number)
{
    const Contents name = contents_part(file->headers[number], 0, NAME_SIZE);

    return name.bytes ? arena_copy(&file->object->arena, name.bytes, name.size) : "";
}

static const char *symbol_name(const MachO *file, uint64_t index)
{
    const Contents symbol = contents_part(file->symbols, index * SYMBOL_SIZE, SYMBOL_SIZE);

    return symbol.bytes ? contents_string(file->strings, contents_number(symbol, 0, 4)) : "";
}

/* Addends stand in the relocated field, or for Arm's instructions in an entry before, which
 * gave `addend`. */
static Fixup fixup_of(const MachO *file, const Span *span, uint64_t offset, uint64_t info,
                      uint64_t addend)
{
    const size_t index = info & 0xffffff, size = (size_t)1 << (info >> 25 & 3);
    const bool is_relative = info >> 24 & 1, names_symbol = info >> 27 & 1;
    Fixup fixup = {.address = span->address + offset};

    if (file->object->target->byte_aligned || info >> 28 == RELOC_UNSIGNED)
        addend += span_signed(span, offset, size);
    if (names_symbol) {
        fixup.symbol = symbol_name(file, index);
        fixup.section = contents_number(file->symbols, index * SYMBOL_SIZE + 5, 1);
        fixup.value = contents_number(file->symbols, index * SYMBOL_SIZE + 8, 8);
        addend -= is_relative && file->object->target->byte_aligned ? size : 0;
    } else {
        fixup.section = index <= file->nsections ? index : 0;
        fixup.symbol = section_name(file, fixup.section);
        fixup.value = contents_number(file->headers[fixup.section], 32, 8);
        addend += (is_relative ? fixup.address : 0) - fixup.value;
    }
    fixup.symbol = fixup_name(file->object, fixup.symbol);
    fixup.addend = (int64_t)addend;
    return fixup;
}

static bool read_fixups(MachO *file, Contents header, Span *span)
{
    const Contents table = table_at(file, header, 56, RELOCATION_SIZE);
    const bool is_arm = file->object->target == &target_aarch64;
    uint64_t addend = 0;
    size_t count = 0;

    if ((file->relocated += table.size) > file->object->contents.size)
        return false;

    Fixup *fixups =
        arena_alloc(&file->object->arena, table.size / RELOCATION_SIZE + 1, sizeof *fixups);

    for (size_t at = 0; at < table.size; at += RELOCATION_SIZE) {
        const uint64_t info = contents_number(table, at + 4, 4), type = info >> 28;

        if (type == (is_arm ? ARM64_RELOC_SUBTRACTOR : X86_64_RELOC_SUBTRACTOR)) {
            at += RELOCATION_SIZE; /* with the next, a difference, which is no address */
        } else if (is_arm && type == ARM64_RELOC_ADDEND) {
            addend = sign_extend(info, 24);
        } else {
            fixups[count++] = fixup_of(file, span, contents_number(table, at, 4), info, addend);
            addend = 0;
        }
    }
    span_take_fixups(span, fixups, count);
    return table.size > 0 || contents_number(header, 60, 4) == 0;
}

static void read_stubs(MachO *file, Contents header, const Section *section)
{
    const Contents indices = table_at(file, file->commands[LC_DYSYMTAB], 56, 4);
    const uint64_t size = contents_number(header, 72, 4);
    uint64_t at = 4 * contents_number(header, 68, 4);

    for (uint64_t offset = 0; size > 0 && offset < section->span.size && at < indices.size;
         offset += size, at += 4)
        symbols_add(&file->object->stubs, file->object, section,
                    (Symbol){.name = symbol_name(file, contents_number(indices, at, 4)),
                             .address = section->span.address + offset,
                             .size = size});
}

/* __debug_line becomes .debug_line. One name is too long for its field. */
static const char *dwarf_name(Object *object, const char *name)
{
    char *copy = arena_strdup(&object->arena, name + 1);

    copy[0] = '.';
    return strcmp(copy, ".debug_str_offs") == 0 ? ".debug_str_offsets" : copy;
}

static const char *read_section(MachO *file, size_t number)
{
    Object *object = file->object;
    const Contents header = file->headers[number];
    const char *name = section_name(file, number);
    const uint64_t size = contents_number(header, 40, 8), offset = contents_number(header, 48, 4);
    const uint64_t flags = contents_number(header, 64, 4), type = flags & 0xff;
    const Contents bytes = contents_part(object->contents, offset, size);
    Span span = {bytes.bytes, contents_number(header, 32, 8), bytes.size, .section = number,
                 .alignment = object->is_relocatable
                                  ? UINT64_C(1) << (contents_number(header, 52, 4) & 31)
                                  : LINKED_ALIGNMENT};

    if (!header.bytes)
        return "the table of sections is cut off or damaged";
    if (size == 0 || offset == 0 || type == S_ZEROFILL || type == S_THREAD_LOCAL_ZEROFILL)
        return NULL;
    if (!bytes.bytes || size > UINT64_MAX - span.address)
        return "a section is cut off or damaged";
    if (past_prefix(name, "__debug_")) {
        sections_add(&object->dwarf, dwarf_name(object, name), span);
        return NULL;
    }
    if (!read_fixups(file, header, &span))
        return "a table of relocations is cut off or damaged";

    const bool is_code = flags & S_ATTR_INSTRUCTIONS;
    const Section *section = sections_add(is_code ? &object->code : &object->data, name, span);

    if (is_code && type == S_SYMBOL_STUBS)
        read_stubs(file, header, section);
    return NULL;
}

/* The assembler's own labels start with l or L. */
static void read_symbols(MachO *file)
{
    Object *object = file->object;

    for (size_t at = 0; at < file->symbols.size; at += SYMBOL_SIZE) {
        const uint64_t type = contents_number(file->symbols, at + 4, 1);
        const char *name = symbol_name(file, at / SYMBOL_SIZE);
        const Rank local = *name == 'l' || *name == 'L' ? RANK_LABEL : RANK_LOCAL;

        if (*name && (type & (N_STAB | N_SECT)) == N_SECT)
            symbols_add(&object->symbols, object,
                        sections_find(&object->code, contents_number(file->symbols, at + 5, 1)),
                        (Symbol){.name = name,
                                 .address = contents_number(file->symbols, at + 8, 8),
                                 .rank = type & N_EXT ? RANK_GLOBAL : local});
    }
}

static void add_unnamed(Object *object, Symbol symbol)
{
    for (size_t i = 0; i < object->code.count; i++)
        if (span_holds(&object->code.at[i].span, symbol.address))
            symbols_add(&object->symbols, object, &object->code.at[i], symbol);
}

/* These outlast strip: the distance from each function to the next, in LEB128. */
static void read_function_starts(MachO *file)
{
    const Contents table = table_at(file, file->commands[LC_FUNCTION_STARTS], 8, 1);
    uint64_t address = file->base;
    unsigned shift = 0;

    for (size_t at = 0; at < table.size && table.bytes[at] != 0 && shift < 64; at++) {
        address += (uint64_t)(table.bytes[at] & 0x7f) << shift;
        shift = table.bytes[at] & 0x80 ? shift + 7 : 0;
        if (shift == 0)
            add_unnamed(file->object, (Symbol){.address = address, .rank = RANK_UNNAMED});
    }
}

/* x86's jump tables lie among the code. */
static void read_data_in_code(MachO *file)
{
    const Contents table = table_at(file, file->commands[LC_DATA_IN_CODE], 8, 1);
    const uint64_t base = file->object->is_relocatable ? 0 : file->base;

    for (size_t at = 0; at + 8 <= table.size; at += 8)
        add_unnamed(file->object, (Symbol){.address = base + contents_number(table, at, 4),
                                           .size = contents_number(table, at + 4, 2),
                                           .rank = RANK_DATA});
}

const char *mach_o_read(Object *object)
{
    MachO file = {.object = object};

    if (object->contents.size < HEADER_SIZE)
        return "this is not a whole Mach-O file";
    object->target = target_of_mach_o(contents_number(object->contents, 4, 4));
    if (!object->target)
        return "this Mach-O file is not for x86_64 or arm64";
    object->is_relocatable = contents_number(object->contents, 12, 4) == MH_OBJECT;

    const char *fault = read_commands(&file);

    for (size_t number = 1; !fault && number <= file.nsections; number++)
        fault = read_section(&file, number);
    read_symbols(&file);
    read_function_starts(&file);
    read_data_in_code(&file);
    return fault;
}
