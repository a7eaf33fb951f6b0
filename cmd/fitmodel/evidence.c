/* What a block says of its subject. Simulated with latencies of 40 and of 80 and no ports, it shows
 * how many of the subject lie on its longest chain and what else does: 4 multiplications and 4
 * additions in a chain take 164 and 324 cycles, so a timing of 16 gives a latency of (16 - 4) / 4.
 * A block that takes longer than its chains and the front end explain gives the throughput. */
#include "fit.h"

#include "lib/order.h"

#include <stdlib.h>

enum { PROBE_LATENCY = 40 };

/* A chain that is faster than this is no chain in the hardware. */
#define LEAST_LATENCY 0.9

typedef struct {
    const Block *block;
    double copies;         /* of the subject */
    double prior;          /* the block's cycles in the model as it is */
    double floor;          /* if the subject cost nothing */
    double links, between; /* copies on the chain, and the cycles of the rest of it */
    unsigned reads;        /* a bit for each of the subject's reads that a chain runs through */
} Sample;

static size_t copies_of(const Block *block, const Form *form)
{
    size_t copies = 0;

    for (size_t i = 0; i < block->count; i++)
        copies += block->instructions[i].form == form;
    return copies;
}

/* Copies of a form, and of the same instruction in other encodings. */
static size_t near_copies_of(const Block *block, const Form *form)
{
    size_t copies = 0;

    for (size_t i = 0; i < block->count; i++)
        copies += !strcmp(block->instructions[i].form->name.stem, form->name.stem) &&
                  block->instructions[i].form->name.bits == form->name.bits;
    return copies;
}

/* The rarest opcode, since helpers serve in many blocks; of several encodings, the commonest here.
 */
static Form *find_subject(const Block *block)
{
    Form *subject = block->instructions[0].form;
    const bool uniform = near_copies_of(block, subject) == block->count;

    for (size_t i = 1; i < block->count; i++) {
        Form *form = block->instructions[i].form;
        if (uniform ? form != subject && 2 * copies_of(block, form) > block->count
                    : form->nblocks < subject->nblocks)
            subject = form;
    }
    return subject;
}

/* The renamer's work says nothing of the ports, and a lock prefix makes another instruction. */
static bool is_ordinary(Model *model, const Block *block)
{
    for (const Instruction *next = block->instructions; next < block->instructions + block->count;
         next++) {
        const Operand *operands = next->insn.operands;
        if (next->form != block->subject)
            continue;
        const Resolved resolved = model_resolve_encoded(model, &next->insn, "", false);
        const bool in_place = next->insn.noperands > 1 && operands[0].reg == operands[1].reg;
        if (resolved.zero_idiom || next->insn.prefixes ||
            (resolved.traits[TRAIT_ELIMINATED] && !in_place))
            return false;
    }
    return !block->subject->fixed;
}

/* The highest mark of any part of the register; then, unless `set` is negative, that is their mark.
 */
static int mark(Isa *isa, int marks[], RegId reg, int set)
{
    const Register *whole = isa_register(isa, reg);
    int highest = 0;

    for (size_t i = 0; reg && !whole->constant && i <= whole->subs.count; i++) {
        int *part = &marks[i ? whole->subs.ids[i - 1] : reg];
        highest = MAX(highest, *part);
        *part = set < 0 ? *part : set;
    }
    return highest;
}

/* Runs the block twice, and marks each register with the number of the last copy of the subject
 * that it depends on. The chain runs through the reads that have the highest mark. */
static unsigned chained_reads(Isa *isa, const Block *block)
{
    OWNED int *marks = xcalloc(isa_register_count(isa), sizeof *marks);
    int copies = 0;
    unsigned reads = 0;

    for (size_t step = 0; step < 2 * block->count; step++) {
        const Instruction *next = &block->instructions[step % block->count];
        const Opcode *opcode = next->insn.opcode;
        const size_t nexplicit = (size_t)(opcode->noperands - opcode->ndefs);
        unsigned latest = 0;
        int highest = 0;

        for (size_t i = 0; i < nexplicit + opcode->implicit_uses.count; i++) {
            const int own = mark(isa, marks,
                                 i < nexplicit ? next->insn.operands[opcode->ndefs + i].reg
                                               : opcode->implicit_uses.ids[i - nexplicit],
                                 -1);
            latest = own > highest ? 0 : latest;
            highest = MAX(highest, own);
            latest |= (unsigned)(own && own == highest) << MIN(i, READ_LIMIT - 1);
        }
        if (next->form == block->subject) {
            reads |= step < block->count ? 0 : latest;
            highest = ++copies;
        }
        for (size_t i = 0; i < opcode->ndefs + opcode->implicit_defs.count; i++)
            mark(isa, marks,
                 i < opcode->ndefs ? next->insn.operands[i].reg
                                   : opcode->implicit_defs.ids[i - opcode->ndefs],
                 highest);
    }
    return reads;
}

/* The cycles of the blocks if their subjects use no port and have this latency. */
static double *probe(const Trial *trial, Parent parent, const Buf *known, const Buf *subjects,
                     int latency)
{
    const char *names = buf_text(subjects);
    SCOPED(buf_free) Buf rows = {0};

    buf_printf(&rows, "%sopcode\t%s\tlatency\t%d\n", buf_text(known), names, latency);
    buf_printf(&rows, "opcode\t%s\tresources\tnone\nopcode\t%s\tuops\t1\n", names, names);
    buf_printf(&rows, "opcode\t%s\tadvances\tnone\n", names);
    return trial_predict(trial, parent, rows.data);
}

/* The blocks are sorted by subject. */
static Sample *take_samples(Parent parent, const Forms *forms, Block *const blocks[], size_t count)
{
    Sample *samples = xcalloc(count, sizeof *samples);
    SCOPED(trial_close) Trial trial = trial_open(blocks, count);
    SCOPED(buf_free) Buf known = {0}, subjects = {0};

    write_rows(forms, &known);
    for (size_t b = 0; b < count; b++)
        if (b == 0 || blocks[b]->subject != blocks[b - 1]->subject)
            buf_printf(&subjects, " %s", blocks[b]->subject->opcode->name);
    OWNED double *priors = trial_predict(&trial, parent, buf_text(&known));
    OWNED double *floors = probe(&trial, parent, &known, &subjects, 0);
    OWNED double *slow = probe(&trial, parent, &known, &subjects, PROBE_LATENCY);
    OWNED double *slower = probe(&trial, parent, &known, &subjects, 2 * PROBE_LATENCY);
    for (size_t b = 0; b < count; b++) {
        const double links = round((slower[b] - slow[b]) / PROBE_LATENCY * 12) / 12;
        samples[b] = (Sample){blocks[b],
                              (double)copies_of(blocks[b], blocks[b]->subject),
                              priors[b],
                              floors[b],
                              links,
                              slow[b] - links * PROBE_LATENCY,
                              chained_reads(forms->model->isa, blocks[b])};
    }
    return samples;
}

static const Instruction *first_subject(const Block *block)
{
    const Instruction *first = block->instructions;

    while (first->form != block->subject)
        first++;
    return first;
}

/* Half of the block or more, beside at most one helper. */
static bool is_mostly_subject(const Sample *sample)
{
    const Block *block = sample->block;
    const Form *helper = NULL;

    for (size_t i = 0; i < block->count && !helper; i++)
        helper = block->instructions[i].form == block->subject ? NULL : block->instructions[i].form;
    return 2 * sample->copies >= (double)block->count &&
           sample->copies + (double)copies_of(block, helper) == (double)block->count;
}

/* Whether every copy is on the chain, and nothing else can account for the time. */
static bool is_chain(const Forms *forms, const Sample *sample)
{
    Demand others = {0};

    for (size_t i = 0; i < sample->block->count; i++)
        if (sample->block->instructions[i].form != sample->block->subject)
            demand_add(&others, &sample->block->instructions[i].form->fitted.ports, 1);
    return sample->links >= sample->copies && sample->reads &&
           (is_mostly_subject(sample) ||
            2.5 * demand_cycles(&forms->ports, &others) < sample->block->measured);
}

static double chain_latency(const Sample *sample)
{
    return (sample->block->measured - sample->between) / sample->links;
}

static int least_advance(const SchedClass *class, const Advances *advances, unsigned reads)
{
    const Cost cost = {.advances = *advances};
    int least = CYCLE_LIMIT;

    for (size_t read = 0; read < READ_LIMIT; read++)
        if (reads >> read & 1 && cost_advance(class, &cost, read, 0) < least)
            least = cost_advance(class, &cost, read, 0);
    return least;
}

/* Whether the subject reads a register other than through `reads` or for an address. */
static bool has_other_reads(const Block *block, unsigned reads)
{
    const Insn *insn = &first_subject(block)->insn;
    const Opcode *opcode = insn->opcode;

    for (int i = opcode->ndefs; i < opcode->noperands && i - opcode->ndefs < READ_LIMIT; i++)
        if (insn->operands[i].reg && !opcode->operands[i].is_memory &&
            !(reads >> (i - opcode->ndefs) & 1))
            return true;
    return false;
}

/* A chain takes the time of the slowest read that it runs through, so a read's own is best told by
 * the chain with the fewest. If one latency with the class's advances explains all chains, those
 * stay. */
static void judge_latency(const Forms *forms, Form *form, const Sample *samples, size_t count)
{
    double by_read[READ_LIMIT], lowest = INFINITY, highest = 0, slowest = 0;
    int fewest[READ_LIMIT];
    unsigned timed_reads = 0;

    for (size_t read = 0; read < READ_LIMIT; read++) {
        by_read[read] = NAN;
        fewest[read] = READ_LIMIT + 1;
    }
    for (const Sample *sample = samples; sample < samples + count; sample++) {
        if (!(sample->links > 0) || chain_latency(sample) < LEAST_LATENCY)
            continue;
        const double whole = chain_latency(sample) +
                             least_advance(form->class, &form->prior.advances, sample->reads);
        if (!is_chain(forms, sample)) {
            form->at_most[LATENCY] = fmin(form->at_most[LATENCY], whole);
            continue;
        }
        timed_reads |= sample->reads;
        lowest = fmin(lowest, whole);
        highest = fmax(highest, whole);
        const int nreads = __builtin_popcount(sample->reads);
        for (size_t read = 0; read < READ_LIMIT; read++) {
            if (!(sample->reads >> read & 1) || nreads > fewest[read])
                continue;
            by_read[read] =
                fmin(nreads < fewest[read] ? NAN : by_read[read], chain_latency(sample));
            fewest[read] = nreads;
        }
    }
    for (size_t read = 0; read < READ_LIMIT; read++)
        slowest = fmax(slowest, by_read[read]);
    /* A source that was not timed may be the slow one, as beside a register that is only merged
     * into. */
    if (highest == 0 || (highest * TOLERANCE < form->prior.latency && is_informed(form) &&
                         has_other_reads(samples->block, timed_reads)))
        return;
    const bool uniform =
        highest - lowest < 0.5 + lowest / 10 || form->opcode->first_memory < OPERAND_LIMIT;
    form->timed[LATENCY] = uniform ? lowest : slowest;
    form->timed_advances.known = uniform ? 0 : ALL_READS;
    for (size_t read = 0; read < READ_LIMIT && !uniform; read++)
        form->timed_advances.cycles[read] =
            (int16_t)fmin(UINT8_MAX, fmax(0, round(slowest - by_read[read])));
}

/* The latency from these reads, as far as it is known by now. */
static double known_latency(const Form *form, unsigned reads)
{
    const double latency = isnan(form->timed[LATENCY]) ? form->prior.latency : form->timed[LATENCY];

    return latency - least_advance(form->class, &form->timed_advances, reads);
}

/* Whether two sources are one register, which may be an idiom that the model does not know. */
static bool repeats_source(const Block *block)
{
    const Instruction *first = first_subject(block);

    for (int i = first->insn.opcode->ndefs; i + 1 < first->insn.noperands; i++)
        if (first->insn.operands[i].reg &&
            first->insn.operands[i].reg == first->insn.operands[i + 1].reg)
            return true;
    return false;
}

/* A block that bears the model out counts before the others, and one with distinct sources before
 * one without. Of equals the fastest counts, since a hidden dependency or another thread can only
 * slow one. */
static void judge_throughput(const Forms *forms, Form *form, const Sample *samples, size_t count)
{
    const double prior = form->modelled[THROUGHPUT];
    int best_rank = 0;

    for (const Sample *sample = samples; sample < samples + count; sample++) {
        const Block *block = sample->block;
        const double chain = sample->links * known_latency(form, sample->reads) + sample->between;
        const size_t copies = near_copies_of(block, form);
        double each = block->measured / (double)copies;

        if (!is_mostly_subject(sample))
            continue;
        if (copies < block->count && agree(sample->prior, block->measured))
            each = fmin(each, prior);
        form->at_most[THROUGHPUT] = fmin(form->at_most[THROUGHPUT], each);
        if (is_chain(forms, sample) || !(block->measured > TOLERANCE * chain) ||
            !(block->measured > TOLERANCE * sample->floor))
            continue;
        const int rank = 1 + 2 * agree(each, prior) + !repeats_source(block);
        if (rank >= best_rank)
            form->timed[THROUGHPUT] = fmin(rank > best_rank ? NAN : form->timed[THROUGHPUT], each);
        best_rank = MAX(best_rank, rank);
    }
}

static int by_subject(const void *left, const void *right)
{
    const Block *a = *(Block *const *)left, *b = *(Block *const *)right;
    return a->subject != b->subject ? COMPARE(a->subject, b->subject) : COMPARE(a, b);
}

static void judge(Parent parent, const Forms *forms, Block *blocks[], size_t count)
{
    qsort(blocks, count, sizeof *blocks, by_subject);
    OWNED Sample *samples = take_samples(parent, forms, blocks, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        Form *form = blocks[first]->subject;
        for (; end < count && blocks[end]->subject == form; end++)
            blocks[end]->spent = is_mostly_subject(&samples[end]) || is_chain(forms, &samples[end]);
        judge_latency(forms, form, samples + first, end - first);
        judge_throughput(forms, form, samples + first, end - first);
        form_adopt_timing(forms, form, LATENCY);
        form_adopt_timing(forms, form, THROUGHPUT);
    }
}

/* Helpers are judged first, from the blocks that hold nothing else. */
void gather_evidence(Parent parent, Forms *forms, Blocks *blocks)
{
    Block *const first = blocks->items, *const end = first + blocks->count;
    OWNED Block **chosen = xcalloc(blocks->count, sizeof *chosen);

    for (Block *block = first; block < end; block++)
        for (size_t i = 0; i < block->count; i++)
            block->instructions[i].form->nblocks++;
    for (Block *block = first; block < end; block++) {
        block->subject = find_subject(block);
        for (size_t i = 0; i < block->count; i++)
            block->instructions[i].form->helps |= block->instructions[i].form != block->subject;
    }
    for (int helpers = 1; helpers >= 0; helpers--) {
        size_t count = 0;
        for (Block *block = first; block < end; block++) {
            const bool alone = copies_of(block, block->subject) == block->count;
            if (block->subject->helps != helpers)
                continue;
            block->spent = alone;
            block->subject->unheeded |= alone && block->subject->fixed;
            if ((alone || !helpers) && is_ordinary(forms->model, block))
                chosen[count++] = block;
        }
        judge(parent, forms, chosen, count);
    }
}
