/* NASM, whose preprocessor and data only nasm itself can read. It gets every line as it is. */
#include "passes.h"

typedef struct {
    size_t depth;      /* of macros and repetitions, where a label of ours would be defined twice */
    size_t conditions; /* that are open */
    bool falls_in;
} Walk;

static bool starts_with(const char *text, const char *list)
{
    return word_is(word_until(text, BLANKS "],"), list);
}

static const char *next_token(const char *text)
{
    text += strcspn(text, BLANKS ":");
    return text + strspn(text, BLANKS ":");
}

/* A label needs no colon before data. */
static const char *operation(const char *text, const char *data)
{
    const char *next = next_token(text);

    if (text[strcspn(text, BLANKS ":")] == ':' ||
        (starts_with(next, "times") || starts_with(next, data)))
        text = starts_with(text, "times") ? text : next;
    return starts_with(text, "times") ? next_token(next_token(text)) : text;
}

static Role role_of(Walk *walk, Statement *statement)
{
    static const char data[] = "db dw dd dq dt do dy dz incbin resb resw resd resq";
    const char *text = operation(statement->text + (statement->text[0] == '['), data);
    const bool is_inside = walk->depth > 0;

    walk->depth += starts_with(text, "%macro %imacro %rmacro %irmacro %rep");
    walk->depth -= is_inside && starts_with(text, "%endmacro %endm %endrep");
    walk->conditions += starts_with(text, "%if*");
    walk->conditions -= walk->conditions > 0 && starts_with(text, "%endif");
    if (is_inside)
        return KEPT;
    if (walk->conditions == 0 &&
        (starts_with(text, "use16 use32") ||
         (starts_with(text, "bits") && !starts_with(next_token(text), "64")))) {
        statement->error = "only 64-bit code is supported";
        return DROPPED;
    }
    if (starts_with(text, "align alignb"))
        return PADDING;
    if (starts_with(text, data))
        return walk->falls_in ? CODE : TABLE;
    if (isalpha((unsigned char)*text) && !starts_with(next_token(text), "equ"))
        walk->falls_in = !starts_with(text, syntax_x86_64.exits) &&
                         !starts_with(text, "section segment global extern default bits rep_ret");
    return CODE;
}

static void add(Assembly *assembly, StatementKind kind, unsigned long line, const char *text,
                const char *end)
{
    const size_t length = (size_t)(back_over(text, end, SPACES) - text);

    if (length > 0)
        assembly_add(assembly, kind, line, arena_copy(&assembly->arena, text, length));
}

static const char *find_comment(const char *text)
{
    while (*(text += strcspn(text, ";'\"`")) && *text != ';') {
        const char *end = strchr(text + 1, *text);

        text = end ? end + 1 : text + strlen(text);
    }
    return text;
}

void nasm_split(Assembly *assembly, const char *text)
{
    Walk walk = {0};
    SCOPED(buf_free) Buf joined = {0};

    for (unsigned long line = 1; *text; line++) {
        const size_t length = strcspn(text, "\r\n");
        const bool continues = length > 0 && text[length - 1] == '\\';

        buf_add(&joined, text, length - continues);
        text = line_after(text);
        if (continues && *text)
            continue;

        const char *code = after_blanks(joined.data), *comment = find_comment(code);

        add(assembly, DIRECTIVE, line, code, comment);
        add(assembly, COMMENT, line, comment + strspn(comment, BLANKS ";"), strchr(comment, '\0'));
        buf_clear(&joined);
    }
    for (size_t i = 0; i < assembly->count; i++) {
        Statement *statement = &assembly->statements[i];

        statement->role = statement->kind == COMMENT ? DROPPED : role_of(&walk, statement);
        if (statement->error)
            assembly->count = i + 1;
    }
}

/* A label that starts with ..@ does not become the owner of the .labels after it. */
void nasm_write(const Assembly *assembly, FILE *out)
{
    if (assembly->undefined.length > 0)
        fprintf(out, "extern %s", buf_text(&assembly->undefined) + 1);
    fputs("\n\n", out);
    for (size_t i = 0; i < assembly->count; i++) {
        const Statement *statement = &assembly->statements[i];

        if (is_placed(statement))
            fprintf(out, "..@" PLACE_LABEL "%zu:", i);
        fprintf(out, "\n%s\n",
                statement->role == DROPPED || statement->error ? "" : statement->text);
    }
    fprintf(out, "[section .text]\n..@" PLACE_LABEL "%zu:\n", assembly->count);
}
