/* Assembles the text, then walks its statements and their bytes side by side. */
#include "assembler.h"
#include "cmd/disasm/code/source_path.h"
#include "cmd/disasm/input.h"
#include "outline.h"

#include <stdlib.h>

enum { STATE_LIMIT = 16384 }; /* every row repeats it */

typedef struct {
    Assembly *assembly;
    const double *shares;
    Outline outline;
    uint64_t address; /* of the next step */
    bool is_labelled; /* a label has come since the last step */
    Map files;        /* the compiler's, by the number in .file */
    const char *working_folder;
    Origin origin; /* of the last .loc */
} Reader;

/* Cuts the next quoted string out of the text, or gives NULL. */
static const char *next_string(char **rest)
{
    char *start = *rest + strspn(*rest, BLANKS);
    char *end = *start == '"' ? strchr(start + 1, '"') : NULL;

    if (!end)
        return NULL;
    *end = '\0';
    *rest = end + 1;
    return start + 1;
}

/* .file NUMBER ["FOLDER"] "NAME". The first folder is the one that the compiler ran in. */
static const char *file_path(Reader *reader, char *rest)
{
    const char *folder = next_string(&rest), *name = next_string(&rest);
    Arena *arena = &reader->assembly->arena;

    if (!name)
        return folder && *folder ? source_path(arena, reader->working_folder, folder) : NULL;
    if (!reader->working_folder)
        reader->working_folder = folder;
    if (strcmp(folder, reader->working_folder) != 0)
        name = source_path(arena, folder, name);
    return source_path(arena, reader->working_folder, name);
}

/* That, or .loc NUMBER LINE */
static void read_compiled_line(Reader *reader, const Statement *statement)
{
    char *rest;
    const char *operands = statement_operands(statement);
    const uint64_t number = strtoull(operands, &rest, 10);

    if (rest == operands)
        return;

    MapEntry *file = map_add(&reader->files, VALUE_KEY(number));

    if (statement_is(statement, ".file")) {
        file->value = (void *)file_path(reader, rest);
    } else {
        reader->origin.file = file->value;
        reader->origin.line = strtoull(rest, NULL, 10);
    }
}

static const char *without_quotes(char *name)
{
    const size_t length = strlen(name);

    if (length < 3 || name[0] != '"' || name[length - 1] != '"')
        return name;
    name[length - 1] = '\0';
    return name + 1;
}

static bool take_byte_marker(Reader *reader, unsigned long line)
{
    Listing *listing = &reader->outline.listing;
    const uint8_t *bytes = span_at(&listing->span, reader->address);

    if (listing->span.size - reader->address < MARKER_SIZE)
        return false;
    if (memcmp(bytes, listing->target->begin_marker, MARKER_SIZE) == 0)
        markers_begin(&reader->outline, "", line);
    else if (memcmp(bytes, listing->target->end_marker, MARKER_SIZE) == 0)
        markers_end(&reader->outline, "", line);
    else
        return false;
    reader->address += MARKER_SIZE;
    return true;
}

static void add_step(Reader *reader, const Statement *statement, Step step)
{
    step.line = statement->line;
    step.is_labelled = reader->is_labelled;
    step.share = reader->shares ? reader->shares[statement->line] : 0;
    reader->is_labelled = false;
    listing_add(&reader->outline.listing, step);
}

/* An instruction belongs to the statement that holds its last byte: a prefix may stand apart. */
static void list_code(Reader *reader, const Statement *statement)
{
    Listing *listing = &reader->outline.listing;
    const uint64_t end = statement->address + statement->size;

    while (reader->address < end) {
        if (take_byte_marker(reader, statement->line))
            continue;

        Step step = listing_read(listing, reader->address, listing->span.size);

        if (step.decodes && step.address + step.size > end)
            return;
        /* What the assembler made of one line is unknown as a whole. */
        if (!step.decodes && statement->kind == INSTRUCTION)
            step.size = end - step.address;
        step.origin = reader->origin;
        step.origin.file = statement->source_file ? statement->source_file : step.origin.file;
        step.origin.callers = statement->callers;
        if (statement->missing && step.has_target) {
            step.missing = statement->missing;
            step.has_target = false;
            step.leaves = true;
        }
        add_step(reader, statement, step);
        reader->address += step.size;
    }
}

/* Padding inside a loop runs, as it does in the object. llvm-mca does not count it, so a marked
 * region or a whole file only leaves room for it. */
static void list_bytes(Reader *reader, const Statement *statement)
{
    if (statement->role == CODE && reader->assembly->dialect != DIALECT_NASM)
        outline_align(&reader->outline, statement->alignment);
    if (statement->role == CODE || (statement->role == PADDING && reader->outline.request->loops))
        list_code(reader, statement);
    else if (reader->address < statement->address + statement->size)
        reader->address = statement->address + statement->size;
}

/* "LLVM-EXEGESIS-DEFREG RDI 2000" becomes the hint defreg=RDI:2000. It holds for the whole file,
 * wherever it stands. */
static void set_up_state(const Assembly *assembly, Hints *hints)
{
    SCOPED(buf_free) Buf words = {0};

    for (size_t i = 0; i < assembly->count; i++) {
        const Statement *statement = &assembly->statements[i];
        char *rest = (char *)past_prefix(statement->text, "LLVM-EXEGESIS-");
        const char *separator = "=";

        if (statement->kind != COMMENT || !rest)
            continue;
        if (words.length + strlen(statement->text) > STATE_LIMIT) {
            fail_at((Place){assembly->file, statement->line},
                    "llvm-exegesis's annotations are limited to %d bytes", STATE_LIMIT);
            break;
        }
        buf_puts(&words, words.length > 0 ? " " : "");
        for (; *rest && !isspace((unsigned char)*rest); rest++)
            buf_putc(&words, (char)tolower((unsigned char)*rest));
        for (const char *word; (word = next_word(&rest, BLANKS)); separator = ":")
            buf_printf(&words, "%s%s", separator, word);
    }
    hints_set_state(hints, buf_text(&words));
}

static void list_statements(Reader *reader)
{
    const Assembly *assembly = reader->assembly;
    Outline *outline = &reader->outline;

    for (size_t i = 0; i < assembly->count; i++) {
        const Statement *statement = &assembly->statements[i];

        if (statement->error)
            add_step(reader, statement,
                     (Step){.address = reader->address, .error = statement->error});
        else if (statement->kind == COMMENT)
            markers_read_comment(outline, statement->text, statement->line);
        else if (statement->is_function)
            outline_function(outline, without_quotes(statement->text), outline->listing.count);
        else if (is_directive(statement, ".file .loc"))
            read_compiled_line(reader, statement);
        else if (statement->size > 0)
            list_bytes(reader, statement);
        else if (statement->kind == LABEL || assembly->dialect == DIALECT_NASM)
            reader->is_labelled |= statement->kind == LABEL || strchr(statement->text, ':');
    }
}

/* NASM's macros hide its labels, so its functions come from the object: the global symbols, and
 * those local ones that belong to no other and that nothing jumps to. */
static void find_nasm_functions(Outline *outline, const Object *object)
{
    const Listing *listing = &outline->listing;
    SCOPED(map_free) Map jumped_to = outline_jump_targets(outline);
    size_t first = 0;

    for (size_t i = 0; i < object->symbols.count; i++) {
        const Symbol *symbol = &object->symbols.at[i];

        if (object->code.at[symbol->section].span.bytes != listing->span.bytes ||
            (!symbol_is_function(symbol) &&
             (strchr(symbol->name, '.') || map_find(&jumped_to, VALUE_KEY(symbol->address)))))
            continue;
        while (first < listing->count && listing->steps[first].address < symbol->address)
            first++;
        if (outline->nfunctions == 1 || outline->functions[outline->nfunctions - 1].first < first)
            outline_function(outline, symbol->name, first);
    }
}

static void put_regions(const Request *request, const Invocation *run, const double *shares,
                        Rows *rows)
{
    Assembly *assembly = run->assembly;
    const Object *object = &run->binary->object;
    const char *isa = object->isa ? object->isa : assembly->syntax->llvm_mc_isa;
    Reader reader = {assembly, shares, .outline = outline_open(request, rows, object->target, isa)};
    Outline *outline = &reader.outline;

    outline->is_mach_o = assembly->is_mach_o;
    outline->has_functions = outline->listing.has_shares = shares != NULL;
    outline->listing.image = (Image){.file = run->binary, .span = binary_span};
    outline_start(outline, run->code);
    set_up_state(assembly, &outline->listing.hints);
    list_statements(&reader);
    if (assembly->dialect == DIALECT_NASM)
        find_nasm_functions(outline, object);
    outline_put(outline);
    outline_close(outline);
    map_free(&reader.files);
}

static Invocation split_and_assemble(Assembly *assembly, const char *text)
{
    if (assembly->dialect == DIALECT_NASM) {
        nasm_split(assembly, text);
    } else {
        assembly_split(assembly, text);
        prepass(assembly);
    }
    return assemble(assembly);
}

/* The first statement after a " ;" that the assembler refused, or else took, or NULL. */
static const Statement *first_in_doubt(const Assembly *assembly, bool refused)
{
    for (size_t i = 0; i < assembly->count; i++) {
        const Statement *statement = &assembly->statements[i];

        if (statement->is_in_doubt &&
            (refused ? statement->error != NULL : statement->kind == INSTRUCTION))
            return statement;
    }
    return NULL;
}

/* Where nothing else tells what " ;" means, the assembler does: prose does not assemble. */
static Invocation assemble_text(Assembly *assembly, const char *text)
{
    const Assembly blank = *assembly;
    Invocation run = split_and_assemble(assembly, text);
    const Statement *refused = first_in_doubt(assembly, true),
                    *taken = first_in_doubt(assembly, false);

    if (refused) {
        warn_at((Place){assembly->file, refused->line},
                "this is no code after the \";\", so every \";\" is taken to start a comment");
        invocation_free(&run);
        assembly_free(assembly);
        *assembly = blank;
        assembly->semicolon = SEMICOLON_COMMENTS;
        return split_and_assemble(assembly, text);
    }
    if (taken && assembly->target == &target_x86_64 && !assembly->is_declared_gnu)
        warn_at((Place){assembly->file, taken->line},
                "\"%s\" is counted as code; if it is a comment, start it with \"#\"", taken->text);
    return run;
}

void read_assembly(const Request *request, const char *text, const double *shares, Rows *rows)
{
    const bool is_told = request->target_given || request->isa;
    SCOPED(assembly_free) Assembly assembly = {.file = rows->file, .isa = request->isa};
    SCOPED(buf_free) Buf translated = {0};

    if (request->nranges > 0) {
        fail_at((Place){rows->file, 0},
                "-r is for ELF files, other binaries and listings; assembly takes -s or markers");
        return;
    }
    assembly.target = is_told ? request->target : target_of_text(text, request->target, rows->file);
    assembly.syntax = syntax_of(assembly.target);
    assembly.is_mach_o = request->is_mach_o;
    dialect_detect(&assembly, text);
    if (assembly.dialect == DIALECT_MASM)
        text = masm_translate(&translated, text);

    SCOPED(invocation_free) Invocation run = assemble_text(&assembly, text);

    if (messages_report(&run) && assembled_open(&run)) {
        find_origins(&run);
        put_regions(request, &run, shares, rows);
    }
}
