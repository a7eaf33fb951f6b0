/* What only a linked ELF file has, and keeps when it is stripped. */
#include "open.h"

#include "lib/events.h"
#include "lib/text.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

/*
 * The unwinding tables outlast strip, and give the extent of nearly every function. libdw finds
 * the entries; each starts with two words, the function's distance from there and its size.
 */
static void read_frames(Object *object)
{
    enum { RELATIVE_WORD = DW_EH_PE_pcrel | DW_EH_PE_sdata4 };
    const unsigned char *ident = (const unsigned char *)elf_getident(object->elf, NULL);
    Elf_Scn *section = elf_named_section(object->elf, ".eh_frame");
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Shdr header;
    Dwarf_CFI_Entry entry, parent;

    if (!data || !data->d_buf || !gelf_getshdr(section, &header))
        return;
    for (Dwarf_Off at = 0, next, unused; dwarf_next_cfi(ident, data, true, at, &next, &entry) == 0;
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
        const Contents words = {(uint8_t *)entry.fde.start, 8};
        const uint64_t field =
            header.sh_addr + (uint64_t)(entry.fde.start - (uint8_t *)data->d_buf);
        const uint64_t start = field + sign_extend(contents_number(words, 0, 4), 32) + early;

        object_add_symbol(object, (Symbol){.address = start,
                                           .size = contents_number(words, 4, 4) - early,
                                           .rank = RANK_UNNAMED});
    }
}

/* Each of these gives the slot that a stub at the address would jump through, or 0. */
static uint64_t x86_slot(Contents code, uint64_t address)
{
    size_t at = contents_start_with(code, "\xf3\x0f\x1e\xfa") ? 4 : 0; /* endbr64 */

    at += contents_number(code, at, 1) == 0xf2; /* bnd */
    if (contents_number(code, at, 2) != 0x25ff) /* jmp *slot(%rip) */
        return 0;
    return address + at + 6 + sign_extend(contents_number(code, at + 2, 4), 32);
}

static uint64_t aarch64_slot(Contents code, uint64_t address)
{
    const size_t at = contents_number(code, 0, 4) == 0xd503245f ? 4 : 0; /* bti c */
    const uint64_t adrp = contents_number(code, at, 4), ldr = contents_number(code, at + 4, 4);
    const uint64_t pages = sign_extend((adrp >> 3 & 0x1ffffc) | (adrp >> 29 & 3), 21);

    if ((adrp & 0x9f00001f) != 0x90000010)
        return 0;
    return ((((address + at) >> 12) + pages) << 12) + 8 * (ldr >> 10 & 0xfff);
}

static uint64_t riscv_slot(Contents code, uint64_t address)
{
    const uint64_t auipc = contents_number(code, 0, 4), ld = contents_number(code, 4, 4);

    if ((auipc & 0xfff) != 0xe17)
        return 0;
    return address + sign_extend(auipc & 0xfffff000, 32) + sign_extend(ld >> 20, 12);
}

/* A file's calls of its own ifuncs go through slots that have only the resolver's address. */
static const char *resolver_at(const Object *object, uint64_t address)
{
    const Symbol *best = NULL;

    for (size_t i = 0; i < object->symbols.count; i++) {
        const Symbol *symbol = &object->symbols.at[i];

        if (symbol->address == address && symbol->is_resolver &&
            (!best || symbols_compare(symbol, best) < 0))
            best = symbol;
    }
    return best ? best->name : NULL;
}

static const char *import_at(const Object *object, uint64_t slot)
{
    const Section *section = object_section_at(object, &object->data, 0, slot);
    const Fixup *fixup = section ? span_fixup(&section->span, slot, 1) : NULL;

    if (!fixup)
        return NULL;
    return *fixup->symbol ? fixup->symbol : resolver_at(object, (uint64_t)fixup->addend);
}

/* Linkers lay out the PLT in many ways, but a stub's own code tells where it goes. What comes
 * before the first stub leads to the loader. */
static void read_stubs(Object *object, const Section *section)
{
    enum { STUB_SIZE = 8 }; /* the least, and a divisor of the others */
    enum { LAZY_SIZE = 16 };
    const Span *span = &section->span;
    uint64_t (*const slot_of)(Contents, uint64_t) = object->target == &target_x86_64 ? x86_slot
                                                    : object->target == &target_aarch64
                                                        ? aarch64_slot
                                                        : riscv_slot;
    bool is_lazy = strcmp(section->name, ".plt") == 0;

    for (size_t at = 0; at < span->size; at += STUB_SIZE) {
        const uint64_t slot = slot_of(contents_from(span_contents(span), at), span->address + at);
        const char *name = import_at(object, slot);

        is_lazy &= !name && (at > 0 || !slot);
        if (is_lazy && at % LAZY_SIZE == 0)
            name = LAZY_BINDING;
        if (name)
            symbols_add(&object->stubs, object, section,
                        (Symbol){.name = name, .address = span->address + at, .size = STUB_SIZE});
    }
}

void elf_read_linked(Object *object)
{
    read_frames(object);
    for (size_t i = 0; i < object->code.count; i++)
        if (past_prefix(object->code.at[i].name, ".plt") ||
            strcmp(object->code.at[i].name, ".iplt") == 0)
            read_stubs(object, &object->code.at[i]);
}
