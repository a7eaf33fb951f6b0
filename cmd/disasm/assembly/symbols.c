/* Windows symbols hold characters that assemblers for ELF refuse, as in __real@3ff8000000000000
 * and ?f@@YAXXZ. The assembler sees those in hex. */
#include "passes.h"

#include "lib/isa/decode/hex.h"

#define ENCODED "uopkit.name."

/* What may follow an @ that is not part of the name. */
static const char relocations[] =
    "PLT* GOT* TPOFF NTPOFF DTPOFF INDNTPOFF TLS* TLVP* SIZE PAGE* SECREL32 IMGREL PCREL*";

static void put_encoded(Buf *out, const char *name, size_t length)
{
    buf_puts(out, ENCODED);
    for (size_t i = 0; i < length; i++)
        buf_printf(out, "%02x", strchr(BLANKS ";", name[i]) ? '_' : (unsigned char)name[i]);
}

/* Each of these gives the length that it has read. */
static size_t put_quoted(Buf *out, const char *text)
{
    const size_t length = strcspn(text + 1, "\"");
    const size_t whole = 1 + length + (text[1 + length] == '"');

    if (text[1] == '$' || strcspn(text + 1, "@?<\"") < length)
        put_encoded(out, text + 1, length);
    else
        buf_add(out, text, whole);
    return whole;
}

static size_t put_name(Buf *out, const char *text)
{
    size_t length = word_length(text);
    bool is_plain = true;

    while (
        text[length] == '?' || text[length] == '$' ||
        (text[length] == '@' && (*text == '?' || !first_word_is(text + length + 1, relocations)))) {
        length += 1 + word_length(text + length + 1);
        is_plain = false;
    }
    if (is_plain)
        buf_add(out, text, length);
    else
        put_encoded(out, text, length);
    return length;
}

const char *symbols_encode(Buf *out, const char *text)
{
    if (!strpbrk(text, "@?\""))
        return text;
    buf_clear(out);
    while (*text) {
        if (*text == '"') {
            text += put_quoted(out, text);
        } else if (*text == '?' || word_length(text) > 0) {
            text += put_name(out, text);
        } else {
            const size_t length = *text == '\'' && text[1] ? 2 : 1; /* a character constant */

            buf_add(out, text, length);
            text += length;
        }
    }
    return buf_text(out);
}

void symbols_decode(Span *span, Arena *arena)
{
    SCOPED(buf_free) Buf name = {0};

    if (span->nfixups == 0)
        return;

    Fixup *fixups = arena_copy(arena, span->fixups, span->nfixups * sizeof *fixups);

    for (size_t i = 0; i < span->nfixups; i++)
        if (past_prefix(fixups[i].symbol, ENCODED) &&
            !hex_decode(&name, fixups[i].symbol + strlen(ENCODED)))
            fixups[i].symbol = arena_copy(arena, name.data, name.length);
    span->fixups = fixups;
}
