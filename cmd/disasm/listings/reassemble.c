/*
 * Listings that have no bytes get them from the assembler.
 * An instruction's text does not tell its encoding, but the distance to the next address tells its
 * size. So each is assembled as it stands, and one that comes out too short is asked for again in
 * its longer form. A target is written as a distance, which holds wherever the bytes go.
 */
#include "disassembly.h"
#include "fields.h"

#include "cmd/disasm/assembly/assembler.h"

#include <inttypes.h>

enum { X86_SIZE_LIMIT = 15, LONG_NOP_SIZE = 8 };

typedef struct {
    Disassembly *disassembly;
    const Target *target;
    const char *isa, *file;
    Map labels; /* by function and name, the entries under llvm-objdump's <L0> and its like */
    size_t function;
    bool is_att;
    const char *at_zero; /* the symbol at the address 0 */
    Buf key;
} Reassembly;

/* The room that an entry has, or 0 if that is not known. */
static size_t room_of(const Disassembly *disassembly, size_t index)
{
    const Entry *entry = &disassembly->entries[index],
                *end = disassembly->entries + disassembly->count;
    const Entry *next = entry + 1;

    while (next < end && next->is_marker && !next->starts_piece)
        next++;
    return next < end && !next->starts_piece && next->address - entry->address <= X86_SIZE_LIMIT
               ? next->address - entry->address
               : 0;
}

static MapEntry *label_named(Reassembly *work, Word name)
{
    buf_format(&work->key, "%zu %.*s", work->function, PRINTED(name));
    return map_add(&work->labels, work->key.data, work->key.length);
}

static void enter(Reassembly *work, Entry *entry)
{
    if (!entry->symbol)
        return;
    if (is_local_label(entry->symbol))
        label_named(work, word_until(entry->symbol, ""))->value = entry;
    else
        work->function++;
    if (entry->address == 0)
        work->at_zero = entry->symbol;
}

/* In an object, GNU objdump shows an undefined symbol at 0, and a page is not worth working out. */
static uint64_t distance_to(const Reassembly *work, const Entry *entry, const Operands *operands)
{
    const bool is_undefined =
        operands->address == 0 && operands->symbol.text && work->at_zero &&
        !work->target->byte_aligned &&
        strncmp(operands->symbol.text, work->at_zero, operands->symbol.length) != 0;

    return is_undefined || first_word_is(entry->text, "adrp") ? 0
                                                              : operands->address - entry->address;
}

/* What asks for an x86 instruction of `room` bytes, after one of `size`. */
static const char *size_request(const Target *target, size_t size, size_t room)
{
    if (target != &target_x86_64 || size == 0 || size >= room)
        return "";
    return room - size == 1 ? "{disp8} " : room - size == 2 ? "" : "{disp32} ";
}

/* Padding has prefixes in numbers that assemblers refuse. */
static bool is_long_nop(const Reassembly *work, const Entry *entry, size_t room)
{
    return work->target == &target_x86_64 && room >= LONG_NOP_SIZE && strstr(entry->text, "nop");
}

static const char *write_entry(Reassembly *work, Entry *entry, size_t room, Buf *out)
{
    while (past_prefix(entry->text, "data16 data16 ")) /* as in a call for thread-local data */
        entry->text += 7;

    Operands operands = read_operands(work->target, entry->text);
    const bool is_x86 = work->target == &target_x86_64;
    const bool is_only_named = operands.symbol.text && !operands.is_address;
    const Entry *label = is_only_named ? label_named(work, operands.symbol)->value : NULL;
    const char *end = word_end(operands.code);

    if (is_long_nop(work, entry, room))
        return buf_format(out, "nop");
    buf_clear(out);
    buf_puts(out, operands.is_address && entry->relocation && is_x86
                      ? "{disp32} "
                      : size_request(work->target, entry->size, room));
    if (label)
        operands = (Operands){.last = end, .is_address = true, .address = label->address};
    if (operands.is_address)
        buf_printf(out, "%.*s .%+" PRId64, (int)(operands.last - entry->text), entry->text,
                   (int64_t)distance_to(work, entry, &operands));
    else
        buf_add(out, entry->text, operands.code.length);
    /* --symbolize-operands leaves only the name of what lies elsewhere. */
    if (is_only_named && !label && is_x86)
        buf_puts(out, operands.is_branch && operands.last == end ? " elsewhere"
                      : work->is_att                             ? " (%rip)"
                                                                 : " [rip]");
    return buf_text(out);
}

/* Each entry is a statement, after the one that chooses its size on RISC-V. */
static void write_statements(Reassembly *work, Assembly *assembly)
{
    Disassembly *disassembly = work->disassembly;
    SCOPED(buf_free) Buf text = {0};

    work->function = 0;
    for (size_t i = 0; i < disassembly->count; i++) {
        Entry *entry = &disassembly->entries[i];
        const size_t room = room_of(disassembly, i);

        enter(work, entry);
        if (work->target == &target_riscv64)
            assembly_add(assembly, DIRECTIVE, entry->line,
                         room == 4 ? ".option norvc" : ".option rvc")
                ->role = KEPT;
        assembly_add(assembly, INSTRUCTION, entry->line,
                     arena_strdup(&assembly->arena, write_entry(work, entry, room, &text)))
            ->role = entry->is_marker || is_data(work->target, entry->text) ? DROPPED : CODE;
    }
}

/* False if the bytes do not fill the room. */
static bool take_bytes(Reassembly *work, size_t index, const Statement *statement, const Span *code)
{
    static const uint8_t nop[LONG_NOP_SIZE] = {0x0f, 0x1f, 0x84};
    Entry *entry = &work->disassembly->entries[index];
    const size_t room = room_of(work->disassembly, index);

    entry->error =
        statement->error ? arena_strdup(&work->disassembly->arena, statement->error) : NULL;
    entry->size = (uint8_t)(statement->size <= sizeof entry->bytes ? statement->size : 0);
    if (entry->size > 0)
        memcpy(entry->bytes, span_at(code, statement->address), entry->size);
    if (entry->size > 0 && is_long_nop(work, entry, room)) {
        memset(entry->bytes, 0x66, room - sizeof nop);
        memcpy(entry->bytes + room - sizeof nop, nop, sizeof nop);
        entry->size = (uint8_t)room;
    }
    return !*size_request(work->target, entry->size, room);
}

typedef enum { FAILED, TOO_SHORT, DONE } Outcome;

/* Only the run that counts reports what the assembler said. */
static Outcome assemble_entries(Reassembly *work, bool is_last)
{
    SCOPED(assembly_free)
    Assembly assembly = {work->file, work->target, syntax_of(work->target), .isa = work->isa};
    Outcome outcome = FAILED;

    write_statements(work, &assembly);

    SCOPED(invocation_free) Invocation run = assemble(&assembly);

    if (run.status == 0 && assembled_open(&run)) {
        outcome = DONE;
        for (size_t i = 0, index = 0; i < assembly.count; i++)
            if (assembly.statements[i].kind == INSTRUCTION &&
                !take_bytes(work, index++, &assembly.statements[i], &run.code) && !is_last)
                outcome = TOO_SHORT;
    }
    if (outcome != TOO_SHORT)
        messages_report(&run);
    return outcome;
}

bool reassemble(Disassembly *disassembly, const char *isa, const char *file)
{
    Reassembly work = {disassembly, disassembly->target, isa, file, .function = 0};

    for (size_t i = 0; i < disassembly->count; i++) {
        enter(&work, &disassembly->entries[i]);
        work.is_att |= strchr(disassembly->entries[i].text, '%') != NULL;
    }

    Outcome outcome = assemble_entries(&work, false);

    if (outcome == TOO_SHORT)
        outcome = assemble_entries(&work, true);
    map_free(&work.labels);
    buf_free(&work.key);
    return outcome == DONE;
}
