/* Splits assembly text into labels, instructions, directives and comments. */
#include "statements.h"

#include <stdlib.h>

typedef struct {
    Assembly *assembly;
    const char *in;
    unsigned long line, lines_in_comments; /* the second counts once the statement ends */
    char *start, *out;                     /* the statement being gathered */
    bool follows_blank;
    bool has_code, is_in_doubt; /* the line so far */
} Lexer;

bool statement_is(const Statement *statement, const char *list)
{
    return first_word_is(statement->text, list);
}

bool is_directive(const Statement *statement, const char *list)
{
    return statement->kind == DIRECTIVE && statement_is(statement, list);
}

static const char *after_first_word(const char *text)
{
    text += word_length(text);
    return text + strspn(text, SPACES);
}

const char *statement_operands(const Statement *statement)
{
    return after_first_word(statement->text);
}

static char *trimmed(char *start, char *end)
{
    start[back_over(start, end, SPACES) - start] = '\0';
    return start + strspn(start, SPACES);
}

Statement *assembly_add(Assembly *assembly, StatementKind kind, unsigned long line, char *text)
{
    Statement statement = {.kind = kind, .line = line, .address = NOT_PLACED};

    statement.text = text;
    PUSH(assembly->statements, assembly->count, statement);
    return &assembly->statements[assembly->count - 1];
}

static void add(Lexer *lexer, StatementKind kind, char *text)
{
    lexer->start = ++lexer->out;
    if (*text)
        assembly_add(lexer->assembly, kind, lexer->line, text)->is_in_doubt = lexer->is_in_doubt;
    lexer->has_code |= *text && kind == INSTRUCTION;
}

static void end_statement(Lexer *lexer)
{
    char *text = trimmed(lexer->start, lexer->out);
    const char *rest = after_first_word(text);
    const size_t length = strlen(text);

    /* Compiler Explorer shows demangled labels, such as "f(int, int):". */
    if (length > 1 && text[length - 1] == ':') {
        text[length - 1] = '\0';
        add(lexer, LABEL, text);
    } else {
        add(lexer,
            *text == '.' || *rest == '=' || past_prefix(rest, ".req") ? DIRECTIVE : INSTRUCTION,
            text);
    }
}

/* At a colon: ends a label if all that was gathered is one name. */
static bool end_label(Lexer *lexer)
{
    *lexer->out = '\0';
    char *name = lexer->start;
    const char *quote = *name == '"' ? strchr(name + 1, '"') : NULL;
    const char *rest = quote ? quote + 1 : name + word_length(name);

    if (rest == name || rest[strspn(rest, SPACES)] != '\0')
        return false;
    add(lexer, LABEL, trimmed(name, lexer->out));
    return true;
}

static bool is_gathering(const Lexer *lexer)
{
    return lexer->out > lexer->start;
}

static void add_comment(Lexer *lexer, const char *from, const char *to)
{
    memcpy(lexer->out, from, (size_t)(to - from));
    lexer->out += to - from;
    add(lexer, COMMENT, trimmed(lexer->start, lexer->out));
}

static bool semicolon_comments(const Lexer *lexer)
{
    const Assembly *assembly = lexer->assembly;

    if (assembly->is_mach_o && !assembly->target->hash_is_comment)
        return true;
    if (assembly->semicolon == SEMICOLON_COMMENTS)
        return !word_is(word_between(lexer->start, lexer->out), X86_PREFIXES);
    return assembly->semicolon == SEMICOLON_UNSURE && lexer->follows_blank && !lexer->has_code &&
           !is_gathering(lexer);
}

static bool at_line_comment(const Lexer *lexer)
{
    const char *in = lexer->in;

    if (in[0] == '#')
        return lexer->assembly->target->hash_is_comment || !is_gathering(lexer);
    if (in[0] == ';')
        return semicolon_comments(lexer);
    return in[0] == '/' && in[1] == '/';
}

static void read_line_comment(Lexer *lexer)
{
    const char *from = lexer->in + strspn(lexer->in, "#/;");

    end_statement(lexer);
    lexer->in = from + strcspn(from, "\r\n");
    add_comment(lexer, from, lexer->in);
}

static void read_block_comment(Lexer *lexer)
{
    const char *from = lexer->in + 2;
    const char *to = strstr(from, "*/");

    if (!to) {
        /* Left for the assembler, it would swallow the rest of the file. */
        end_statement(lexer);
        lexer->out = stpcpy(lexer->out, "/*");
        add(lexer, DIRECTIVE, lexer->start);
        lexer->assembly->statements[lexer->assembly->count - 1].error = "this comment has no end";
        lexer->in += strlen(lexer->in);
        return;
    }
    if (is_gathering(lexer))
        *lexer->out++ = ' ';
    else
        add_comment(lexer, from, to);
    for (; from < to; from++)
        *(is_gathering(lexer) ? &lexer->lines_in_comments : &lexer->line) += *from == '\n';
    lexer->in = to + 2;
}

static void copy_character(Lexer *lexer)
{
    if (lexer->in[0] == '\\' && lexer->in[1] && lexer->in[1] != '\n')
        *lexer->out++ = *lexer->in++;
    if (lexer->in[0] && lexer->in[0] != '\n')
        *lexer->out++ = *lexer->in++;
}

/* A string ends at its quote or its line; a character constant need not be closed. */
static void read_quoted(Lexer *lexer)
{
    const char quote = *lexer->in++;

    *lexer->out++ = quote;
    do {
        if (*lexer->in != quote)
            copy_character(lexer);
    } while (quote == '"' && *lexer->in && *lexer->in != quote && *lexer->in != '\n');
    if (*lexer->in == quote)
        *lexer->out++ = *lexer->in++;
}

static void read_plain(Lexer *lexer)
{
    const char c = *lexer->in++;

    if (c == '\n' || c == ';' || c == '\r') {
        end_statement(lexer);
        lexer->line += lexer->lines_in_comments;
        lexer->lines_in_comments = 0;
        lexer->has_code &= c == ';';
        lexer->is_in_doubt = c == ';' && lexer->assembly->semicolon == SEMICOLON_UNSURE &&
                             (lexer->is_in_doubt || lexer->follows_blank);
        lexer->line += c == '\n' || (c == '\r' && *lexer->in != '\n');
    } else if (c == ':' && lexer->in[0] != ':' && end_label(lexer)) {
        return;
    } else if (is_gathering(lexer) || !isspace((unsigned char)c)) {
        *lexer->out++ = c;
    }
}

void assembly_split(Assembly *assembly, const char *text)
{
    /* One character of input can end two statements, each with its NUL. */
    char *copy = arena_alloc(&assembly->arena, 2 * strlen(text) + 4, 1);

    assembly->is_mach_o |= strstr(text, "__TEXT,") || strstr(text, ".subsections_via_symbols") ||
                           strstr(text, "@PAGEOFF");

    Lexer lexer = {.assembly = assembly, .in = text, .line = 1, .start = copy, .out = copy};

    while (*lexer.in) {
        lexer.follows_blank = lexer.in == text || isspace((unsigned char)lexer.in[-1]);
        if (at_line_comment(&lexer))
            read_line_comment(&lexer);
        else if (lexer.in[0] == '/' && lexer.in[1] == '*')
            read_block_comment(&lexer);
        else if (lexer.in[0] == '"' || lexer.in[0] == '\'')
            read_quoted(&lexer);
        else
            read_plain(&lexer);
    }
    end_statement(&lexer);
}

void assembly_free(Assembly *assembly)
{
    free(assembly->statements);
    buf_free(&assembly->undefined);
    map_free(&assembly->origins);
    arena_free(&assembly->arena);
}
