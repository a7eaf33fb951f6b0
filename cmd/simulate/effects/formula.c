#include "formula.h"

#include "lib/text.h"

#include <ctype.h>
#include <stdlib.h>

static bool take(char **text, const char *sign)
{
    *text += strspn(*text, " ");
    if (strncmp(*text, sign, strlen(sign)) != 0)
        return false;
    *text += strlen(sign);
    return true;
}

static bool parse_atom(const Model *model, char **text, Atom *atom, Buf *why)
{
    static const char element_sizes[] = "bhwd"; /* vlw is the words in a scalable vector */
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
    } else if (length == 3 && !strncmp(word, "vl", 2) && strchr(element_sizes, word[2])) {
        *atom = (Atom){ATOM_NUMBER, model->params[PARAM_VECTOR_BITS] / 8 >>
                                        (strchr(element_sizes, word[2]) - element_sizes)};
    } else if (!length) {
        buf_printf(why, "expected a number, an operand or a register at \"%s\"", *text);
        return false;
    } else if (isa_parse_register(model->isa, word, length, &reg, why)) {
        *atom = (Atom){ATOM_REGISTER, reg};
    } else {
        return false;
    }
    return true;
}

static bool parse_sum(const Model *model, char *text, Formula *formula, Buf *why)
{
    bool negative = take(&text, "-");

    do {
        if (formula->nterms == TERM_LIMIT) {
            buf_printf(why, "a sum has at most %d terms", TERM_LIMIT);
            return false;
        }
        Term *term = &formula->terms[formula->nterms++];
        *term = (Term){.right = {ATOM_NUMBER, 1}, .negative = negative};
        if (!parse_atom(model, &text, &term->left, why))
            return false;
        term->shifts = take(&text, "<<");
        if ((term->shifts || take(&text, "*")) && !parse_atom(model, &text, &term->right, why))
            return false;
        negative = take(&text, "-");
    } while (negative || take(&text, "+"));
    if (*text)
        buf_printf(why, "expected + or - at \"%s\"", text);
    return !*text;
}

static bool parse_target(const Model *model, char **text, Atom *target, Buf *why)
{
    if (!parse_atom(model, text, target, why))
        return false;
    if (target->kind != ATOM_NUMBER && target->kind != ATOM_NEXT && take(text, "="))
        return true;
    buf_puts(why, "an assignment starts with an operand, a register or data, and then =");
    return false;
}

static bool parse_list(const Model *model, char *text, bool assigns, Formulas *formulas, Buf *why)
{
    for (char *piece; (piece = next_word(&text, ","));) {
        if (formulas->count == FORMULA_LIMIT) {
            buf_printf(why, "a row has at most %d formulas", FORMULA_LIMIT);
            return false;
        }
        Formula *formula = &formulas->items[formulas->count++];
        if ((assigns && !parse_target(model, &piece, &formula->target, why)) ||
            !parse_sum(model, piece, formula, why))
            return false;
    }
    return true;
}

Formulas *formulas_parse(Model *model)
{
    Formulas *all = xcalloc(model->ntexts + 1, sizeof *all);
    Buf why = {0};

    for (size_t i = 0; i < model->ntexts; i++) {
        const TraitText *row = &model->texts[i];
        char *text = xstrdup(row->text);

        if (!parse_list(model, text, row->trait == TRAIT_COMPUTES, &all[i + 1], &why))
            die_at(row->at, "%s", buf_text(&why));
        free(text);
    }
    return all;
}
