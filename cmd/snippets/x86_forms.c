#include "x86_forms.h"

#include "lib/isa/patterns.h"
#include "lib/text.h"

#include <stdlib.h>

static const char data_dependent[] =
    "*DIV* *SQRT[PS_]* *GATHER* *SCATTER* PDEP* PEXT[36]* *MASKMOV* "
    "RDRAND* RDSEED* FSIN FCOS F2XM1 FSCALE FPREM* *CMPXCHG*";

static const char x87_on_top[] =
    "ADD_F[36IS]* SUB_F[36IS]* SUBR_F[36IS]* MUL_F[36IS]* DIV_F[36IS]* "
    "DIVR_F[36IS]* ABS_F CHS_F SQRT_F CMOV*_F XCH_F FSIN FCOS F2XM1 "
    "FRNDINT FSCALE FPREM*";
static const char x87_pushing[] = "LD_F* ILD_F* FLDL* FLDPI";
static const char x87_popping[] = "*_FP* *COM_FIPr COMP_F* FCOMP* FICOMP*";

/* Rows differ in prefixes that change nothing, or in a condition. The plainest is best, and of the
 * conditions `equal`, which is what code mostly tests. */
static int oddness(const X86Encoding *encoding)
{
    const uint32_t needless =
        1U << X86_AT_ADDRESS_SIZE | 1U << X86_AT_EXTENDED_RM | 1U << X86_AT_EVEX_X4;

    return 64 * __builtin_popcount(encoding->context & needless) +
           2 * __builtin_popcount(encoding->context) + (encoding->key.opcode % 16 != 4);
}

static void note_row(Machine *machine, char *const fields[])
{
    char *rest = fields[0];
    const int scheme = find_name(x86_scheme_names, X86_SCHEMES, next_field(&rest, "."));
    const unsigned map = (unsigned)strtoul(rest, &rest, 16) % X86_MAPS;

    if (scheme < 0 || scheme == X86_REX2 || *rest != '.')
        return;
    const X86Encoding encoding = {{(X86Scheme)scheme, map, (uint8_t)strtoul(rest + 1, NULL, 16)},
                                  .context = (uint32_t)strtoul(fields[2], NULL, 16)};
    MapEntry *entry = map_add(&machine->encodings, TEXT_KEY(fields[3]));

    if (!entry->value || oddness(&encoding) < oddness(entry->value))
        entry->value = arena_copy(&machine->arena, &encoding, sizeof encoding);
}

void x86_list_encodings(Machine *machine)
{
    const X86Tables *tables = machine->reader.state;
    SCOPED(arena_free) Arena line = {0};
    char *fields[8];

    for (Cursor rows = table_scan(&tables->encodings, "");
         cursor_next(&rows, &line, fields, COUNT(fields)); arena_reset(&line))
        note_row(machine, fields);
}

static RegId register_of(const Form *form, const X86Entry *entry)
{
    RegId id = 0;

    if (entry->allowed && !entry->is_number)
        isa_parse_register(form->machine->model->isa, TEXT_KEY(entry->name), &id, NULL);
    return id;
}

/* Only the first 16 registers are used, which need no longer prefix. */
static int add_field(Form *form, X86From from, const X86List *list)
{
    X86Encoding *encoding = form->encoding;

    for (size_t i = 0; i < form->nfields; i++)
        if (encoding->from[i] == from)
            return (int)i;
    Field *field = &form->fields[form->nfields];
    const char *name = list->entries[1 % list->count].name;
    const unsigned bytes = name[0] == 'Z' ? 64 : name[0] == 'Y' ? 32 : name[0] == 'X' ? 16 : 0;

    for (size_t i = 0; i < list->count && i < 16; i++)
        field->choices[i] = register_of(form, &list->entries[i]);
    if (bytes > form->vector_bytes)
        form->vector_bytes = bytes;
    if (from == X86_FROM_MEM && !name_matches(form->opcode->name, "LEA[136]*"))
        field->holds = HOLDS_ADDRESS;
    else if (from == X86_FROM_VSIB)
        field->holds = HOLDS_ZERO;
    else if (from == X86_FROM_AAA ||
             (from == X86_FROM_VVVV && name_matches(form->opcode->name, "*GATHER* *MASKMOV*")))
        field->holds = HOLDS_ONES;
    encoding->from[form->nfields] = from;
    return (int)form->nfields++;
}

static void add_operands(Form *form, const X86Tables *tables, const X86Form *row)
{
    size_t operand = 0;

    for (size_t i = 0; i < OPERAND_LIMIT; i++)
        form->field_of[i] = NO_FIELD;
    for (const X86Source *source = row->sources; source < row->sources + row->nsources; source++) {
        if (source->from >= X86_FROM_VSIB && source->from <= X86_FROM_SIBMEM) {
            form->field_of[operand + X86_BASE] = add_field(form, X86_FROM_MEM, tables->address64);
            if (source->from == X86_FROM_VSIB)
                form->field_of[operand + X86_INDEX] = add_field(form, X86_FROM_VSIB, source->list);
            operand += X86_ADDRESS_OPERANDS;
            continue;
        }
        if (source->from == X86_FROM_FIXED)
            form->fixed[operand] = register_of(form, source->list->entries);
        else if (source->list && !source->list->entries[1 % source->list->count].is_number)
            form->field_of[operand] = add_field(form, source->from, source->list);
        operand++;
    }
}

static Data data_of(const char *name)
{
    /* A division by 1 leaves its operands as they were, so a chain of them stays the same. */
    if (name_matches(name, "DIV[0-9]* IDIV* *_FI[0-9]* FICOM* ILD_*"))
        return DATA_ONE;
    if (name_matches(name, "*CVT*[PS]S2*"))
        return DATA_SINGLES;
    if (name_matches(name, "*[PS]D* *F64m FCOM*64m"))
        return DATA_DOUBLES;
    return name_matches(name, "V*[PS]H[Z2]*") ? DATA_HALVES : DATA_SINGLES;
}

static bool same_operands(const Opcode *a, const Opcode *b)
{
    return a->noperands == b->noperands && a->ndefs == b->ndefs &&
           memcmp(a->operands, b->operands, a->noperands * sizeof *a->operands) == 0;
}

/* LLVM's code generator has twins of some opcodes, which a model may schedule apart: ADDSDrr beside
 * ADDSDrr_Int, MAXCPDrr, which commutes, beside MAXPDrr, and LOCK_INC32m beside INC32m. */
static const Opcode *encoded_twin(const Machine *machine, const Opcode *opcode)
{
    static const struct {
        const char *part, *replacement, *suffix;
    } changes[] = {{"", "", ""},
                   {"", "", "_Int"},
                   {"_Int", "", ""},
                   {"MAXC", "MAX", ""},
                   {"MAXC", "MAX", "_Int"},
                   {"MINC", "MIN", ""},
                   {"MINC", "MIN", "_Int"},
                   {"_alt", "", ""},
                   {"LOCK_", "", ""}};
    const char *name = opcode->name;

    for (size_t i = 0; i < COUNT(changes); i++) {
        const char *part = strstr(name, changes[i].part);
        char twin[128];

        if (!part)
            continue;
        snprintf(twin, sizeof twin, "%.*s%s%s%s", (int)(part - name), name, changes[i].replacement,
                 part + strlen(changes[i].part), changes[i].suffix);
        const Opcode *found = isa_find_opcode(machine->model->isa, twin);
        if (found && map_find(&machine->encodings, TEXT_KEY(twin)))
            return same_operands(opcode, found) ? found : NULL;
    }
    return NULL;
}

bool x86_find_form(Form *form)
{
    X86Tables *tables = form->machine->reader.state;
    const char *name = form->opcode->name;

    form->decoded = encoded_twin(form->machine, form->opcode);
    if (!form->decoded)
        return false;
    X86Encoding *encoding = map_get(&form->machine->encodings, TEXT_KEY(form->decoded->name));

    encoding->row = x86_form(tables, encoding->key, encoding->context);
    if (!encoding->row || (encoding->row->flow != FLOW_NEXT && encoding->row->flow != FLOW_NOP))
        return false;
    form->encoding = encoding;
    form->data = data_of(name);
    form->depends_on_data = name_matches(name, data_dependent) && !strstr(name, "RSQRT");
    form->merges_flags = name_matches(name, "SH[LR][0-9]*CL SAR*CL RO[LR]*CL");
    form->clears_mask = name_matches(name, "*GATHER* *SCATTER*");
    form->on_stack_top = name_matches(name, x87_on_top);
    form->stack_growth = name_matches(name, x87_pushing) - name_matches(name, x87_popping);
    add_operands(form, tables, encoding->row);
    if (form->vector_bytes)
        form->dialect = form->vector_bytes == 64          ? DIALECT_512
                        : encoding->key.scheme >= X86_VEX ? DIALECT_AVX
                                                          : DIALECT_SSE;
    return true;
}

/* An index does the same under a mask or in EVEX, so only the older forms get one. */
bool x86_vary(Form *form)
{
    const X86Tables *tables = form->machine->reader.state;
    const X86Encoding *encoding = form->encoding;
    const char *name = form->opcode->name;
    size_t base = 0;

    if (form->variety == HARD_DATA)
        return name_matches(name, "DIV[136]* IDIV[136]*");
    if (form->variety == EASY_DATA)
        return form->vector_bytes && form->depends_on_data && name_matches(name, "*DIV* *SQRT*");
    while (base < OPERAND_LIMIT && (form->field_of[base] == NO_FIELD ||
                                    encoding->from[form->field_of[base]] != X86_FROM_MEM))
        base++;
    if (base == OPERAND_LIMIT || form->clears_mask || encoding->key.scheme == X86_EVEX)
        return false;
    const int index = form->field_of[base + X86_INDEX] =
        add_field(form, X86_FROM_VSIB, tables->address64);
    form->fields[index].holds = HOLDS_INDEX;
    return true;
}
