/* The x86-64 decoder, which spells what the other stages have read. */
#include "x86.h"

#include <stdlib.h>

/* As llvm-exegesis writes it. */
static void put_notation(const X86Insn *insn, Buf *out)
{
    buf_puts(out, insn->form->opcode);
    for (const X86Operand *op = insn->operands; op < insn->operands + insn->noperands; op++) {
        if (op->is_number && !op->symbol) {
            put_digits(out, " i_0x", (uint64_t)op->number, 16);
        } else {
            buf_puts(out, op->symbol ? " s_" : " ");
            buf_puts(out, op->symbol ? op->symbol : op->reg ? op->reg->name : "%noreg");
        }
    }
}

/* Before a longer opcode, F2 and F3 are part of it or mean nothing; F3 90 is PAUSE. */
static X86Repeat repeat_prefix(const X86Head *head)
{
    const bool one_byte =
        (head->key.scheme == X86_LEGACY || head->key.scheme == X86_REX2) && head->key.map == 0;
    const bool pause = head->key.opcode == 0x90 && head->repeat == X86_REP;
    return one_byte && !pause ? head->repeat : X86_NO_REPEAT;
}

/* On a locked instruction, F2 and F3 ask for lock elision; so does F3 on a plain store. */
static const char *elision_hint(const X86Insn *insn)
{
    const X86Head *head = &insn->head;
    const unsigned pair =
        repeat_prefix(head) && insn->form->has_address ? head->key.opcode & ~1U : 0;
    const bool locked = head->lock || pair == 0x86;

    if (head->repeat == X86_REP && (locked || pair == 0x88 || pair == 0xc6))
        return "xrelease ";
    return head->repeat == X86_REPNE && locked ? "xacquire " : NULL;
}

/* The words of the `prefixes` column. */
static void put_prefixes(const X86Insn *insn, Buf *out)
{
    if (insn->head.lock)
        buf_puts(out, "lock");
    else if (repeat_prefix(&insn->head) && !elision_hint(insn))
        buf_puts(out, insn->head.repeat == X86_REP ? "rep" : "repne");
}

/* Whether the operands or the mnemonic already tell that addresses have 32 bits. */
static bool shows_address_size(const X86Insn *insn)
{
    const X86Operand *op = insn->operands;
    for (size_t i = 0; i < insn->form->nsources; i++, op++) {
        const X86From from = insn->form->sources[i].from;
        if (from == X86_FROM_FIXED && op->reg)
            return true;
        if (from == X86_FROM_MEM || from == X86_FROM_SIBMEM || from == X86_FROM_VSIB)
            return op[X86_BASE].reg || (op[X86_INDEX].reg && from != X86_FROM_VSIB);
    }
    return insn->form->needs_address_size;
}

/* Returns the rest of the pattern. */
static const char *put_prefix_words(const X86Insn *insn, const char *pattern, Buf *out)
{
    const char *hint = elision_hint(insn);
    if (hint)
        buf_puts(out, hint);
    const size_t length = out->length;
    put_prefixes(insn, out);
    if (out->length > length)
        buf_putc(out, ' ');
    if (*pattern == '{') { /* a pseudo-prefix, such as {evex} */
        const char *space = strchr(pattern, ' ');
        const size_t size = space ? (size_t)(space + 1 - pattern) : 0;
        buf_add(out, pattern, size);
        pattern += size;
    }
    if (insn->head.address_size && !shows_address_size(insn))
        buf_puts(out, "addr32 ");
    return pattern;
}

static void put_operand(const X86Operand *op, Buf *out)
{
    if (op->reg) {
        buf_puts(out, op->reg->text);
    } else if (op->symbol) {
        buf_puts(out, op->symbol);
        if (op->number)
            put_signed(out, op->number, "+", "-");
    } else {
        put_signed(out, op->number, "", "-");
    }
}

static void put_register(const char *before, const X86Operand *op, Buf *out)
{
    if (op->reg) {
        buf_puts(out, before);
        buf_puts(out, op->reg->text);
    }
}

static void put_segment(const X86Operand *op, bool intel, Buf *out)
{
    if (op->reg) {
        put_register(intel ? "" : "%", op, out);
        buf_putc(out, ':');
    }
}

static void put_att_address(const X86Operand *op, Buf *out)
{
    const bool has_register = op[X86_BASE].reg || op[X86_INDEX].reg;
    if (!has_register || op[X86_DISPLACEMENT].number || op[X86_DISPLACEMENT].symbol)
        put_operand(&op[X86_DISPLACEMENT], out);
    if (!has_register)
        return;
    buf_putc(out, '(');
    put_register("%", &op[X86_BASE], out);
    put_register(",%", &op[X86_INDEX], out);
    if (op[X86_INDEX].reg && op[X86_SCALE].number != 1)
        put_signed(out, op[X86_SCALE].number, ",", ",-");
    buf_putc(out, ')');
}

static void put_intel_address(const X86Operand *op, Buf *out)
{
    const X86Operand *displacement = &op[X86_DISPLACEMENT];
    const bool has_register = op[X86_BASE].reg || op[X86_INDEX].reg;

    buf_putc(out, '[');
    put_register("", &op[X86_BASE], out);
    if (op[X86_INDEX].reg) {
        buf_puts(out, op[X86_BASE].reg ? " + " : "");
        if (op[X86_SCALE].number != 1) {
            put_operand(&op[X86_SCALE], out);
            buf_putc(out, '*');
        }
        put_operand(&op[X86_INDEX], out);
    }
    if (displacement->symbol || !has_register) {
        buf_puts(out, has_register ? " + " : "");
        put_operand(displacement, out);
    } else if (displacement->number) {
        put_signed(out, displacement->number, " + ", " - ");
    }
    buf_putc(out, ']');
}

static bool is_named(const char *name, size_t length, const char *word)
{
    return strncmp(name, word, length) == 0 && word[length] == '\0';
}

/* Fills the slot <N:how>. False if `how` is a list with no word for the operand. */
static bool put_slot(X86Tables *tables, const X86Insn *insn, size_t n, const char *how,
                     size_t length, Buf *out)
{
    const X86Operand *op = &insn->operands[n];

    if (is_named(how, length, "address") && n + X86_ADDRESS_OPERANDS <= insn->noperands) {
        put_segment(&op[X86_SEGMENT], tables->intel, out);
        (tables->intel ? put_intel_address : put_att_address)(op, out);
    } else if (is_named(how, length, "segment")) {
        put_segment(op, tables->intel, out);
    } else if (is_named(how, length, "target")) {
        if (op->symbol)
            put_operand(op, out);
        else
            put_digits(out, "0x", insn->target, 16);
    } else {
        const X86List *words = x86_list(tables, how, length);
        if (op->symbol || (uint64_t)op->number >= words->count ||
            !words->entries[op->number].allowed)
            return false;
        buf_puts(out, words->entries[op->number].text);
    }
    return true;
}

static bool put_template(X86Tables *tables, const X86Insn *insn, const char *pattern, Buf *out)
{
    for (const char *open; (open = strchr(pattern, '<'));) {
        char *after;
        const size_t n = strtoul(open + 1, &after, 10);
        const char *close = strchr(after, '>');
        if (!close || n >= insn->noperands)
            return false;
        buf_add(out, pattern, (size_t)(open - pattern));
        if (after == close)
            put_operand(&insn->operands[n], out);
        else if (!put_slot(tables, insn, n, after + 1, (size_t)(close - after - 1), out))
            return false;
        pattern = close + 1;
    }
    buf_puts(out, pattern);
    return true;
}

/* As llvm-objdump prints it, with single spaces and decimal immediates. */
static void put_text(X86Tables *tables, const X86Insn *insn, Buf *out)
{
    for (const char *const *pattern = x86_templates(tables, insn->form); *pattern; pattern++) {
        buf_clear(out);
        if (put_template(tables, insn, put_prefix_words(insn, *pattern, out), out))
            return;
    }
    die_at((Place){tables->texts.path, 0}, "no template fits %s", insn->form->opcode);
}

static void relocate(X86Insn *insn, const Relocation *relocation)
{
    for (X86Operand *op = insn->operands; op < insn->operands + insn->noperands; op++) {
        if (op->offset == 0 || op->offset != relocation->offset)
            continue;
        /* The linker counts from the field, the processor from the end of the instruction. */
        const size_t bias = op->is_relative ? insn->size - op->offset : 0;
        op->symbol = relocation->symbol;
        op->number = (int64_t)((uint64_t)relocation->addend + bias);
    }
}

static bool decode_x86(void *tables, const Code *code, Decoded *out)
{
    X86Insn insn;
    const bool known = x86_read(tables, code, &insn);

    out->size = known ? insn.size : 1;
    out->flow = known ? insn.form->flow : FLOW_NEXT;
    out->has_target = known && insn.has_target;
    out->target = known ? insn.target : 0;
    if (code->brief)
        return known;
    buf_clear(&out->instruction);
    buf_clear(&out->text);
    buf_clear(&out->prefixes);
    buf_clear(&out->hints);
    if (!known)
        return false;
    for (size_t i = 0; i < code->nrelocations && code->relocations[i].offset < insn.size; i++)
        relocate(&insn, &code->relocations[i]);
    put_notation(&insn, &out->instruction);
    put_prefixes(&insn, &out->prefixes);
    put_text(tables, &insn, &out->text);
    return true;
}

const Decoder x86_decoder = {x86_tables_open, decode_x86, x86_tables_close};
