/* LLVM's compact relocations (-Wa,--crel), which libelf and libdw would pass over unseen. */
#include "open.h"

enum { SECTION_CREL = 0x40000014, HAS_ADDENDS = 4 };

typedef struct {
    Contents bytes;
    size_t at; /* past the end if the bytes ran out */
} Cursor;

static uint64_t read_leb(Cursor *cursor, bool is_signed)
{
    uint64_t value = 0, byte;
    size_t bits = 0;

    do {
        byte = contents_number(cursor->bytes, cursor->at++, 1);
        value |= bits < 64 ? (byte & 0x7f) << bits : 0;
        bits += 7;
    } while (byte & 0x80);
    return is_signed && bits < 64 ? sign_extend(value, bits) : value;
}

/* The header has the count, a flag and the offsets' shift. Each entry is its distance from the one
 * before, above three bits that say whether the symbol, the type and the addend change too. */
static bool add_relocations(Buf *out, Contents packed)
{
    Cursor cursor = {packed, 0};
    const uint64_t header = read_leb(&cursor, false);
    uint64_t offset = 0, fields[3] = {0};

    for (uint64_t i = 0; i < header >> 3 && cursor.at <= packed.size; i++) {
        const uint64_t first = contents_number(packed, cursor.at++, 1);

        offset += (first & 0x7f) >> 3;
        offset += first & 0x80 ? read_leb(&cursor, false) << 4 : 0;
        for (size_t k = 0; k < COUNT(fields); k++)
            fields[k] += first >> k & 1 ? read_leb(&cursor, true) : 0;

        const Elf64_Rela entry = {offset << (header & 3),
                                  ELF64_R_INFO(fields[0], (uint32_t)fields[1]), (int64_t)fields[2]};

        buf_add(out, &entry, sizeof entry);
    }
    return (header & HAS_ADDENDS) && cursor.at <= packed.size;
}

Contents crel_expand(Arena *arena, Contents file)
{
    Elf *elf = contents_elf(file);
    GElf_Ehdr top;
    const bool is_64 = gelf_getehdr(elf, &top) && top.e_ident[EI_CLASS] == ELFCLASS64;
    SCOPED(buf_free) Buf copy = {0};
    bool is_sound = true;
    size_t read = 0; /* sections that overlap could multiply the file's size */

    for (Elf_Scn *at = NULL; is_64 && is_sound && (at = elf_nextscn(elf, at));) {
        const size_t place = top.e_shoff + elf_ndxscn(at) * sizeof(Elf64_Shdr);
        Elf64_Shdr header;

        if (!gelf_getshdr(at, &header) || header.sh_type != SECTION_CREL)
            continue;
        if (copy.length == 0)
            buf_add(&copy, file.bytes, file.size);
        buf_add(&copy, (uint64_t[]){0}, -copy.length % sizeof(uint64_t));

        const Contents packed = contents_part(file, header.sh_offset, header.sh_size);

        header.sh_type = SHT_RELA;
        header.sh_entsize = sizeof(Elf64_Rela);
        header.sh_offset = copy.length;
        is_sound = (read += packed.size) <= file.size && add_relocations(&copy, packed) &&
                   contents_part(file, place, sizeof header).bytes;
        header.sh_size = copy.length - header.sh_offset;
        if (is_sound)
            memcpy(copy.data + place, &header, sizeof header);
    }
    elf_end(elf);
    if (copy.length == 0)
        return file;
    return is_sound ? (Contents){arena_copy(arena, copy.data, copy.length), copy.length}
                    : (Contents){0};
}
