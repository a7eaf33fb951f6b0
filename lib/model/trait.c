#include "lib/model/trait.h"

#include "lib/model/store.h"
#include "lib/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* The position of a word among the space-separated `words`, or -1. */
static int find_word(const char *words, const char *word, Buf *why)
{
    int position = 0;

    for (const char *at = words; *at; position++) {
        const size_t length = strcspn(at, " ");
        if (length == strlen(word) && !strncasecmp(at, word, length))
            return position;
        at += length + (at[length] == ' ');
    }
    buf_printf(why, "\"%s\" is not one of: %s", word, words);
    return -1;
}

bool parse_word_set(const char *words, char *text, int *set, Buf *why)
{
    *set = 0;
    if (!strcasecmp(text, "none"))
        return true;
    for (const char *word; (word = next_word(&text, " "));) {
        const int position = find_word(words, word, why);
        if (position < 0)
            return false;
        *set |= 1 << position;
    }
    return true;
}

bool parse_prefix_bytes(Model *model, char *text, Buf *why)
{
    memset(model->store->prefixes, 0, sizeof model->store->prefixes);
    for (char *word; (word = next_word(&text, " "));) {
        char *dots = strstr(word, "..");
        int64_t first, last;

        if (dots)
            *dots = '\0';
        if (!parse_bounded(word, 0, UINT8_MAX, &first, why) ||
            !parse_bounded(dots ? dots + 2 : word, first, UINT8_MAX, &last, why))
            return false;
        while (first <= last)
            model->store->prefixes[first++] = true;
    }
    return true;
}

bool model_is_prefix(const Model *model, unsigned byte)
{
    return model->store->prefixes[byte];
}

static bool take(char **text, const char *sign)
{
    *text += strspn(*text, " ");
    if (strncmp(*text, sign, strlen(sign)) != 0)
        return false;
    *text += strlen(sign);
    return true;
}

static bool parse_atom(Isa *isa, char **text, Atom *atom, Buf *why)
{
    char word[32];
    size_t length = 0;
    int64_t number;
    uint8_t operand;
    RegId reg;

    *text += strspn(*text, " ");
    while (length + 1 < sizeof word && (isalnum((unsigned char)**text) || **text == '_'))
        word[length++] = *(*text)++;
    word[length] = '\0';
    if (parse_int(word, 0, INT32_MAX, &number)) {
        *atom = (Atom){ATOM_NUMBER, (int)number};
    } else if (parse_operand_name(word, &operand)) {
        *atom = (Atom){ATOM_OPERAND, operand};
    } else if (!strcmp(word, "next") || !strcmp(word, "data")) {
        *atom = (Atom){*word == 'n' ? ATOM_NEXT : ATOM_DATA, 0};
    } else if (!length) {
        buf_printf(why, "expected a number, an operand or a register at \"%s\"", *text);
        return false;
    } else if (isa_parse_register(isa, word, length, &reg, why)) {
        *atom = (Atom){ATOM_REGISTER, reg};
    } else {
        return false;
    }
    return true;
}

static bool parse_sum(Isa *isa, char *text, Formula *formula, Buf *why)
{
    bool negative = take(&text, "-");

    do {
        if (formula->nterms == TERM_LIMIT) {
            buf_printf(why, "a sum has at most %d terms", TERM_LIMIT);
            return false;
        }
        Term *term = &formula->terms[formula->nterms++];
        *term = (Term){.right = {ATOM_NUMBER, 1}, .negative = negative};
        if (!parse_atom(isa, &text, &term->left, why))
            return false;
        term->shifts = take(&text, "<<");
        if ((term->shifts || take(&text, "*")) && !parse_atom(isa, &text, &term->right, why))
            return false;
        negative = take(&text, "-");
    } while (negative || take(&text, "+"));
    if (*text)
        buf_printf(why, "expected + or - at \"%s\"", text);
    return !*text;
}

static bool parse_target(Isa *isa, char **text, Atom *target, Buf *why)
{
    if (!parse_atom(isa, text, target, why))
        return false;
    if (target->kind != ATOM_NUMBER && target->kind != ATOM_NEXT && take(text, "="))
        return true;
    buf_puts(why, "an assignment starts with an operand, a register or data, and then =");
    return false;
}

static bool parse_formulas(Model *model, char *text, bool assigns, int *value, Buf *why)
{
    struct ModelStore *store = model->store;
    Formulas formulas = {0};

    *value = 0;
    if (!strcasecmp(text, "none"))
        return true;
    for (char *piece; (piece = next_word(&text, ","));) {
        if (formulas.count == FORMULA_LIMIT) {
            buf_printf(why, "a row has at most %d formulas", FORMULA_LIMIT);
            return false;
        }
        Formula *formula = &formulas.items[formulas.count++];
        if ((assigns && !parse_target(model->isa, &piece, &formula->target, why)) ||
            !parse_sum(model->isa, piece, formula, why))
            return false;
    }
    RESERVE(model->formulas, store->formulas_capacity, store->nformulas + 1);
    model->formulas[store->nformulas++] = arena_copy(&store->arena, &formulas, sizeof formulas);
    *value = (int)store->nformulas;
    return true;
}

static int keep_text(Model *model, Trait trait, const char *text, Place at)
{
    Arena *arena = &model->store->arena;

    if (!strcasecmp(text, "none"))
        return 0;
    RESERVE(model->texts, model->store->texts_capacity, model->ntexts + 1);
    model->texts[model->ntexts++] =
        (TraitText){trait, arena_strdup(arena, text), {arena_strdup(arena, at.file), at.line}};
    return (int)model->ntexts;
}

bool trait_parse(Model *model, Trait trait, char *text, Place at, int *value, Buf *why)
{
#define AS_FORM(constant, name, form, words) {form, words},
    static const struct {
        TraitForm form;
        const char *words;
    } traits[] = {OPCODE_TRAITS(AS_FORM)};
    const TraitForm form = traits[trait].form;
    int64_t number = 0;

    if (form == FORM_CHOICE)
        return (*value = find_word(traits[trait].words, text, why)) >= 0;
    if (form == FORM_SET)
        return parse_word_set(traits[trait].words, text, value, why);
    if (form == FORM_TEXT)
        return (*value = keep_text(model, trait, text, at)) >= 0;
    if (form == FORM_ADDRESSES || form == FORM_ASSIGNMENTS)
        return parse_formulas(model, text, form == FORM_ASSIGNMENTS, value, why);
    const bool parsed = parse_bounded(text, form == FORM_STEP ? -CYCLE_LIMIT : 0,
                                      form == FORM_WIDTH ? WIDTH_LIMIT : CYCLE_LIMIT, &number, why);
    *value = (int)number;
    return parsed;
}
