/* The values of traits, as patches write them. */
#include "lib/model/store.h"

/* How a trait's value is written. */
typedef enum {
    FORM_IDIOM,  /* IDIOM_* bits */
    FORM_CHOICE, /* one of the words: its position */
    FORM_SET,    /* some of the words, or "none": a bit for each */
    FORM_CYCLES, /* not negative */
    FORM_TICKS,  /* cycles that may have a fraction, times TICKS */
    FORM_WIDTH,  /* bytes, up to WIDTH_LIMIT */
    FORM_STEP,   /* bytes, of either sign */
    FORM_TEXT,   /* formulas: their number in Model.facts */
} TraitForm;

enum { WIDTH_LIMIT = 64 };

void parse_prefix_bytes(Model *model, RowPlace from, char *text)
{
    memset(model->store->prefixes, 0, sizeof model->store->prefixes);
    for (char *word; (word = next_word(&text, " "));) {
        const char *end = cut_at(word, "..");
        const int64_t first = need_int(from, word, 0, UINT8_MAX);
        for (int64_t byte = end ? need_int(from, end, first, UINT8_MAX) : first; byte >= first;
             byte--)
            model->store->prefixes[byte] = true;
    }
}

bool model_is_prefix(const Model *model, unsigned byte)
{
    return model->store->prefixes[byte];
}

static int64_t parse_idiom(RowPlace from, char *text)
{
    static const int64_t bits[] = {
        IDIOM_ZERO | IDIOM_BREAKS, IDIOM_BREAKS, IDIOM_MOVE, IDIOM_CALL, 0, 0};
    int64_t answer = 0;

    for (const char *word; (word = next_word(&text, " "));) {
        const char *mask = past_prefix(word, "reads=");

        answer |= mask ? need_int(from, mask, 0, UINT32_MAX) << IDIOM_READS_SHIFT
                       : bits[need_word(from, word, "zero breaks move call reads=MASK none")];
    }
    return answer;
}

int64_t trait_parse(Model *model, RowPlace from, Trait trait, char *text)
{
#define AS_FORM(constant, name, form, words) {form, words},
    static const struct {
        TraitForm form;
        const char *words;
    } traits[] = {OPCODE_TRAITS(AS_FORM)};
    const TraitForm form = traits[trait].form;

    if (form == FORM_IDIOM)
        return parse_idiom(from, text);
    if (form == FORM_CHOICE)
        return need_word(from, text, traits[trait].words);
    if (form == FORM_SET)
        return need_words(from, text, traits[trait].words);
    if (form == FORM_TEXT)
        return facts_add_formulas(model->facts, from, text, trait == TRAIT_COMPUTES);
    double cycles;
    if (form == FORM_TICKS && parse_real(text, &cycles) && cycles >= 0 && cycles <= CYCLE_LIMIT)
        return (int64_t)(cycles * TICKS + 0.5);
    return need_int(from, text, form == FORM_STEP ? -CYCLE_LIMIT : 0,
                    form == FORM_WIDTH ? WIDTH_LIMIT : CYCLE_LIMIT);
}
