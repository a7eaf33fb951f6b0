#include "names.h"

#include <string.h>

#define DIGITS "0123456789"
#define HEX DIGITS "abcdef"
#define BASE62 HEX "ghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* Where the first `length` bytes end in `word` and a number, or `length` if they do not. */
static size_t before_suffix(const char *name, size_t length, const char *word, const char *digits)
{
    const size_t size = strlen(word);
    size_t at = length;

    while (at > 0 && strchr(digits, name[at - 1]))
        at--;
    return at < length && at >= size && !memcmp(name + at - size, word, size) ? at - size : length;
}

RegionName name_parts(const char *name)
{
    static const struct {
        const char *word, *digits;
        NameKind kind;
    } forms[] = {{":loop", DIGITS, NAME_LOOP},
                 {":loop@", HEX, NAME_LOOP},
                 {":outer", DIGITS, NAME_OUTER_LOOP}};
    const size_t length = strlen(name), loop = before_suffix(name, length, ":path", DIGITS);

    for (size_t i = 0; i < COUNT(forms); i++) {
        const size_t function = before_suffix(name, loop, forms[i].word, forms[i].digits);
        if (function < loop)
            return (RegionName){forms[i].kind, function, loop, loop < length};
    }
    return (RegionName){NAME_OTHER, length, length, false};
}

static size_t without_clone_suffixes(const char *symbol, size_t length)
{
    static const char *const suffixes[] = {".constprop.", ".isra.",   ".part.",  ".lto_priv.",
                                           ".llvm.",      ".__uniq.", ".clone.", ".specialized."};
    size_t before;

    do {
        before = length;
        for (size_t i = 0; i < COUNT(suffixes) && length == before; i++)
            length = before_suffix(symbol, length, suffixes[i], DIGITS);
    } while (length < before);
    return length;
}

/* Rust's older mangling ends a path in "17h", 16 hex digits and "E". The newer one gives each
 * crate its hash, between "Cs" and "_", and refers back to earlier parts by their position,
 * between "B" and "_", which moves with the hash's length. */
static size_t rust_hash_at(const char *symbol, const char *at)
{
    enum { OLD_HASH = 16, SHORTEST_CRATE_HASH = 8, LONGEST_POSITION = 2 };

    if (!strncmp(at, "17h", 3) && strspn(at + 3, HEX) == OLD_HASH && at[3 + OLD_HASH] == 'E')
        return 3 + OLD_HASH;
    if (strncmp(symbol, "_R", 2) != 0 || (*at != 'B' && strncmp(at, "Cs", 2) != 0))
        return 0;
    size_t length = 1;
    while (length < OLD_HASH && at[length] && strchr(BASE62, at[length]))
        length++;
    const bool fits = *at == 'B' ? length <= 1 + LONGEST_POSITION : length > SHORTEST_CRATE_HASH;
    return fits && at[length] == '_' ? length : 0;
}

void add_stable_name(Buf *out, const char *symbol, size_t length)
{
    const char *end = symbol + without_clone_suffixes(symbol, length);

    for (const char *at = symbol; at < end;) {
        const size_t hash = rust_hash_at(symbol, at);
        if (!hash)
            buf_putc(out, *at);
        at += hash ? hash : 1;
    }
}
