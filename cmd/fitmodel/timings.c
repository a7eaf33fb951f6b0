/* The input: blocks of instructions with their cycles, points, or tables of opcodes. */
#include "fit.h"

#include "lib/text.h"

#include <stdlib.h>

enum { BLOCK_LIMIT = 1000 }; /* instructions; a longer block says nothing of any one of them */

/* NaN for a timing that failed, and with a message for a field that is no number. */
static double read_cycles(const Tsv *in, int column)
{
    const char *text = tsv_get(in, column);
    double cycles = NAN;

    if (*text && !(parse_real(text, &cycles))) {
        fail_at(in->at, "%s is \"%s\", which is no number of cycles", in->names[column], text);
        return NAN;
    }
    return cycles > 0 && isfinite(cycles) ? cycles : NAN;
}

/* A block that cannot be used loses its time. */
static void add_instruction(const Forms *forms, Arena *arena, Block *block, Instruction next)
{
    SCOPED(buf_free) Buf why = {0};

    if (isnan(block->measured) || block->count == BLOCK_LIMIT ||
        !insn_parse(forms->model->isa, next.notation, next.prefixes, &next.insn, &why) ||
        !(next.form = forms_find(forms, next.insn.opcode->name))) {
        block->measured = NAN;
        return;
    }
    next.notation = arena_strdup(arena, next.notation);
    next.prefixes = arena_strdup(arena, next.prefixes);
    next.bytes = arena_strdup(arena, next.bytes);
    block->instructions[block->count++] = next;
}

static void keep_block(Blocks *blocks, Block block)
{
    if (isnan(block.measured)) {
        blocks->nskipped++;
        return;
    }
    block.instructions =
        arena_copy(&blocks->arena, block.instructions, block.count * sizeof(Instruction));
    PUSH(blocks->items, blocks->count, block);
}

static void read_regions(Tsv *in, const Forms *forms, Blocks *blocks)
{
    const int instruction = tsv_need(in, "instruction", "disasm");
    const int region = tsv_need(in, "region", "disasm");
    const int measured = tsv_need(in, "measured", "measure"), index = tsv_find(in, "index");
    const int prefixes = tsv_find(in, "prefixes"), bytes = tsv_find(in, "bytes");
    OWNED Instruction *room = xrealloc(NULL, BLOCK_LIMIT, sizeof *room);

    for (bool more = tsv_row(in); more;) {
        OWNED char *name = xstrdup(in->fields[region]);
        Block block = {room, .measured = read_cycles(in, measured)};
        do {
            add_instruction(forms, &blocks->arena, &block,
                            (Instruction){.notation = in->fields[instruction],
                                          .prefixes = tsv_get(in, prefixes),
                                          .bytes = tsv_get(in, bytes)});
            more = tsv_row(in);
        } while (more && !strcmp(name, in->fields[region]) && strcmp(tsv_get(in, index), "0") != 0);
        keep_block(blocks, block);
    }
}

void timings_read(Input *input, const Forms *forms, Blocks *blocks, Points *points)
{
    Tsv *in = &input->rows;

    in->several = true;
    do {
        in->keeps_malformed = false;
        if (tsv_find(in, "mode") >= 0 && tsv_find(in, "instruction") < 0)
            points_read(points, input);
        else if (tsv_find(in, "opcode") >= 0 && tsv_find(in, "instruction") < 0)
            die_at(in->at, "a table of opcodes needs the column latency, throughput or uops");
        else
            read_regions(in, forms, blocks);
    } while (input_next_table(input));
}

void timings_free(Blocks *blocks)
{
    free(blocks->items);
    arena_free(&blocks->arena);
}
