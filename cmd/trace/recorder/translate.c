/* A translation keeps the program's instructions, registers, flags and stack as they are. It only
 * borrows a register that the block does not use, to point to the record:
 *
 *         (leave if the log is full, or the bytes have changed)
 *         mov  gs:[saved rdx], rdx
 *         mov  rdx, gs:[log]
 *         mov  dword gs:[rdx], BLOCK
 *         mov  gs:[rdx + 4], rsi
 *         cmp  byte [rsi + 8], 0           the program's own
 *         lea  rdx, [rdx + 12]
 *         mov  gs:[log], rdx
 *         mov  rdx, gs:[saved rdx]
 *         jne  TARGET
 *         jmp  NEXT
 */
#include "cache.h"

#include <Zydis/Zydis.h>
#include <linux/rseq.h>

enum { PAGE = 4096, FS_PREFIX = 0x64, OPERAND_PREFIX = 0x66, ADDRESS_PREFIX = 0x67 };

typedef struct {
    Cache *cache;
    Area *out;
    const Block *block;
    Gpr record;
    Point point; /* the one that holds now */
} Translator;

static void borrow(Translator *t, unsigned registers)
{
    emit_spill(t->out, registers);
    t->point.spilled |= (uint16_t)registers;
    emit_point(t->out, t->point);
}

static void give_back(Translator *t, unsigned registers)
{
    emit_restore(t->out, registers);
    t->point.spilled &= (uint16_t)~registers;
    emit_point(t->out, t->point);
}

static void arrive(Area *out, const Target *target, unsigned spilled)
{
    emit_point(
        out,
        (Point){.owner = target->number, .spilled = (uint16_t)spilled, .kind = POINT_AT_TARGET});
}

/* The log has slack for as much as a page of code can write without going back. */
static bool must_check_room(const Block *block)
{
    const bool has_target = block->ending != END_NEXT;

    return block->ending > END_CALL || block_end(block) / PAGE != block->address / PAGE ||
           (has_target &&
            (block->target < block_end(block) || block->target / PAGE != block->address / PAGE));
}

/* `movzx ecx, byte gs:[field]` */
static void load_byte(Area *out, size_t field)
{
    EMIT(out, GS_PREFIX, 0x0f, 0xb6, 0x0c, 0x25);
    emit_32(out, field);
}

static void leave_if_zero(Area *out, uint32_t exit)
{
    EMIT(out, JRCXZ, (uint8_t)(exit - (out->next + 2)));
}

static void check_bytes(Area *out, const Block *block, uint32_t exit)
{
    for (size_t at = 0, width; at < block->size; at += width) {
        uint64_t expected = 0;

        for (width = 8; (block->address + at) % width != 0 || at + width > block->size;)
            width /= 2;
        memcpy(&expected, block->bytes + at, width);
        if (width < 4)
            EMIT(out, 0xb8, 0, 0, 0, 0); /* mov eax, 0 */
        if (width == 2 || width == 8)
            EMIT(out, width == 2 ? OPERAND_PREFIX : REX_W);
        EMIT(out, width == 1 ? 0xa0 : 0xa1); /* mov al, ax, eax or rax, [address] */
        emit_64(out, block->address + at);
        emit_expect(out, expected, exit);
    }
}

/* Returns the entry. The way out lies before it, within reach of a jrcxz. */
static uint32_t add_checks(Translator *t, const Target *target)
{
    Area *out = t->out;
    const bool checks_room = must_check_room(t->block);
    const unsigned borrowed = target->checks_bytes                   ? RAX_RCX
                              : checks_room || t->block->reads_mxcsr ? 1 << RCX
                                                                     : 0;
    const uint32_t exit = out->next;

    if (borrowed) {
        arrive(out, target, borrowed);
        emit_restore(out, borrowed);
        emit_jump(out, target->exit);
    }

    const uint32_t entry = out->next;

    emit_point(out, t->point);
    borrow(t, borrowed);
    if (checks_room) {
        load_byte(out, CONTEXT_LOG + CHUNK_BITS / 8);
        EMIT(out, GS_PREFIX, 0x0f, 0xb6); /* movzx ecx, byte gs:[rcx + room] */
        emit_operands(out, RCX, RCX, offsetof(Context, room));
        leave_if_zero(out, exit);
    }
    if (t->block->reads_mxcsr) {
        load_byte(out, offsetof(Context, has_own_mxcsr));
        leave_if_zero(out, exit);
    }
    if (target->checks_bytes)
        check_bytes(out, t->block, exit);
    give_back(t, borrowed);
    return entry;
}

static void capture_vector(Translator *t, const Capture *capture)
{
    const ZydisRegister reg = capture->reg;
    const ZydisRegisterClass class = ZydisRegisterGetClass(reg);
    const bool needs_evex = class == ZYDIS_REGCLASS_ZMM || ZydisRegisterGetId(reg) >= 16;
    ZydisEncoderRequest request = {
        .machine_mode = ZYDIS_MACHINE_MODE_LONG_64,
        .mnemonic =
            class == ZYDIS_REGCLASS_MASK
                ? (__builtin_cpu_supports("avx512bw") ? ZYDIS_MNEMONIC_KMOVQ : ZYDIS_MNEMONIC_KMOVW)
            : __builtin_cpu_supports("avx") ? ZYDIS_MNEMONIC_VMOVUPS
                                            : ZYDIS_MNEMONIC_MOVUPS,
        .prefixes = ZYDIS_ATTRIB_HAS_SEGMENT_GS,
        .operand_count = needs_evex ? 3 : 2,
        .operands = {
            {ZYDIS_OPERAND_TYPE_MEMORY,
             .mem = {ZYDIS_REGISTER_RAX + t->record, .displacement = capture->offset,
                     .size = ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, reg) / 8}},
            {ZYDIS_OPERAND_TYPE_REGISTER, .reg.value = needs_evex ? ZYDIS_REGISTER_K0 : reg},
            {ZYDIS_OPERAND_TYPE_REGISTER, .reg.value = reg}}};
    uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
    ZyanUSize size = sizeof bytes;

    if (request.mnemonic == ZYDIS_MNEMONIC_KMOVW)
        request.operands[0].mem.size = 2;
    if (!ZYAN_SUCCESS(ZydisEncoderEncodeInstruction(&request, bytes, &size)))
        die("cannot encode a store of %s", ZydisRegisterGetString(reg));
    emit_bytes(t->out, bytes, size);
}

static void add_captures(Translator *t, const Capture *first, const Capture *end, bool is_after)
{
    for (const Capture *capture = first; capture < end; capture++) {
        const Gpr reg = capture_register(capture);

        if (capture->is_after != is_after)
            continue;
        if (reg == REGISTER_COUNT) {
            capture_vector(t, capture);
        } else {
            EMIT(t->out, GS_PREFIX, rex_w(reg, t->record), 0x89);
            emit_operands(t->out, reg, t->record, capture->offset);
        }
    }
}

/* The kernel knows the sequence by the program's addresses, so it only ever sees the thread outside
 * it, and clears rseq_cs when it would have restarted it. We swap in a sequence of our own, which
 * tests for that and then runs the last instruction. Returns the place of its descriptor. */
static uint32_t begin_commit(Translator *t, const Sequence *sequence)
{
    Area *out = t->out, *cold = &t->cache->cold;
    Target *restart = cache_target(t->cache, sequence->abort);

    borrow(t, RAX_RCX);
    cold->next += -cold->next % (uint32_t)sizeof(struct rseq_cs);

    const uint32_t descriptor = cold->next, abort = descriptor + sizeof(struct rseq_cs) + 4;

    emit_load(out, RAX, offsetof(Context, sequence));
    emit_constant(out, RCX, t->cache->address + descriptor);
    EMIT(out, REX_W, 0x87, 0x08); /* xchg [rax], rcx */
    emit_bytes(cold,
               &(struct rseq_cs){.start_ip = t->cache->address + out->next,
                                 .abort_ip = t->cache->address + abort},
               sizeof(struct rseq_cs));
    emit_32(cold, sequence->signature);
    arrive(cold, restart, t->point.spilled);
    emit_restore(cold, t->point.spilled);
    cache_link(t->cache, cold, restart);
    EMIT(out, JRCXZ, 2, 0xeb, JUMP_SIZE); /* jrcxz 1f; jmp 2f; 1: jmp abort; 2: */
    emit_jump(out, abort);
    give_back(t, RAX_RCX);
    return descriptor;
}

static void end_commit(const Translator *t, uint32_t place)
{
    const Cache *cache = t->cache;
    struct rseq_cs *descriptor = (struct rseq_cs *)(cache->memory + place);

    descriptor->post_commit_offset = cache->address + cache->hot.next - descriptor->start_ip;
}

/* A borrowed register stands in for RIP, which changes nothing but the ModRM byte. */
static void copy_instruction(Translator *t, const BlockInstruction *insn, const Sequence *committed)
{
    const unsigned allowed = (insn->rex & 1 ? 0xef00U : 0xecU) & ~(insn->uses | 1U << t->record);
    const Gpr base = (Gpr)__builtin_ctz(allowed);

    if (insn->is_relative) {
        borrow(t, 1U << base);
        emit_constant(t->out, base, t->block->address + insn->offset + insn->size);
    }

    const uint32_t descriptor = committed ? begin_commit(t, committed) : 0;
    uint8_t *modrm = t->cache->memory + t->out->next + insn->modrm;

    emit_bytes(t->out, t->block->bytes + insn->offset, insn->size);
    if (committed)
        end_commit(t, descriptor);
    t->point.done++;
    emit_point(t->out, t->point);
    if (insn->is_relative) {
        *modrm = (uint8_t)(0x80 | (*modrm & 0x38) | (base & 7));
        give_back(t, 1U << base);
    }
}

static void add_body(Translator *t, const Sequence *committed)
{
    const Block *block = t->block;
    Area *out = t->out;
    const Capture *end = block->captures;

    borrow(t, 1U << t->record);
    emit_load(out, t->record, CONTEXT_LOG);
    EMIT(out, GS_PREFIX, (uint8_t)(0x40 | t->record >> 3), 0xc7); /* mov dword gs:[record], N */
    emit_operands(out, RAX, t->record, 0);
    emit_32(out, block_head(block));
    for (size_t i = 0; i < block->length; i++) {
        const bool is_last = i + 1 == block->length;
        const Capture *first = end;

        while (end < block->captures + block->ncaptures && end->instruction == i)
            end++;
        add_captures(t, first, end, false);
        if (first < end && end[-1].is_after)
            emit_point(out, (Point){.owner = block->number,
                                    .spilled = t->point.spilled,
                                    .done = t->point.done,
                                    .kind = POINT_IN_STRING});
        if (!is_last || block->ending == END_NEXT)
            copy_instruction(t, &block->instructions[i], is_last ? committed : NULL);
        add_captures(t, first, end, true);
    }
    EMIT(out, rex_w(t->record, t->record), 0x8d); /* lea record, [record + size] */
    emit_operands(out, t->record, t->record, block->record_size);
    emit_store(out, CONTEXT_LOG, t->record);
    t->point.kind = POINT_LOGGED;
    emit_point(out, t->point);
    give_back(t, 1U << t->record);
}

static void go_to(Translator *t, uint64_t address)
{
    Target *target = cache_target(t->cache, address);

    arrive(t->out, target, 0);
    cache_link(t->cache, t->out, target);
}

/* In one instruction, so that a signal finds it either done or not. */
static void push_return_address(Translator *t)
{
    Area *cold = &t->cache->cold;

    cold->next += -cold->next % 8;
    EMIT(t->out, 0xff, 0x35); /* push [rip + distance] */
    emit_distance(t->out, cold->next);
    emit_64(cold, block_end(t->block));
}

/* Turns `jmp operand` or `call operand` into `mov rcx, operand`. */
static void load_destination(Translator *t, const BlockInstruction *insn)
{
    const uint8_t *bytes = t->block->bytes + insn->offset, *rest = bytes + insn->modrm + 1;

    if (insn->is_relative)
        emit_constant(t->out, RCX, block_end(t->block));
    for (const uint8_t *prefix = bytes; prefix < bytes + insn->modrm; prefix++)
        if (*prefix == FS_PREFIX || *prefix == ADDRESS_PREFIX)
            EMIT(t->out, *prefix);
    if (insn->is_relative)
        EMIT(t->out, REX_W, 0x8b, 0x89);
    else
        EMIT(t->out, REX_W | insn->rex, 0x8b, (uint8_t)((rest[-1] & 0xc7) | RCX << 3));
    emit_bytes(t->out, rest, (size_t)(bytes + insn->size - rest));
}

/* Each branch has its own copy of the stub's lookup, so that it is predicted on its own. */
static void add_indirect(Translator *t, const BlockInstruction *insn)
{
    Area *out = t->out;
    const Ending ending = t->block->ending;

    borrow(t, RAX_RCX);
    if (ending == END_RETURN)
        EMIT(out, REX_W, 0x8b, 0x0c, 0x24); /* mov rcx, [rsp] */
    else
        load_destination(t, insn);
    emit_store(out, CONTEXT_PC, RCX);
    if (ending == END_INDIRECT_CALL) {
        push_return_address(t);
    } else if (ending == END_RETURN) {
        EMIT(out, REX_W, 0x8d); /* lea rsp, [rsp + popped] */
        emit_operands(out, RSP, RSP, 8U + (uint16_t)t->block->target);
    }
    emit_point(out, (Point){.spilled = RAX_RCX, .kind = POINT_AT_PC});
    EMIT(out, 0x0f, 0xb7, 0xc9);  /* movzx ecx, cx */
    EMIT(out, REX_W, 0x8d, 0x05); /* lea rax, [rip + the cache's start] */
    emit_distance(out, 0);
    EMIT(out, 0x8b, 0x8c, 0x88); /* mov ecx, [rax + rcx * 4 + table] */
    emit_32(out, CACHE_TABLE);
    EMIT(out, REX_W, 0x8d, 0x04, 0x08, 0xff, 0xe0); /* lea rax, [rax + rcx]; jmp rax */
}

static void add_loop(Translator *t, const uint8_t *bytes, size_t size)
{
    emit_bytes(t->out, bytes, size);

    const uint32_t end = t->out->next;

    go_to(t, block_end(t->block));
    t->cache->memory[end - 1] = (uint8_t)(t->out->next - end);
    go_to(t, t->block->target);
}

static void add_ending(Translator *t)
{
    const Block *block = t->block;
    const BlockInstruction *last = &block->instructions[block->length - 1];
    const uint8_t *bytes = block->bytes + last->offset, *end = bytes + last->size;
    Cache *cache = t->cache;

    switch (block->ending) {
    case END_BRANCH: {
        const bool is_near = last->size >= 6 && end[-6] == 0x0f;
        const uint8_t opcode[] = {0x0f, (uint8_t)(0x80 | (end[is_near ? -5 : -2] & 15))};

        cache_jump(cache, &cache->hot, opcode, sizeof opcode, cache_target(cache, block->target));
        go_to(t, block_end(block));
        break;
    }
    case END_NEXT:
        go_to(t, block_end(block));
        break;
    case END_LOOP:
        add_loop(t, bytes, last->size);
        break;
    case END_CALL:
        push_return_address(t);
        go_to(t, block->target);
        break;
    case END_JUMP:
        go_to(t, block->target);
        break;
    case END_SYSTEM_CALL:
        emit_set_pc(t->out, block_end(block) - 2);
        emit_jump(t->out, stub_offset(stub_system_call));
        break;
    default:
        add_indirect(t, last);
    }
}

void translate(Cache *cache, Target *target, const Sequence *committed)
{
    const Block *block = target->block;
    /* From the top, which leaves the low registers to stand in for RIP. */
    const unsigned unused = (uint16_t) ~(block->uses | RAX_RCX | 1U << RSP);
    Translator t = {cache,
                    &cache->hot,
                    block,
                    (Gpr)(31 - __builtin_clz(unused)),
                    {.owner = block->number, .kind = POINT_IN_BLOCK}};

    const uint32_t entry = add_checks(&t, target);

    add_body(&t, committed);
    add_ending(&t);
    target->code = entry;
}
