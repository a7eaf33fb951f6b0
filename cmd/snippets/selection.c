#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): FNM_CASEFOLD */
#include "selection.h"

#include "lib/text.h"

#include <fnmatch.h>
#include <stdlib.h>

enum { NAMES = 3 };

struct Outcome {
    bool selected, untimable;
    const char *missing;
    Nearest nearest;
};

void selection_open(Selection *selection, Machine *machine, char *const patterns[], size_t count)
{
    *selection = (Selection){patterns, count, xcalloc(count, sizeof *selection->outcomes), machine,
                             machine->target->decoder->open("intel")};
    for (size_t i = 0; i < count; i++)
        selection->outcomes[i].nearest.word = patterns[i];
}

static void find_mnemonics(Selection *selection, const Form *form, char names[][NEAREST_NAME_SIZE])
{
    InsnReader *reader = &selection->machine->reader;
    void *const syntaxes[] = {reader->state, selection->intel};
    SCOPED(buf_free) Buf bytes = {0};
    Choice choice = {0};

    choose_all(form, NO_FIELD, NO_FIELD, &choice);
    selection->machine->target->encode(form, choice.values, 0, &bytes);
    for (size_t i = 0; i < COUNT(syntaxes); i++) {
        const Code code = {.bytes = (const uint8_t *)bytes.data, .size = bytes.length};

        reader->decoder->decode(syntaxes[i], &code, &reader->decoded);
        const char *text = buf_text(&reader->decoded.text);
        snprintf(names[i], NEAREST_NAME_SIZE, "%.*s", (int)strcspn(text, " "), text);
    }
}

bool selects(Selection *selection, const Opcode *opcode, const Form *form)
{
    const char *missing = extensions_missing(selection->machine->extensions, opcode);
    char names[NAMES][NEAREST_NAME_SIZE] = {""};
    bool wanted = selection->count == 0;

    snprintf(names[0], sizeof *names, "%s", opcode->name);
    if (form && !wanted)
        find_mnemonics(selection, form, names + 1);
    for (size_t i = 0; i < selection->count; i++) {
        struct Outcome *outcome = &selection->outcomes[i];

        for (size_t k = 0; k < NAMES && *names[k]; k++) {
            if (fnmatch(selection->patterns[i], names[k], FNM_CASEFOLD) != 0) {
                if (!outcome->selected && form && !missing)
                    nearest_offer(&outcome->nearest, names[k], strlen(names[k]));
                continue;
            }
            wanted = true;
            outcome->selected |= form && !missing;
            outcome->untimable |= !form;
            outcome->missing = outcome->missing ? outcome->missing : missing;
        }
    }
    return wanted && form && !missing;
}

void selection_close(Selection *selection)
{
    for (size_t i = 0; i < selection->count; i++) {
        const struct Outcome *outcome = &selection->outcomes[i];
        const char *pattern = selection->patterns[i];
        SCOPED(buf_free) Buf hint = {0};

        if (outcome->selected)
            continue;
        nearest_suggest(&outcome->nearest, &hint);
        if (outcome->missing)
            fail_at(NOWHERE, "%s needs %s, which %s lacks; -m names another CPU", pattern,
                    outcome->missing, selection->machine->model->cpu);
        else if (outcome->untimable)
            fail_at(
                NOWHERE,
                "%s has no snippets: it branches, is for the kernel, or has no encoding of its own",
                pattern);
        else
            fail_at(NOWHERE, "no opcode or mnemonic with snippets matches %s%s", pattern,
                    buf_text(&hint));
    }
    selection->machine->target->decoder->close(selection->intel);
    free(selection->outcomes);
}
