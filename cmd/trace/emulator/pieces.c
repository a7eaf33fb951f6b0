#include "emulation.h"

#include "cmd/trace/process/code.h"
#include "lib/isa/patterns.h"

enum { ZEROED_BYTES = 64 };

/* Code in a file that is not ELF, or is gone, counts as generated. */
static void find_file(Emulation *run, Piece *piece)
{
    const Translation *translation = piece->translation;
    const char *path = (const char *)run->channel->records + translation->path;
    const uint64_t page = translation->file_offset / PAGE * PAGE;
    const size_t known = run->pages.count;
    SCOPED(buf_free) Buf key = {0};
    uint64_t address;

    buf_add(&key, &page, sizeof page);
    buf_puts(&key, path);

    MapEntry *entry = map_add(&run->pages, key.data, key.length);

    if (run->pages.count > known && maps_file_address(path, page, &address))
        entry->value = arena_copy(&run->arena, &address, sizeof address);
    if (entry->value) {
        piece->file = path;
        piece->file_address = *(const uint64_t *)entry->value + translation->file_offset % PAGE;
    }
}

static bool is_entry(SymbolFinder *finder, const Piece *piece)
{
    const Mapping whole_file = {.end = UINT64_MAX, .file = piece->file};
    const Entry entry = symbols_find(finder, &whole_file, 1);

    if (entry.is_resolver)
        die("%s is chosen at run time, which QEMU does not show; name the routine itself",
            finder->nearest.word);
    return entry.address == piece->file_address;
}

/* The second character after "LD" or "ST" says how many vectors, or that it fills one from a few
 * bytes. Lanes that the predicate leaves out are counted too. */
static uint16_t sve_width(const char *name, unsigned vector_bytes)
{
    if (name_matches(name, "GLD* SST* *_ZZR_*"))
        return 0;
    if (name_matches(name, "LD1R*"))
        return name_matches(name, "LD1R[QO]*") ? 16 : 1;
    return (uint16_t)(vector_bytes *
                      (name_matches(name, "??[234]*") ? (unsigned)name[2] - '0' : 1));
}

static const Unseen *find_unseen(Emulation *run, const Encoding *encoding, const Insn *insn,
                                 const Semantics *does)
{
    const char *name = insn->opcode->name;
    uint32_t word;

    memcpy(&word, encoding->bytes, sizeof word);
    if (!run->channel->is_aarch64 || !is_unseen(word) || name_matches(name, "PRF*"))
        return NULL;

    Unseen unseen = {.base = (uint8_t)base_register(word),
                     .index = (uint8_t)index_register(word),
                     .width = is_dc_zva(word) ? ZEROED_BYTES
                                              : sve_width(name, run->program.vector_bytes),
                     .stores = is_dc_zva(word) || insn->opcode->flags & OPCODE_STORE};

    unseen.address = does->naccesses > 0 ? does->accesses[0].address
                                         : (Sum){.nterms = 1, .terms = {{unseen.base, 1}}};
    return arena_copy(&run->arena, &unseen, sizeof unseen);
}

/* False if it does not belong there: QEMU 7 leaves an x86 instruction that crosses a page to the
 * next translation, but lists the part that it has read. */
static bool read_instruction(Emulation *run, Piece *piece, size_t index)
{
    const Encoding *encoding = &piece->translation->instructions[index];
    const Decoded *decoded = &run->reader.decoded;
    const Code code = {encoding->bytes, encoding->size, .address = piece->after};
    Insn insn;
    Semantics does;
    const bool is_known = insn_read(&run->reader, &code, &insn);

    if (!is_known && index > 0 && index + 1 == piece->translation->count &&
        code.address % PAGE + sizeof encoding->bytes > PAGE)
        return false;
    piece->last = piece->after;
    piece->after += encoding->size;
    piece->flow = FLOW_TRAP;
    if (!is_known)
        return true;
    semantics_find(run->reader.facts,
                   &(Site){&insn, piece->last, encoding->size, 0, run->program.vector_bytes},
                   &does);
    piece->flow = does.facts[FACT_SYSTEM_CALL] ? FLOW_NEXT : decoded->flow;
    piece->has_target = decoded->has_target;
    piece->target = decoded->target;
    piece->repeats = is_repeated_string(&insn);
    piece->sites[index] = (PieceSite){does.naccesses > 1 ? does.accesses[0].width : 0,
                                      find_unseen(run, encoding, &insn, &does)};
    return true;
}

Piece *pieces_add(Emulation *run, Translation *translation)
{
    Piece *piece = arena_alloc(&run->arena, 1, sizeof *piece);

    *piece = (Piece){translation, .after = translation->address,
                     .sites = arena_alloc(&run->arena, translation->count, sizeof(PieceSite))};
    if (translation->path != 0)
        find_file(run, piece);
    piece->is_entry = run->finder.nearest.word && piece->file && is_entry(&run->finder, piece);
    for (size_t i = 0; i < translation->count; i++)
        if (!read_instruction(run, piece, i))
            translation->count--;
    PUSH(run->pieces, run->npieces, piece);
    translation->known = (uint32_t)run->npieces;
    return piece;
}
