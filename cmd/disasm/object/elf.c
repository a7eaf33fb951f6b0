/* ELF, by libelf. */
#include "open.h"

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

Elf_Scn *elf_named_section(Elf *elf, const char *name)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (strcmp(section_name(elf, elf_ndxscn(section)), name) == 0)
            return section;
    return NULL;
}

static SymbolTable symbol_table(Elf *elf, unsigned type)
{
    GElf_Shdr header, unused;
    Elf_Scn *table = next_of_type(elf, NULL, type, &header);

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

/* Gives the number that it wrote. */
static size_t read_fixups(Object *object, const SymbolTable *table, Elf_Data *data, Fixup *fixups)
{
    GElf_Rela entry;
    GElf_Sym symbol;
    size_t count = 0, section;

    for (int i = 0; gelf_getrela(data, i, &entry); i++) {
        const size_t index = GELF_R_SYM(entry.r_info);
        const char *name = get_symbol(object->elf, table, index, &symbol, &section);

        /* In an object, one without a symbol is a note to the linker, such as R_RISCV_RELAX. */
        if (name && (index != 0 || !object->is_relocatable))
            fixups[count++] = (Fixup){entry.r_offset, index == 0 ? "" : fixup_name(object, name),
                                      entry.r_addend, section, symbol.st_value};
    }
    return count;
}

static Fixup *room_for_fixups(Object *object, size_t table_size)
{
    return arena_alloc(&object->arena, table_size / sizeof(Elf64_Rela) + 1, sizeof(Fixup));
}

static void read_relocations(Object *object)
{
    const SymbolTable table = symbol_table(object->elf, SHT_SYMTAB);
    GElf_Shdr header;

    for (Elf_Scn *at = NULL; (at = next_of_type(object->elf, at, SHT_RELA, &header));) {
        Section *code = sections_find(&object->code, header.sh_info);
        Section *section = code ? code : sections_find(&object->data, header.sh_info);
        Elf_Data *data = section && !section->span.fixups ? elf_getdata(at, NULL) : NULL;

        if (data) {
            Fixup *fixups = room_for_fixups(object, data->d_size);

            span_take_fixups(&section->span, fixups, read_fixups(object, &table, data, fixups));
        }
    }
}

/* The loader's relocations fill tables of pointers, and the slots that the PLT jumps through. */
static void read_dynamic_relocations(Object *object)
{
    const SymbolTable table = symbol_table(object->elf, SHT_DYNSYM);
    Elf_Data *tables[] = {elf_getdata(elf_named_section(object->elf, ".rela.dyn"), NULL),
                          elf_getdata(elf_named_section(object->elf, ".rela.plt"), NULL)};
    size_t size = 0, count = 0;
    Span all = {0};

    for (size_t i = 0; i < COUNT(tables); i++)
        size += tables[i] && tables[i]->d_type == ELF_T_RELA ? tables[i]->d_size : 0;

    Fixup *fixups = room_for_fixups(object, size);

    for (size_t i = 0; i < COUNT(tables); i++)
        count += read_fixups(object, &table, tables[i], fixups + count);
    span_take_fixups(&all, fixups, count);
    for (size_t i = 0; i < object->data.count; i++) {
        Span *span = &object->data.at[i].span;
        const size_t first = span_fixups_before(&all, span->address);

        span->fixups = fixups + first;
        span->nfixups = span_fixups_before(&all, span->address + span->size) - first;
    }
}

static Span section_span(Elf_Scn *section, uint64_t address)
{
    const Elf_Data *data = elf_getdata(section, NULL);

    if (!data || !data->d_buf || data->d_size > UINT64_MAX - address)
        return (Span){0};
    return (Span){data->d_buf, address, data->d_size, .section = elf_ndxscn(section)};
}

static const char *read_sections(Object *object)
{
    GElf_Shdr header;

    for (Elf_Scn *at = NULL; (at = next_of_type(object->elf, at, SHT_PROGBITS, &header));) {
        const bool is_code = header.sh_flags & SHF_EXECINSTR;

        if (!(header.sh_flags & (SHF_EXECINSTR | SHF_ALLOC)) || header.sh_size == 0)
            continue;

        Span span = section_span(at, object->is_relocatable ? 0 : header.sh_addr);

        span.alignment =
            object->is_relocatable ? header.sh_addralign & -header.sh_addralign : LINKED_ALIGNMENT;
        if (span.size > 0)
            sections_add(is_code ? &object->code : &object->data,
                         section_name(object->elf, span.section), span);
        else if (is_code)
            return "a section of code is cut off or damaged";
    }
    return NULL;
}

/* For a file that has been stripped even of its table of sections. */
static const char *read_segments(Object *object)
{
    GElf_Phdr header;

    for (int i = 0; gelf_getphdr(object->elf, i, &header); i++) {
        const Contents bytes = contents_part(object->contents, header.p_offset, header.p_filesz);
        const bool is_code = header.p_flags & PF_X;

        if (header.p_type != PT_LOAD || header.p_filesz == 0)
            continue;
        if (bytes.bytes && bytes.size <= UINT64_MAX - header.p_vaddr)
            sections_add(
                is_code ? &object->code : &object->data, "segment",
                (Span){bytes.bytes, header.p_vaddr, bytes.size, .alignment = LINKED_ALIGNMENT});
        else if (is_code)
            return "a segment of code is cut off or damaged";
    }
    return NULL;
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

void elf_read_symbols(const Object *object, Elf *elf, Symbols *symbols)
{
    const SymbolTable table = symbol_table(elf, SHT_SYMTAB);
    GElf_Sym symbol;
    size_t number;
    const char *name;

    for (size_t i = 1; (name = get_symbol(elf, &table, i, &symbol, &number)); i++) {
        /* A debug file need not number its sections as the object does. */
        const Section *section =
            elf == object->elf || number == SHN_UNDEF || GELF_ST_TYPE(symbol.st_info) == STT_TLS
                ? sections_find(&object->code, number)
                : object_section_at(object, &object->code, number, symbol.st_value);

        if (*name && GELF_ST_TYPE(symbol.st_info) != STT_SECTION)
            symbols_add(symbols, object, section,
                        (Symbol){name, 0, symbol.st_value, symbol.st_size, rank_of(&symbol),
                                 GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC});
    }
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

const char *elf_read(Object *object)
{
    if (!(object->contents = crel_expand(&object->arena, object->contents)).bytes)
        return "a section of compact relocations is cut off or damaged";

    Elf *elf = object->elf = contents_elf(object->contents);
    GElf_Ehdr header;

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

    elf_read_symbols(object, elf, &object->symbols);
    if (object->is_relocatable) {
        read_relocations(object);
    } else {
        read_dynamic_relocations(object);
        elf_read_linked(object);
    }
    if (object->target == &target_riscv64)
        object->isa = read_isa(object);
    if (object->isa && object->isa[strspn(object->isa, "abcdefghijklmnopqrstuvwxyz0123456789_")]) {
        object->isa = NULL;
        object->has_damaged_isa = true;
    }
    return fault;
}
