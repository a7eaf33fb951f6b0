#include "lib/model/trait.h"

#include "lib/model/store.h"
#include "lib/text.h"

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
    const bool parsed = parse_bounded(text, form == FORM_STEP ? -CYCLE_LIMIT : 0,
                                      form == FORM_WIDTH ? WIDTH_LIMIT : CYCLE_LIMIT, &number, why);
    *value = (int)number;
    return parsed;
}
