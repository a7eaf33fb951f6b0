/* COFF objects and PE images. The offsets are those of Microsoft's "PE Format". */
#include "open.h"

#include "lib/order.h"
#include "lib/text.h"

#include <stdlib.h>

enum { HEADER_SIZE = 20, BIG_HEADER_SIZE = 56, SECTION_SIZE = 40, RELOCATION_SIZE = 10 };
enum { NAME_SIZE = 8, IMAGE_SECTION_LIMIT = 1024 };
enum {
    MACHINE_I386 = 0x14c,
    MACHINE_ARMNT = 0x1c4,
    MACHINE_AMD64 = 0x8664,
    MACHINE_ARM64 = 0xaa64
};
enum { SCN_CNT_CODE = 0x20, SCN_LNK_NRELOC_OVFL = 0x1000000, SCN_MEM_EXECUTE = 0x20000000 };
enum { CLASS_EXTERNAL = 2, CLASS_STATIC = 3, CLASS_LABEL = 6, TYPE_FUNCTION = 0x20 };
enum { AMD64_ADDR64 = 1, AMD64_REL32 = 4, AMD64_REL32_5 = 9 };
enum {
    ARM64_ADDR32 = 1,
    ARM64_ADDR32NB,
    ARM64_PAGEBASE_REL21 = 4,
    ARM64_PAGEOFFSET_12A = 6,
    ARM64_PAGEOFFSET_12L,
    ARM64_SECREL,
    ARM64_ADDR64 = 14,
    ARM64_REL32 = 17
};
enum { DIRECTORY_EXPORT = 112, DIRECTORY_EXCEPTION = 136, UNW_FLAG_CHAININFO = 4 };

typedef struct {
    Object *object;
    Contents optional; /* an image's second header */
    Contents sections, symbols, strings;
    size_t number_size; /* of a symbol's section: 2, or 4 after /bigobj */
    uint64_t base;
    size_t relocated; /* bytes of relocations so far, which cannot outgrow the file */
} Coff;

typedef struct {
    const char *name;
    uint64_t value, type, storage_class, auxiliaries;
    size_t section;
} Record;

/* An object has no magic number. It starts with its machine, or with 0 and -1 in the later forms.
 */
bool coff_is_object(Contents contents)
{
    const uint64_t machine = contents_number(contents, 0, 2);

    if (contents_start_with(contents, "MZ"))
        return memchr(contents.bytes, '\0', MIN(contents.size, 64));
    return contents_number(contents, 0, 4) == 0xffff0000 ||
           (contents.size >= HEADER_SIZE && contents_number(contents, 16, 2) == 0 &&
            (machine == MACHINE_AMD64 || machine == MACHINE_ARM64 || machine == MACHINE_I386 ||
             machine == MACHINE_ARMNT));
}

static size_t record_size(const Coff *file)
{
    return 16 + file->number_size;
}

static Record record_at(const Coff *file, uint64_t index)
{
    const Contents bytes =
        contents_part(file->symbols, index * record_size(file), record_size(file));
    const size_t rest = 12 + file->number_size;

    return (Record){.name = contents_number(bytes, 0, 4) != 0
                                ? arena_copy(&file->object->arena, bytes.bytes, NAME_SIZE)
                                : contents_string(file->strings, contents_number(bytes, 4, 4)),
                    .value = contents_number(bytes, 8, 4),
                    .section = contents_number(bytes, 12, file->number_size),
                    .type = contents_number(bytes, rest, 2),
                    .storage_class = contents_number(bytes, rest + 2, 1),
                    .auxiliaries = contents_number(bytes, rest + 3, 1)};
}

/* The addend stands in the relocated field. The result is as ELF would give it. */
static uint64_t x86_addend(const Span *span, uint64_t offset, uint64_t type)
{
    const uint64_t addend = span_signed(span, offset, type == AMD64_ADDR64 ? 8 : 4);

    return type >= AMD64_REL32 && type <= AMD64_REL32_5 ? addend - 4 - (type - AMD64_REL32)
                                                        : addend;
}

static uint64_t arm_addend(const Span *span, uint64_t offset, uint64_t type)
{
    const uint64_t word = span_signed(span, offset, 4), low12 = word >> 10 & 0xfff;
    const bool is_q_register = (word & 0x4800000) == 0x4800000;

    switch (type) {
    case ARM64_ADDR32:
    case ARM64_ADDR32NB:
    case ARM64_SECREL:
        return word;
    case ARM64_REL32:
        return word - 4;
    case ARM64_ADDR64:
        return span_signed(span, offset, 8);
    case ARM64_PAGEBASE_REL21:
        return sign_extend((word >> 3 & 0x1ffffc) | (word >> 29 & 3), 21);
    case ARM64_PAGEOFFSET_12A:
        return low12;
    case ARM64_PAGEOFFSET_12L:
        return low12 << (is_q_register ? 4 : word >> 30 & 3);
    default:
        return 0;
    }
}

static bool read_fixups(Coff *file, Contents header, Span *span)
{
    Object *object = file->object;
    const uint64_t start = contents_number(header, 24, 4);
    /* If the count does not fit the header, the first entry holds it. */
    const size_t first = contents_number(header, 36, 4) & SCN_LNK_NRELOC_OVFL ? 1 : 0;
    const uint64_t end =
        first ? contents_number(object->contents, start, 4) : contents_number(header, 32, 2);
    const Contents table = contents_part(object->contents, start, end * RELOCATION_SIZE);

    if (end <= first)
        return true;
    if (!table.bytes || (file->relocated += table.size) > object->contents.size)
        return false;

    Fixup *fixups = arena_alloc(&object->arena, end, sizeof *fixups);

    for (size_t i = first; i < end; i++) {
        const uint64_t offset = contents_number(table, i * RELOCATION_SIZE, 4);
        const Record symbol = record_at(file, contents_number(table, i * RELOCATION_SIZE + 4, 4));
        const uint64_t type = contents_number(table, i * RELOCATION_SIZE + 8, 2);

        fixups[i] = (Fixup){offset, fixup_name(object, symbol.name),
                            (int64_t)(object->target == &target_x86_64 ? x86_addend : arm_addend)(
                                span, offset, type),
                            symbol.section, symbol.value};
    }
    span_take_fixups(span, fixups + first, end - first);
    return true;
}

static const char *section_name(const Coff *file, Contents header)
{
    const char *name = arena_copy(&file->object->arena, header.bytes, NAME_SIZE);

    return name[0] == '/' ? contents_string(file->strings, strtoul(name + 1, NULL, 10)) : name;
}

static const char *read_section(Coff *file, size_t number)
{
    Object *object = file->object;
    const Contents header =
        contents_part(file->sections, (number - 1) * SECTION_SIZE, SECTION_SIZE);
    const char *name = section_name(file, header);
    const uint64_t in_memory = contents_number(header, 8, 4),
                   in_file = contents_number(header, 16, 4);
    const uint64_t offset = contents_number(header, 20, 4), flags = contents_number(header, 36, 4);
    const uint64_t size = !object->is_relocatable && in_memory < in_file ? in_memory : in_file;
    const Contents bytes = contents_part(object->contents, offset, size);
    Span span = {bytes.bytes, 0, bytes.size, .section = number,
                 .alignment = UINT64_C(1) << (flags >> 20 & 15) >> 1};

    if (size == 0 || offset == 0)
        return NULL;
    if (!bytes.bytes)
        return "a section is cut off or damaged";
    if (!object->is_relocatable) {
        span.address = file->base + contents_number(header, 12, 4);
        span.alignment = LINKED_ALIGNMENT;
    } else if (!read_fixups(file, header, &span)) {
        return "a table of relocations is cut off or damaged";
    }
    if (flags & (SCN_CNT_CODE | SCN_MEM_EXECUTE))
        sections_add(&object->code, name, span);
    else
        sections_add(past_prefix(name, ".debug_") ? &object->dwarf : &object->data, name, span);
    return NULL;
}

static void read_symbols(Coff *file)
{
    Object *object = file->object;

    for (size_t i = 0; i < file->symbols.size / record_size(file); i++) {
        const Record record = record_at(file, i);
        const Section *section = sections_find(&object->code, record.section);
        const bool is_function = record.type == TYPE_FUNCTION;
        const Rank rank = record.storage_class == CLASS_EXTERNAL ? RANK_GLOBAL
                          : is_function                          ? RANK_LOCAL
                                                                 : RANK_LABEL;

        i += record.auxiliaries;
        if (section && *record.name && record.name[0] != '.' &&
            (record.storage_class == CLASS_EXTERNAL || record.storage_class == CLASS_STATIC ||
             record.storage_class == CLASS_LABEL))
            symbols_add(&object->symbols, object, section,
                        (Symbol){.name = record.name,
                                 .address = section->span.address + record.value,
                                 .rank = rank});
    }
}

/* The bytes from an address, which counts from the image's base, to the end of its section. */
static Contents image_at(const Coff *file, uint64_t relative)
{
    const Object *object = file->object;
    const uint64_t address = file->base + relative;
    const Section *section = object_section_at(object, &object->data, 0, address);

    if (!section && !(section = object_section_at(object, &object->code, 0, address)))
        return (Contents){0};
    return contents_from(span_contents(&section->span), address - section->span.address);
}

static void read_exports(Coff *file)
{
    const Contents directory = image_at(file, contents_number(file->optional, DIRECTORY_EXPORT, 4));
    const Contents addresses = image_at(file, contents_number(directory, 28, 4));
    const Contents names = image_at(file, contents_number(directory, 32, 4));
    const Contents ordinals = image_at(file, contents_number(directory, 36, 4));

    for (size_t i = 0; i < contents_number(directory, 24, 4) && 4 * i < names.size; i++) {
        const char *name = contents_string(image_at(file, contents_number(names, 4 * i, 4)), 0);
        const uint64_t start =
            contents_number(addresses, 4 * contents_number(ordinals, 2 * i, 2), 4);

        if (*name)
            object_add_symbol(file->object,
                              (Symbol){name, .address = file->base + start, .rank = RANK_GLOBAL});
    }
}

/* The unwinding tables know all functions but the simplest leaves. x86's give a start and an
 * end, and chain a function's further parts to its first. Arm's count instructions. */
static void read_unwinding(Coff *file)
{
    Symbols *symbols = &file->object->symbols;
    const Contents table =
        contents_part(image_at(file, contents_number(file->optional, DIRECTORY_EXCEPTION, 4)), 0,
                      contents_number(file->optional, DIRECTORY_EXCEPTION + 4, 4));
    const bool is_x86 = file->object->target == &target_x86_64;
    const size_t entry_size = is_x86 ? 12 : 8;

    for (size_t at = 0; at + entry_size <= table.size; at += entry_size) {
        const uint64_t start = contents_number(table, at, 4),
                       second = contents_number(table, at + 4, 4);
        const uint64_t record = contents_number(
            image_at(file, is_x86 ? contents_number(table, at + 8, 4) : second), 0, 4);
        const uint64_t size =
            is_x86 ? second - start : 4 * (second & 3 ? second >> 2 & 0x7ff : record & 0x3ffff);
        Symbol *last = symbols->count > 0 ? &symbols->at[symbols->count - 1] : NULL;

        if (is_x86 && record >> 3 & UNW_FLAG_CHAININFO && last &&
            last->address + last->size == file->base + start)
            last->size += size;
        else
            object_add_symbol(
                file->object,
                (Symbol){.address = file->base + start, .size = size, .rank = RANK_UNNAMED});
    }
}

/* MinGW's linker ends the code with lists of constructors and destructors, which start with -1. */
static void drop_constructor_lists(Object *object)
{
    enum { LIST_LIMIT = 1 << 16 };
    Span *span = &object->code.at->span;
    const Contents code = span_contents(span);
    size_t at = code.size & ~(size_t)7;

    for (; at >= 8 && code.size - at < LIST_LIMIT; at -= 8) {
        const uint64_t word = contents_number(code, at - 8, 8);

        if (word == UINT64_MAX)
            span->size = at - 8;
        else if (word != 0 && word - span->address >= code.size)
            break;
    }
}

/* Symbols have no sizes, so they take those of the unwinding tables, which sort after them. */
static void lend_sizes(Symbols *symbols)
{
    symbols_sort(symbols);
    for (size_t i = symbols->count; i-- > 1;)
        if (symbols->at[i - 1].address == symbols->at[i].address)
            symbols->at[i - 1].size = symbols->at[i].size;
}

/* `header` has the machine at its start, and the counts where a plain object has them, unless
 * it is that of /bigobj. */
static const char *read_header(Coff *file, uint64_t at)
{
    Object *object = file->object;
    const Contents all = object->contents;
    const bool is_big = file->number_size == 4;
    const uint64_t machine = contents_number(all, is_big ? 6 : at, 2);
    const uint64_t nsections =
        is_big ? contents_number(all, 44, 4) : contents_number(all, at + 2, 2);
    const uint64_t symbols_at = contents_number(all, is_big ? 48 : at + 8, 4);
    const uint64_t symbols_size =
        contents_number(all, is_big ? 52 : at + 12, 4) * record_size(file);

    if (machine != MACHINE_AMD64 && machine != MACHINE_ARM64)
        return "this Windows file is not for x86_64 or arm64";
    object->target = machine == MACHINE_AMD64 ? &target_x86_64 : &target_aarch64;
    if (!object->is_relocatable)
        file->optional = contents_part(all, at + HEADER_SIZE, contents_number(all, at + 16, 2));
    file->base = contents_number(file->optional, 24, 8);
    file->sections =
        contents_part(all, is_big ? BIG_HEADER_SIZE : at + HEADER_SIZE + file->optional.size,
                      nsections * SECTION_SIZE);
    if (!file->sections.bytes || file->base > INT64_MAX ||
        (!object->is_relocatable && nsections > IMAGE_SECTION_LIMIT))
        return "the table of sections is cut off or damaged";
    if (symbols_at == 0)
        return NULL;
    file->symbols = contents_part(all, symbols_at, symbols_size);
    file->strings = contents_part(all, symbols_at + symbols_size,
                                  contents_number(all, symbols_at + symbols_size, 4));
    return file->symbols.bytes && file->strings.bytes
               ? NULL
               : "the table of symbols is cut off or damaged";
}

const char *coff_read(Object *object)
{
    const Contents all = object->contents;
    Coff file = {.object = object, .number_size = 2};
    uint64_t header = 0;

    object->is_relocatable = !contents_start_with(all, "MZ");
    if (!object->is_relocatable) {
        header = contents_number(all, 60, 4) + 4;
        if (contents_number(all, header - 4, 4) != 'P' + ('E' << 8))
            return "this is not a whole PE file";
    } else if (contents_number(all, 0, 2) == 0) {
        if (contents_number(all, 4, 2) == 0) /* an import library's entry, which has no code */
            return NULL;
        if (!contents_start_with(contents_part(all, 12, 4), "\xc7\xa1\xba\xd1"))
            return "this object has no machine code yet; compile without /GL";
        file.number_size = 4;
    }

    const char *fault = read_header(&file, header);

    for (size_t number = 1; !fault && number <= file.sections.size / SECTION_SIZE; number++)
        fault = read_section(&file, number);
    if (!object->is_relocatable && object->code.count > 0)
        drop_constructor_lists(object);
    read_symbols(&file);
    if (!fault && !object->is_relocatable) {
        read_exports(&file);
        read_unwinding(&file);
        lend_sizes(&object->symbols);
    }
    return fault;
}
