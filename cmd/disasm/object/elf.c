#include "object.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>
#include <string.h>

enum { RISCV_ATTRIBUTES = SHT_LOPROC + 3 };

typedef struct {
    Elf_Data *data, *sections; /* the second is for files with very many sections */
    size_t strings;
} SymbolTable;

static const char *section_name(Elf *elf, size_t number)
{
    GElf_Shdr header;
    size_t strings;
    const char *name = NULL;

    if (elf_getshdrstrndx(elf, &strings) == 0 && gelf_getshdr(elf_getscn(elf, number), &header))
        name = elf_strptr(elf, strings, header.sh_name);
    return name ? name : "";
}

static Elf_Scn *next_of_type(Elf *elf, Elf_Scn *section, unsigned type, GElf_Shdr *header)
{
    while ((section = elf_nextscn(elf, section)))
        if (gelf_getshdr(section, header) && header->sh_type == type)
            break;
    return section;
}

Elf_Scn *elf_named_section(Elf *elf, const char *name, GElf_Shdr *header)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (strcmp(section_name(elf, elf_ndxscn(section)), name) == 0)
            return gelf_getshdr(section, header) ? section : NULL;
    return NULL;
}

static SymbolTable symbol_table(Elf *elf)
{
    GElf_Shdr header, unused;
    Elf_Scn *table = next_of_type(elf, NULL, SHT_SYMTAB, &header);

    if (!table && !(table = next_of_type(elf, NULL, SHT_DYNSYM, &header)))
        return (SymbolTable){0};
    return (SymbolTable){elf_getdata(table, NULL),
                         elf_getdata(next_of_type(elf, NULL, SHT_SYMTAB_SHNDX, &unused), NULL),
                         header.sh_link};
}

/* The symbol's name, "" if it has none, or NULL past the end of the table. */
static const char *get_symbol(Elf *elf, const SymbolTable *table, size_t index, GElf_Sym *symbol,
                              size_t *section)
{
    Elf32_Word extended = 0;

    if (index > INT32_MAX ||
        !gelf_getsymshndx(table->data, table->sections, (int)index, symbol, &extended))
        return NULL;
    *section = symbol->st_shndx == SHN_XINDEX     ? extended
               : symbol->st_shndx < SHN_LORESERVE ? symbol->st_shndx
                                                  : SHN_UNDEF;
    if (GELF_ST_TYPE(symbol->st_info) == STT_SECTION)
        return section_name(elf, *section);

    const char *name = elf_strptr(elf, table->strings, symbol->st_name);

    return name ? name : "";
}

/* In the notation for instructions, a blank ends an operand and a semicolon an instruction. */
static const char *as_one_word(Arena *arena, const char *name)
{
    static const char breaks[] = " \t\n\r;";

    if (!strpbrk(name, breaks))
        return *name ? name : "_";

    char *copy = arena_strdup(arena, name);

    for (char *p = copy; (p = strpbrk(p, breaks));)
        *p = '_';
    return copy;
}

static int compare_fixups(const void *a, const void *b)
{
    const Fixup *x = a, *y = b;

    if (x->address != y->address)
        return x->address < y->address ? -1 : 1;
    return (x->value < y->value) - (x->value > y->value);
}

static void read_fixups(Object *object, const SymbolTable *table, Elf_Scn *section, Span *span)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Rela entry;
    GElf_Sym symbol;
    size_t count = 0;

    if (!data || span->fixups)
        return;

    Fixup *fixups =
        arena_alloc(&object->arena, data->d_size / sizeof(Elf32_Rela) + 1, sizeof *fixups);

    for (int i = 0; gelf_getrela(data, i, &entry); i++) {
        Fixup *fixup = &fixups[count];
        const size_t index = GELF_R_SYM(entry.r_info);
        const char *name = get_symbol(object->elf, table, index, &symbol, &fixup->section);

        /* One without a symbol is a note to the linker, such as R_RISCV_RELAX. */
        if (index == 0 || !name)
            continue;
        fixup->address = span->address + entry.r_offset;
        fixup->symbol = as_one_word(&object->arena, name);
        fixup->addend = entry.r_addend;
        fixup->value = symbol.st_value;
        count++;
    }
    qsort(fixups, count, sizeof *fixups, compare_fixups);
    span->fixups = fixups;
    span->nfixups = count;
}

static Span section_span(Elf_Scn *section, uint64_t address)
{
    const Elf_Data *data = elf_getdata(section, NULL);

    if (!data || !data->d_buf || data->d_size > UINT64_MAX - address)
        return (Span){0};
    return (Span){data->d_buf, address, data->d_size, .section = elf_ndxscn(section)};
}

static void add_section(Object *object, const char *name, Span span)
{
    RESERVE(object->sections, object->sections_capacity, object->nsections + 1);
    object->sections[object->nsections++] = (Section){name, span};
}

static const char *read_sections(Object *object)
{
    GElf_Shdr header;

    for (Elf_Scn *at = NULL; (at = next_of_type(object->elf, at, SHT_PROGBITS, &header));) {
        if (!(header.sh_flags & SHF_EXECINSTR) || header.sh_size == 0)
            continue;

        const Span span = section_span(at, object->is_relocatable ? 0 : header.sh_addr);

        if (span.size == 0)
            return "a section of code is cut off or damaged";
        add_section(object, section_name(object->elf, span.section), span);
    }
    return NULL;
}

/* For a file that has been stripped even of its table of sections. */
static const char *read_segments(Object *object)
{
    size_t size = 0;
    const uint8_t *file = (const uint8_t *)elf_rawfile(object->elf, &size);
    GElf_Phdr header;

    for (int i = 0; file && gelf_getphdr(object->elf, i, &header); i++) {
        if (header.p_type != PT_LOAD || !(header.p_flags & PF_X) || header.p_filesz == 0)
            continue;
        if (header.p_offset > size || header.p_filesz > size - header.p_offset ||
            header.p_filesz > UINT64_MAX - header.p_vaddr)
            return "a segment of code is cut off or damaged";
        add_section(object, "segment",
                    (Span){file + header.p_offset, header.p_vaddr, header.p_filesz, .section = 0});
    }
    return NULL;
}

static int compare_section_number(const void *key, const void *member)
{
    const size_t wanted = *(const size_t *)key, number = ((const Section *)member)->span.section;

    return (wanted > number) - (wanted < number);
}

static Section *find_section(const Object *object, size_t number)
{
    if (object->nsections == 0 || number == SHN_UNDEF)
        return NULL;
    return bsearch(&number, object->sections, object->nsections, sizeof *object->sections,
                   compare_section_number);
}

const Section *object_section_at(const Object *object, size_t number, uint64_t address)
{
    for (size_t i = 0; i < object->nsections; i++) {
        const Span *span = &object->sections[i].span;

        if (address - span->address < span->size &&
            (!object->is_relocatable || span->section == number))
            return &object->sections[i];
    }
    return NULL;
}

static void add_symbol(Object *object, const Section *section, Symbol symbol)
{
    if (symbol.address - section->span.address > section->span.size)
        return;
    symbol.section = (size_t)(section - object->sections);
    RESERVE(object->symbols, object->symbols_capacity, object->nsymbols + 1);
    object->symbols[object->nsymbols++] = symbol;
}

static Rank rank_of(const GElf_Sym *symbol)
{
    const int type = GELF_ST_TYPE(symbol->st_info), binding = GELF_ST_BIND(symbol->st_info);

    if (type == STT_OBJECT)
        return RANK_DATA;
    if (binding != STB_LOCAL)
        return binding == STB_WEAK ? RANK_WEAK : RANK_GLOBAL;
    return type == STT_NOTYPE ? RANK_LABEL : RANK_LOCAL;
}

static void read_symbols(Object *object, const SymbolTable *table)
{
    GElf_Sym symbol;
    size_t number;
    const char *name;

    for (size_t i = 1; (name = get_symbol(object->elf, table, i, &symbol, &number)); i++) {
        const Section *section = find_section(object, number);

        if (section && *name && GELF_ST_TYPE(symbol.st_info) != STT_SECTION)
            add_symbol(object, section,
                       (Symbol){name, 0, symbol.st_value, symbol.st_size, rank_of(&symbol),
                                GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC});
    }
}

/*
 * The unwinding tables outlast strip, and give the extent of nearly every function. libdw finds
 * the entries; each starts with two words, the function's distance from there and its size.
 */
static void read_frames(Object *object)
{
    enum { RELATIVE_WORD = DW_EH_PE_pcrel | DW_EH_PE_sdata4 };
    const unsigned char *ident = (const unsigned char *)elf_getident(object->elf, NULL);
    GElf_Shdr header;
    Elf_Data *data = elf_getdata(elf_named_section(object->elf, ".eh_frame", &header), NULL);
    Dwarf_CFI_Entry entry, parent;

    for (Dwarf_Off at = 0, next, unused;
         data && data->d_buf && dwarf_next_cfi(ident, data, true, at, &next, &entry) == 0;
         at = next) {
        const Dwarf_CIE *cie = &parent.cie;

        if (dwarf_cfi_cie_p(&entry) || entry.fde.end - entry.fde.start < 8 ||
            entry.fde.CIE_pointer >= at ||
            dwarf_next_cfi(ident, data, true, entry.fde.CIE_pointer, &unused, &parent) != 0 ||
            !dwarf_cfi_cie_p(&parent) || cie->augmentation_data_size == 0 ||
            cie->augmentation_data[cie->augmentation_data_size - 1] != RELATIVE_WORD)
            continue;

        /* glibc starts the entry for x86's return from a signal one byte early, inside a no-op. */
        const bool early = object->target->byte_aligned && strchr(cie->augmentation, 'S');
        const uint64_t field =
            header.sh_addr + (uint64_t)(entry.fde.start - (uint8_t *)data->d_buf);
        const uint64_t start =
            field + (uint64_t)(int32_t)read_little_endian(entry.fde.start, 4) + early;
        const Section *section = object_section_at(object, 0, start);

        if (section)
            add_symbol(object, section,
                       (Symbol){.address = start,
                                .size = read_little_endian(entry.fde.start + 4, 4) - early,
                                .rank = RANK_UNNAMED});
    }
}

static int compare_symbols(const void *a, const void *b)
{
    const Symbol *x = a, *y = b;

    if (x->section != y->section)
        return x->section < y->section ? -1 : 1;
    if (x->address != y->address)
        return x->address < y->address ? -1 : 1;
    if (x->rank != y->rank || !x->name)
        return (x->rank > y->rank) - (x->rank < y->rank);
    if ((x->name[0] == '_') != (y->name[0] == '_'))
        return x->name[0] == '_' ? 1 : -1;
    return strcmp(x->name, y->name);
}

static const char *read_isa(Object *object)
{
    GElf_Shdr header;
    Elf_Scn *section = next_of_type(object->elf, NULL, RISCV_ATTRIBUTES, &header);
    const Span span = section_span(section, 0);

    for (size_t i = 0; i + 4 < span.size; i++)
        if (memcmp(span.bytes + i, "rv64", 4) == 0)
            return arena_copy(&object->arena, span.bytes + i, span.size - i);
    return NULL;
}

const char *object_open(Object *object, Contents contents)
{
    Elf *elf = contents_elf(contents);
    GElf_Ehdr header;
    GElf_Shdr section;

    *object = (Object){.contents = contents, .elf = elf};
    if (elf_kind(elf) != ELF_K_ELF || !gelf_getehdr(elf, &header))
        return "this is not a whole ELF file";
    object->target = target_of_elf(header.e_machine);
    if (!object->target || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_ident[EI_DATA] != ELFDATA2LSB)
        return "this ELF file is not for 64-bit, little-endian x86_64, aarch64 or riscv64";
    object->is_relocatable = header.e_type == ET_REL;
    if (header.e_shoff != 0 && !elf_nextscn(elf, NULL))
        return "the table of sections is cut off or damaged";

    const char *fault = header.e_shoff == 0 ? read_segments(object) : read_sections(object);
    const SymbolTable table = symbol_table(elf);

    for (Elf_Scn *at = NULL; (at = next_of_type(elf, at, SHT_RELA, &section));) {
        Section *code = find_section(object, section.sh_info);

        if (code && object->is_relocatable)
            read_fixups(object, &table, at, &code->span);
    }
    read_symbols(object, &table);
    if (!object->is_relocatable)
        read_frames(object);
    if (object->nsymbols > 0)
        qsort(object->symbols, object->nsymbols, sizeof *object->symbols, compare_symbols);
    if (object->target == &target_riscv64)
        object->isa = read_isa(object);
    if (object->isa && object->isa[strspn(object->isa, "abcdefghijklmnopqrstuvwxyz0123456789_")]) {
        object->isa = NULL;
        object->has_damaged_isa = true;
    }
    return fault;
}

void object_close(Object *object)
{
    elf_end(object->elf);
    free(object->sections);
    free(object->symbols);
    arena_free(&object->arena);
}
