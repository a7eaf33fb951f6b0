/* Pre- and post-indexed addressing. LLVM issues such an access as one piece, so its new base waits
 * for the data that it stores, and on an in-order core for every older result. Hardware adds the
 * offset apart from the access. */
#include "passes.h"

/* The operand that holds the old base; the offset, if it is a register, comes after it. */
static int old_base(const Opcode *opcode)
{
    for (int i = 0; i < opcode->noperands; i++)
        if (opcode->operands[i].tied_to == 0)
            return i;
    return -1;
}

bool take_base_update(Plan *plan, Op *access, Op *update)
{
    if (!trait_of(plan, access->instruction, TRAIT_UPDATES_BASE))
        return false;
    const int base = old_base(plan->instructions[access->instruction].insn.opcode);
    if (base < 0 || !access->nwrites || plan->writes[access->first_write].operand != 0)
        return false;

    /* The model's class counts this micro-op's slot and port already. */
    *update = (Op){
        .usage = plan->no_port,
        .instruction = access->instruction,
        .flags = OP_FUSED | OP_RETIRE_EARLY,
        .latency = plan->writes[access->first_write].latency,
        .first_write = access->first_write++,
        .nwrites = 1,
    };
    access->nwrites--;
    for (size_t i = access->first_read; i < access->first_read + access->nreads; i++)
        if (plan->reads[i].operand >= base)
            plan_add_read(plan, update, plan->reads[i]);
    return true;
}
