#include "hints.h"

#include "lib/isa/hints.h"

static const char *const keys[HINT_KINDS] = {"latency", "lmul", "sew"};

void hints_reset(Hints *hints)
{
    memset(hints->values, 0, sizeof hints->values);
    hints->text = hints->state = "";
}

void hints_set(Hints *hints, HintKind kind, const char *value)
{
    SCOPED(buf_free) Buf text = {0};

    snprintf(hints->values[kind], HINT_SIZE, "%.*s", (int)strcspn(value, " "), value);
    for (size_t i = 0; i < HINT_KINDS; i++)
        if (hints->values[i][0])
            buf_printf(&text, "%s%s=%s", text.length > 0 ? " " : "", keys[i], hints->values[i]);
    buf_printf(&text, "%s%s", text.length > 0 && *hints->state ? " " : "", hints->state);
    hints->text = map_add(&hints->texts, buf_text(&text), text.length)->key;
}

void hints_set_state(Hints *hints, const char *words)
{
    hints->text = hints->state = map_add(&hints->texts, TEXT_KEY(words))->key;
}

void hints_take(Hints *hints, const char *text)
{
    for (HintKind kind = 0; *text && kind < HINT_KINDS; kind++) {
        size_t length;
        const char *value = hint_find(text, keys[kind], &length);

        if (value)
            hints_set(hints, kind, value);
    }
}

void hints_free(Hints *hints)
{
    map_free(&hints->texts);
}
