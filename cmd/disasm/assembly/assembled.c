/* The object that an assembler made, matched to the statements by our labels. */
#include "assembler.h"

#include <stdlib.h>

/* A few lines of .rept or .fill can ask for any amount. */
enum { BASE_CODE_LIMIT = 1 << 20, CODE_PER_STATEMENT = 64 };

/* The index of the statement that a symbol of ours stands before, or SIZE_MAX. */
static size_t statement_of(const Symbol *symbol)
{
    const char *name = symbol->name ? symbol->name + strspn(symbol->name, ".@") : "";
    const char *number = past_prefix(name, PLACE_LABEL);

    return number ? strtoul(number, NULL, 10) : SIZE_MAX;
}

static Span place_statements(Assembly *assembly, const Object *object)
{
    Span code = {0};

    for (size_t i = 0; i < object->symbols.count; i++) {
        const Symbol *symbol = &object->symbols.at[i];
        const Section *section = &object->code.at[symbol->section];
        const size_t index = statement_of(symbol);

        if (index == SIZE_MAX || strcmp(section->name, ".text") != 0 ||
            (code.bytes && code.bytes != section->span.bytes))
            continue;
        code = section->span;
        code.size = symbol->address; /* a literal pool may follow the last label */
        if (index < assembly->count)
            assembly->statements[index].address = symbol->address;
    }
    for (uint64_t i = assembly->count, end = code.size; i-- > 0;) {
        Statement *statement = &assembly->statements[i];

        if (statement->address <= end) {
            statement->size = (uint32_t)(end - statement->address);
            end = statement->address;
        }
    }
    return code;
}

static const Object *open_object(Invocation *run)
{
    const char *fault;

    run->contents = contents_map(fileno(run->object));
    run->binary = binary_of(run->contents, run->assembly->file, &fault);
    return run->binary ? &run->binary->object : NULL;
}

bool assembled_open(Invocation *run)
{
    Assembly *assembly = run->assembly;
    const Place at = {assembly->file, 0};
    const Object *object = open_object(run);

    if (!object || object->format != OBJECT_ELF || object->target != assembly->target) {
        fail_at(at, "the assembler wrote no ELF object for %s", assembly->target->name);
        return false;
    }
    run->code = place_statements(assembly, object);
    symbols_decode(&run->code, &assembly->arena);
    for (size_t i = 0; assembly->dialect == DIALECT_NASM && i < object->code.count; i++)
        if (object->code.at[i].span.bytes != run->code.bytes)
            fail_at(at, "only .text is read, not %s; give disasm the object that nasm makes",
                    object->code.at[i].name);
    if (run->code.size <= BASE_CODE_LIMIT + CODE_PER_STATEMENT * assembly->count)
        return true;
    fail_at(
        at,
        "the assembler (%s) made %zu bytes of code; the limit is %d MiB and %d bytes a statement",
        run->program, run->code.size, BASE_CODE_LIMIT >> 20, CODE_PER_STATEMENT);
    return false;
}

/* The pre-pass drops the DWARF, which refers to labels and sections that it does not keep. */
static void write_everything(const Assembly *assembly, FILE *out)
{
    for (size_t i = 0; i < assembly->count; i++) {
        const Statement *statement = &assembly->statements[i];

        if (is_placed(statement) && statement->role != TABLE)
            fprintf(out, PLACE_LABEL "%zu: ", i);
        if (statement->kind != COMMENT && !statement->error &&
            !statement_is(statement, ".addrsig*"))
            fprintf(out, statement->kind == LABEL ? "%s:\n" : "%s\n", statement->text);
    }
}

static bool has_dwarf(const Assembly *assembly)
{
    for (size_t i = 0; i < assembly->count; i++)
        if (past_prefix(statement_operands(&assembly->statements[i]), ".debug_abbrev"))
            return true;
    return false;
}

static const char *keep(Assembly *assembly, const char *text)
{
    return text ? map_add(&assembly->origins, TEXT_KEY(text))->key : NULL;
}

void find_origins(const Invocation *run)
{
    Assembly *assembly = run->assembly;

    if (!has_dwarf(assembly))
        return;

    SCOPED(invocation_free) Invocation again = invocation_repeat(run, write_everything);
    const Object *object = again.status == 0 ? open_object(&again) : NULL;

    for (size_t i = 0; object && i < object->symbols.count; i++) {
        const Symbol *symbol = &object->symbols.at[i];
        const size_t index = statement_of(symbol);

        if (index < assembly->count) {
            const Origin origin = binary_origin(
                again.binary, &object->code.at[symbol->section].span, symbol->address);

            assembly->statements[index].source_file = keep(assembly, origin.file);
            assembly->statements[index].callers = keep(assembly, origin.callers);
        }
    }
}
