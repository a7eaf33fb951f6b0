#include "code.h"

#include "lib/isa/patterns.h"
#include "lib/isa/semantics.h"

#include <fcntl.h>

enum { WORD = sizeof(uint64_t) };

/* It has no padding. */
typedef struct {
    uint64_t program, address;
    uint8_t bytes[LONGEST_INSTRUCTION + 1];
} Key;

typedef struct {
    uint32_t number; /* in the recording */
    Sum address;     /* of its first access to memory; all 0 if it has none */
} Located;

void code_reader_close(CodeReader *reader)
{
    insn_reader_close(&reader->reader);
    maps_free(&reader->maps);
    map_free(&reader->located);
}

bool is_repeated_string(const Insn *insn)
{
    return insn->prefixes & PREFIX_REP &&
           name_matches(insn->opcode->name, "MOVS? STOS? LODS? CMPS? SCAS?");
}

/* A repeated string instruction traps after each element, and the flags hold the trap flag. */
static bool runs_whole(const Insn *insn)
{
    return name_matches(insn->opcode->name, "PUSHF* POPF*") || is_repeated_string(insn);
}

/* Bytes that are no instruction give a trap of a single byte. */
static Instruction decode(InsnReader *reader, const Key *key, Located *located)
{
    const Decoded *decoded = &reader->decoded;
    Instruction instruction = {.size = 1, .flow = FLOW_TRAP};
    Insn insn;
    Semantics does;

    if (insn_read(reader, &(Code){key->bytes, LONGEST_INSTRUCTION, .address = key->address},
                  &insn)) {
        semantics_find(reader->facts, &(Site){&insn, key->address, .size = decoded->size}, &does);
        instruction =
            (Instruction){.size = (uint8_t)decoded->size,
                          .flow = does.facts[FACT_SYSTEM_CALL] ? FLOW_NEXT : decoded->flow,
                          .is_indirect = !decoded->has_target,
                          .is_system_call = does.facts[FACT_SYSTEM_CALL],
                          .runs_whole = runs_whole(&insn),
                          .sees_mxcsr = name_matches(insn.opcode->name, "*MXCSR *XSAVE* *XRSTOR*")};
        if (does.naccesses > 0 && decoded->flow != FLOW_NOP)
            located->address = does.accesses[0].address;
    }
    instruction.address = key->address;
    memcpy(instruction.bytes, key->bytes, instruction.size);
    return instruction;
}

/* Code from one place in one file is the same instruction in every process. */
static uint32_t identify(CodeReader *reader, const Thread *thread, Instruction instruction)
{
    if (reader->mapped_program != thread->program) {
        FILE *file = fdopen(thread_open(thread->id, "maps", O_RDONLY), "r");

        maps_read(&reader->maps, file);
        if (file)
            fclose(file);
        reader->mapped_program = thread->program;
    }

    const Mapping *mapping = maps_find(&reader->maps, instruction.address);

    if (mapping && mapping->file) {
        instruction.file = mapping->file;
        instruction.file_address = mapping->file_address + (instruction.address - mapping->start);
        instruction.address += mapping->first_start - mapping->start;
    }
    return recording_add_instruction(reader->recording, &instruction);
}

static uint64_t data_address(const Sum *address, const Registers *r)
{
    uint64_t values[REGISTER_COUNT] = {r->rax, r->rcx, r->rdx, r->rbx, r->rsp, r->rbp,
                                       r->rsi, r->rdi, r->r8,  r->r9,  r->r10, r->r11,
                                       r->r12, r->r13, r->r14, r->r15};

    values[FIRST_SEGMENT] = r->fs_base;
    values[FIRST_SEGMENT + 1] = r->gs_base;
    return sum_value(address, values);
}

Executed code_reader_next(CodeReader *reader, const Thread *thread, const Registers *registers)
{
    /* Aligned words, since the page after the instruction need not be there. */
    uint64_t words[3] = {0};
    const uint64_t skipped = registers->rip % WORD;
    Key key = {.program = thread->program, .address = registers->rip};

    for (size_t i = 0; i * WORD < skipped + LONGEST_INSTRUCTION; i++)
        words[i] = thread_peek(thread, registers->rip - skipped + i * WORD);
    memcpy(key.bytes, (const uint8_t *)words + skipped, LONGEST_INSTRUCTION);

    const size_t known = reader->located.count;
    Located *located = map_object(&reader->located, VALUE_KEY(key), sizeof *located);

    if (reader->located.count > known)
        located->number = identify(reader, thread, decode(&reader->reader, &key, located));
    return (Executed){located->number, data_address(&located->address, registers)};
}
