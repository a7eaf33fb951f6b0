#include "proposal.h"

#include "lib/tsv.h"

#include <stdlib.h>

const char *proposal_add(Proposal *proposal, Change change, const char *what)
{
    Buf words = {0};

    change.value = arena_strdup(&proposal->arena, *change.value ? change.value : "none");
    change.old = arena_strdup(&proposal->arena, change.old);
    change.when = arena_strdup(&proposal->arena, change.when ? change.when : "");
    RESERVE(proposal->changes, proposal->capacity, proposal->count + 1);
    proposal->changes[proposal->count++] = change;
    buf_printf(&words, "%s %s: %s", change.opcode ? "opcode" : "class",
               change.opcode ? change.opcode->name : change.entry->text.label, what);
    const char *kept = arena_strdup(&proposal->arena, words.data);
    buf_free(&words);
    return kept;
}

size_t proposal_write(const Proposal *proposal, const Model *only, FILE *file)
{
    static const char *const names[] = {"cpu", "kind",   "name",   "field",    "value", "when",
                                        "old", "points", "spread", "measured", "class"};
    TsvOut out = tsv_writer(file);
    Buf when = {0};
    size_t nrows = 0;

    tsv_put_row(&out, names, COUNT(names));
    for (size_t i = 0; i < proposal->count; i++) {
        const Change *change = &proposal->changes[i];
        const SchedClass *class = change->entry->class;
        if (only && change->entry->model != only)
            continue;
        nrows++;
        buf_clear(&when);
        buf_puts(&when, change->when);
        if (change->narrowed)
            list_add_pair(&when, "class", class->id);
        tsv_put(&out, change->entry->model->cpu);
        tsv_put(&out, change->opcode ? "opcode" : "class");
        tsv_put(&out, change->opcode ? change->opcode->name : class->name);
        tsv_put(&out, change->field);
        tsv_put(&out, change->value);
        tsv_put(&out, buf_text(&when));
        tsv_put(&out, change->old);
        tsv_put_int(&out, (int64_t)change->points);
        tsv_put_real(&out, change->spread, DECIMALS);
        tsv_put_real(&out, change->measured, DECIMALS);
        tsv_put(&out, class->name);
        tsv_end(&out);
    }
    buf_free(&when);
    return nrows;
}

void proposal_free(Proposal *proposal)
{
    free(proposal->changes);
    arena_free(&proposal->arena);
}
