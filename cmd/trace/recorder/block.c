#include "block.h"

#include "lib/order.h"

#include <Zydis/Zydis.h>
#include <stdlib.h>

enum {
    MOST_CAPTURES = 6, /* of one instruction */
    LONGEST = 15,
    /* One of the others must stay free to point to the record. */
    RESERVED = 1 << RAX | 1 << RCX | 1 << RSP,
};

typedef ZydisDecodedOperand Operand;

typedef struct {
    ZydisDecodedInstruction is;
    Operand operands[ZYDIS_MAX_OPERAND_COUNT];
    uint64_t next; /* its end */
} Decoded;

typedef struct {
    Block block;
    BlockInstruction instructions[BLOCK_LENGTH];
    MemoryAccess accesses[BLOCK_LENGTH * MOST_ACCESSES];
    Capture captures[BLOCK_LENGTH * MOST_CAPTURES];
    uint16_t known[REGISTER_COUNT]; /* where the record has each one's present value, or 0 */
    int64_t stack_change;           /* by pushes and pops since then */
} Draft;

static Gpr general(ZydisRegister reg)
{
    if (reg < ZYDIS_REGISTER_AL || reg > ZYDIS_REGISTER_R15)
        return REGISTER_COUNT;
    return (Gpr)(ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg) -
                 ZYDIS_REGISTER_RAX);
}

Gpr capture_register(const Capture *capture)
{
    return general(capture->reg);
}

static uint16_t bit_of(ZydisRegister reg)
{
    return (uint16_t)(1U << general(reg));
}

static uint16_t registers_used(const Decoded *insn)
{
    uint16_t used = 0;

    for (const Operand *op = insn->operands; op < insn->operands + insn->is.operand_count; op++)
        if (op->type == ZYDIS_OPERAND_TYPE_REGISTER)
            used |= bit_of(op->reg.value);
        else if (op->type == ZYDIS_OPERAND_TYPE_MEMORY)
            used |= bit_of(op->mem.base) | bit_of(op->mem.index);
    return used;
}

/* GS is ours, so what uses it must run with the program's own value. */
static bool must_be_stepped(const Decoded *insn)
{
    const Operand *first = &insn->operands[0];

    switch (insn->is.mnemonic) {
    case ZYDIS_MNEMONIC_RDGSBASE:
    case ZYDIS_MNEMONIC_WRGSBASE:
    case ZYDIS_MNEMONIC_WRFSBASE:
    case ZYDIS_MNEMONIC_XBEGIN:
    case ZYDIS_MNEMONIC_IRET:
    case ZYDIS_MNEMONIC_IRETD:
    case ZYDIS_MNEMONIC_IRETQ:
        return true;
    default:
        return insn->is.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR ||
               (insn->is.attributes & ZYDIS_ATTRIB_HAS_SEGMENT_GS) ||
               (insn->is.operand_count > 0 && first->type == ZYDIS_OPERAND_TYPE_REGISTER &&
                (first->reg.value == ZYDIS_REGISTER_FS || first->reg.value == ZYDIS_REGISTER_GS));
    }
}

static Ending ending_of(const Blocks *blocks, const Decoded *insn)
{
    const bool is_direct = insn->is.raw.imm[0].is_relative;

    if (must_be_stepped(insn))
        return END_STEPPED;
    switch (insn->is.mnemonic) {
    case ZYDIS_MNEMONIC_CPUID:
        return blocks->answers_cpuid ? END_CPUID : END_NEXT;
    case ZYDIS_MNEMONIC_SYSCALL:
        return END_SYSTEM_CALL;
    case ZYDIS_MNEMONIC_RET:
        return END_RETURN;
    case ZYDIS_MNEMONIC_CALL:
        return is_direct ? END_CALL : END_INDIRECT_CALL;
    case ZYDIS_MNEMONIC_JMP:
        return is_direct ? END_JUMP : END_INDIRECT_JUMP;
    default:
        return !is_direct ? END_NEXT : insn->is.opcode >> 4 == 0xe ? END_LOOP : END_BRANCH;
    }
}

static bool reads_mxcsr(const Decoded *insn)
{
    switch (insn->is.mnemonic) {
    case ZYDIS_MNEMONIC_STMXCSR:
    case ZYDIS_MNEMONIC_VSTMXCSR:
    case ZYDIS_MNEMONIC_LDMXCSR:
    case ZYDIS_MNEMONIC_VLDMXCSR:
        return true;
    default:
        return insn->is.meta.category == ZYDIS_CATEGORY_XSAVE ||
               insn->is.meta.category == ZYDIS_CATEGORY_XSAVEOPT ||
               insn->is.meta.isa_set == ZYDIS_ISA_SET_FXSAVE ||
               insn->is.meta.isa_set == ZYDIS_ISA_SET_FXSAVE64;
    }
}

static unsigned bytes_in(ZydisRegister reg)
{
    return ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, reg) / 8U;
}

static uint16_t add_capture(Draft *draft, ZydisRegister reg, bool is_after)
{
    Block *block = &draft->block;
    const uint16_t offset = block->record_size;

    draft->captures[block->ncaptures++] = (Capture){(uint16_t)reg, offset, block->length, is_after};
    block->record_size += (uint16_t)bytes_in(reg);
    return offset;
}

/* Where the record has a register's value from before the next instruction. For the stack pointer,
 * `stack_change` must be added to that. */
static uint16_t capture(Draft *draft, ZydisRegister reg)
{
    const Gpr number = general(reg);

    if (number == REGISTER_COUNT)
        return add_capture(draft, reg, false);
    if (draft->known[number] == 0)
        draft->known[number] = add_capture(draft, ZYDIS_REGISTER_RAX + number, false);
    return draft->known[number];
}

static bool is_relative(const Operand *op)
{
    return op->type == ZYDIS_OPERAND_TYPE_MEMORY &&
           (op->mem.base == ZYDIS_REGISTER_RIP || op->mem.base == ZYDIS_REGISTER_EIP);
}

static bool is_on_stack(const Operand *op)
{
    return op->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN && general(op->mem.base) == RSP;
}

static char action_of(const Decoded *insn, const Operand *op)
{
    const ZydisInstructionCategory category = insn->is.meta.category;
    const bool reads = op->actions & ZYDIS_OPERAND_ACTION_MASK_READ;

    if (op->type != ZYDIS_OPERAND_TYPE_MEMORY || op->mem.type == ZYDIS_MEMOP_TYPE_AGEN ||
        op->mem.type == ZYDIS_MEMOP_TYPE_MIB || insn->is.mnemonic == ZYDIS_MNEMONIC_NOP)
        return '\0';
    if (category == ZYDIS_CATEGORY_PREFETCH || category == ZYDIS_CATEGORY_PREFETCHWT1)
        return 'p';
    return (char)(!(op->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) ? 'r' : reads ? 'm' : 'w');
}

/* Whether AVX-512's mask chooses among the elements in memory, as it does not in a shuffle. */
static bool masks_memory(const Decoded *insn, const Operand *op)
{
    const ZydisExceptionClass class = insn->is.meta.exception_class;

    return insn->is.encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX &&
           insn->is.avx.mask.reg > ZYDIS_REGISTER_K0 && op->element_count > 1 &&
           insn->is.avx.broadcast.mode == ZYDIS_BROADCAST_MODE_INVALID &&
           class != ZYDIS_EXCEPTION_CLASS_E1NF && class != ZYDIS_EXCEPTION_CLASS_E2NF &&
           class != ZYDIS_EXCEPTION_CLASS_E3NF && class != ZYDIS_EXCEPTION_CLASS_E4NF &&
           class != ZYDIS_EXCEPTION_CLASS_E5NF && class != ZYDIS_EXCEPTION_CLASS_E6NF;
}

static void make_list(Draft *draft, MemoryAccess *access, Form form, unsigned width,
                      ZydisRegister mask)
{
    access->form = (uint8_t)form;
    access->elements = (uint8_t)(access->width / width);
    access->width = (uint16_t)width;
    access->other = capture(draft, mask);
    access->has_vector_mask = mask < ZYDIS_REGISTER_K0 || mask > ZYDIS_REGISTER_K7;
}

/* The lowest bit of the opcode tells the width of an index. */
static void describe_gather(Draft *draft, const Decoded *insn, const Operand *op,
                            MemoryAccess *access)
{
    const bool is_evex = insn->is.encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX;
    const Operand *data = &insn->operands[op == insn->operands ? 2 : 0];
    const unsigned width = access->width, index_width = insn->is.opcode & 1 ? 8 : 4;
    const unsigned indices = bytes_in(op->mem.index) / index_width;
    const unsigned places = access->action == 'p' ? indices : bytes_in(data->reg.value) / width;

    make_list(draft, access, FORM_GATHER, width,
              is_evex ? insn->is.avx.mask.reg : insn->operands[2].reg.value);
    access->elements = (uint8_t)MIN(indices, places);
    access->index_width = (uint8_t)index_width;
}

static void describe_form(Draft *draft, const Decoded *insn, const Operand *op,
                          MemoryAccess *access)
{
    const ZydisInstructionCategory category = insn->is.meta.category;
    const Operand *second = &insn->operands[1];

    switch (insn->is.mnemonic) {
    case ZYDIS_MNEMONIC_XLAT:
        access->form = FORM_TABLE;
        access->other = capture(draft, ZYDIS_REGISTER_RAX);
        break;
    case ZYDIS_MNEMONIC_BT:
    case ZYDIS_MNEMONIC_BTC:
    case ZYDIS_MNEMONIC_BTR:
    case ZYDIS_MNEMONIC_BTS:
        if (second->type == ZYDIS_OPERAND_TYPE_REGISTER) {
            access->form = FORM_BIT;
            access->other = capture(draft, second->reg.value);
        }
        break;
    case ZYDIS_MNEMONIC_MASKMOVDQU:
    case ZYDIS_MNEMONIC_VMASKMOVDQU:
        make_list(draft, access, FORM_MASKED, 1, second->reg.value);
        break;
    case ZYDIS_MNEMONIC_VMASKMOVPS:
    case ZYDIS_MNEMONIC_VPMASKMOVD:
        make_list(draft, access, FORM_MASKED, 4, second->reg.value);
        break;
    case ZYDIS_MNEMONIC_VMASKMOVPD:
    case ZYDIS_MNEMONIC_VPMASKMOVQ:
        make_list(draft, access, FORM_MASKED, 8, second->reg.value);
        break;
    default:
        if (op->mem.type == ZYDIS_MEMOP_TYPE_VSIB) {
            describe_gather(draft, insn, op, access);
        } else if (masks_memory(insn, op)) {
            make_list(draft, access,
                      category == ZYDIS_CATEGORY_COMPRESS || category == ZYDIS_CATEGORY_EXPAND
                          ? FORM_PACKED
                          : FORM_MASKED,
                      op->element_size / 8U, insn->is.avx.mask.reg);
        } else if (category == ZYDIS_CATEGORY_STRINGOP &&
                   (insn->is.attributes &
                    (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE))) {
            access->form = FORM_STRING;
            access->other = add_capture(draft, ZYDIS_REGISTER_RAX + general(op->mem.base), true);
        }
    }
}

static void add_access(Draft *draft, const Decoded *insn, const Operand *op, char action)
{
    MemoryAccess *access = &draft->accesses[draft->block.naccesses++];

    *access = (MemoryAccess){.displacement =
                                 (uint64_t)op->mem.disp.value + (is_relative(op) ? insn->next : 0),
                             .segment = op->mem.segment == ZYDIS_REGISTER_FS   ? SEGMENT_FS
                                        : op->mem.segment == ZYDIS_REGISTER_GS ? SEGMENT_GS
                                                                               : SEGMENT_NONE,
                             .is_short = insn->is.address_width == 32 && !is_on_stack(op),
                             .action = action,
                             .width = op->size >= 8 && action != 'p' ? op->size / 8 : 1,
                             .instruction = draft->block.length};
    if (general(op->mem.base) != REGISTER_COUNT) {
        access->base = capture(draft, op->mem.base);
        access->base_scale = 1;
    }
    if (op->mem.index != ZYDIS_REGISTER_NONE && insn->is.mnemonic != ZYDIS_MNEMONIC_XLAT) {
        access->index = capture(draft, op->mem.index);
        access->scale = op->mem.scale;
    }
    if (general(op->mem.base) == RSP)
        access->displacement += (uint64_t)draft->stack_change;
    /* A push writes below the stack pointer, and a pop moves it before it uses it. */
    if (is_on_stack(op) && action == 'w')
        access->displacement -= access->width;
    else if (general(op->mem.base) == RSP && action == 'w' &&
             insn->is.mnemonic == ZYDIS_MNEMONIC_POP)
        access->displacement += access->width;
    if (access->segment != SEGMENT_NONE || access->is_short)
        access->form = FORM_ADJUSTED;
    describe_form(draft, insn, op, access);
}

/* Reads come first. Returns whether it may write to code. */
static bool add_accesses(Draft *draft, const Decoded *insn)
{
    bool stores = false;

    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < insn->is.operand_count; i++) {
            const Operand *op = &insn->operands[i];
            const char action = action_of(insn, op);

            if (action && (action == 'w') == pass)
                add_access(draft, insn, op, action);
            stores |= (action == 'w' || action == 'm') && general(op->mem.base) != RSP;
        }
    return stores;
}

static void forget_written(Draft *draft, const Decoded *insn)
{
    const ZydisMnemonic mnemonic = insn->is.mnemonic;

    for (const Operand *op = insn->operands; op < insn->operands + insn->is.operand_count; op++) {
        const Gpr reg =
            op->type == ZYDIS_OPERAND_TYPE_REGISTER ? general(op->reg.value) : REGISTER_COUNT;

        /* Zydis does not list the pointers that cmps and scas move. */
        if (op->type == ZYDIS_OPERAND_TYPE_MEMORY &&
            insn->is.meta.category == ZYDIS_CATEGORY_STRINGOP)
            draft->known[general(op->mem.base)] = 0;
        if (reg == REGISTER_COUNT || !(op->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
            continue;
        if (reg == RSP && op->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN &&
            (mnemonic == ZYDIS_MNEMONIC_PUSH || mnemonic == ZYDIS_MNEMONIC_POP))
            draft->stack_change +=
                (mnemonic == ZYDIS_MNEMONIC_POP ? 1 : -1) * insn->is.operand_width / 8;
        else
            draft->known[reg] = 0;
    }
    if (draft->known[RSP] == 0)
        draft->stack_change = 0;
}

static uint8_t rex_of(const ZydisDecodedInstruction *is)
{
    switch (is->encoding) {
    case ZYDIS_INSTRUCTION_ENCODING_VEX:
        return (uint8_t)(!is->raw.vex.X << 1 | !is->raw.vex.B);
    case ZYDIS_INSTRUCTION_ENCODING_EVEX:
        return (uint8_t)(!is->raw.evex.X << 1 | !is->raw.evex.B);
    case ZYDIS_INSTRUCTION_ENCODING_XOP:
        return (uint8_t)(!is->raw.xop.X << 1 | !is->raw.xop.B);
    default:
        return is->attributes & ZYDIS_ATTRIB_HAS_REX ? (uint8_t)(is->raw.rex.X << 1 | is->raw.rex.B)
                                                     : 0;
    }
}

static void note_constant(Block *block, const Decoded *insn)
{
    enum { DESCRIPTOR_SIZE = 32, LOWEST_ADDRESS = 1 << 16 };
    const Operand *source = &insn->operands[1];
    uint64_t value = 0;

    if (insn->is.mnemonic == ZYDIS_MNEMONIC_LEA && is_relative(source))
        value = insn->next + (uint64_t)source->mem.disp.value;
    else if (insn->is.mnemonic == ZYDIS_MNEMONIC_MOV &&
             source->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        value = source->imm.value.u;
    if (value >= LOWEST_ADDRESS && value % DESCRIPTOR_SIZE == 0)
        block->constant = value;
}

/* Returns whether the block can go on. */
static bool add_instruction(const Blocks *blocks, Draft *draft, const CodeBytes *code,
                            const Decoded *insn)
{
    Block *block = &draft->block;
    const Ending ending = ending_of(blocks, insn);
    BlockInstruction added = {block->size, registers_used(insn), insn->is.length,
                              insn->is.raw.modrm.offset, .rex = rex_of(&insn->is)};

    if (block->length > 0 && (ending >= END_CPUID || reads_mxcsr(insn) ||
                              (block->uses | added.uses | RESERVED) == UINT16_MAX))
        return false;

    const bool stores = add_accesses(draft, insn);

    if (ending == END_SYSTEM_CALL)
        add_capture(draft, ZYDIS_REGISTER_RAX, false); /* so that it comes last */
    forget_written(draft, insn);
    note_constant(block, insn);
    for (size_t i = 0; i < insn->is.operand_count; i++)
        added.is_relative |= is_relative(&insn->operands[i]);
    draft->instructions[block->length++] = added;
    block->size += added.size;
    block->uses |= added.uses;
    block->reads_mxcsr |= reads_mxcsr(insn);
    block->ending = (uint8_t)ending;
    block->target = insn->is.raw.imm[0].value.u + (ending == END_RETURN ? 0 : insn->next);
    return ending == END_NEXT && block->length < BLOCK_LENGTH && !(stores && code->can_change);
}

static void draft_block(const Blocks *blocks, Draft *draft, const CodeBytes *code)
{
    Block *block = &draft->block;
    ZydisDecoder decoder;
    Decoded insn;

    *block = (Block){.record_size = RECORD_HEAD, .address = code->address};
    memset(draft->known, 0, sizeof draft->known);
    draft->stack_change = 0;
    if (blocks->captures_stack)
        capture(draft, ZYDIS_REGISTER_RSP);
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    while (block->size < code->size && ZYAN_SUCCESS(ZydisDecoderDecodeFull(
                                           &decoder, code->bytes + block->size,
                                           code->size - block->size, &insn.is, insn.operands))) {
        insn.next = block_end(block) + insn.is.length;
        if (!add_instruction(blocks, draft, code, &insn))
            break;
    }
    if (block->length == 0) {
        block->size = (uint16_t)MIN(code->size, LONGEST);
        block->ending = END_UNKNOWN;
        draft->instructions[block->length++] = (BlockInstruction){.size = (uint8_t)block->size};
    }
}

static Block *keep(Blocks *blocks, const Draft *draft)
{
    Arena *arena = &blocks->arena;
    Block *block = arena_copy(arena, &draft->block, sizeof *block);

    block->accesses = arena_copy(arena, draft->accesses, block->naccesses * sizeof(MemoryAccess));
    block->instructions =
        arena_copy(arena, draft->instructions, block->length * sizeof(BlockInstruction));
    block->captures = arena_copy(arena, draft->captures, block->ncaptures * sizeof(Capture));
    block->number = (uint32_t)blocks->known.count - 1;
    RESERVE(blocks->all, blocks->capacity, blocks->known.count);
    return blocks->all[block->number] = block;
}

Block *blocks_find(Blocks *blocks, const CodeBytes *code)
{
    struct Key {
        uint64_t address, file_address;
        const char *file;
        uint8_t bytes[BLOCK_BYTES];
    } key;
    Draft draft;

    draft_block(blocks, &draft, code);
    key.address = code->address;
    key.file = draft.block.file =
        code->file ? map_add(&blocks->files, TEXT_KEY(code->file))->key : NULL;
    key.file_address = draft.block.file_address = code->file_address;
    memcpy(key.bytes, code->bytes, draft.block.size);

    MapEntry *entry = map_add(&blocks->known, &key, offsetof(struct Key, bytes) + draft.block.size);

    draft.block.bytes = (const uint8_t *)entry->key + offsetof(struct Key, bytes);
    if (!entry->value)
        entry->value = keep(blocks, &draft);
    return entry->value;
}

Block *blocks_find_start(Blocks *blocks, const Block *whole, size_t size)
{
    return blocks_find(blocks, &(CodeBytes){whole->address, whole->bytes, size, whole->file,
                                            .file_address = whole->file_address});
}

void blocks_free(Blocks *blocks)
{
    free(blocks->all);
    map_free(&blocks->known);
    map_free(&blocks->files);
    arena_free(&blocks->arena);
}
