/* Reads the kinds of field that summaries of loops and of whole runs share. */
#include "common.h"

#include "lib/demangle.h"
#include "lib/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#define HEX "0123456789abcdef"
#define BASE62 HEX "ghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

SourceLine parse_source_line(const char *source)
{
    const char *slash = strrchr(source, '/'), *file = slash ? slash + 1 : source;
    const char *colon = strrchr(file, ':');

    if (!colon)
        return (SourceLine){file, strlen(file), 0};
    return (SourceLine){file, (size_t)(colon - file),
                        (long)(strtoul(colon + 1, NULL, 10) & INT32_MAX)};
}

MapEntry *read_cpu(const Tsv *in, int column, Map *cpus)
{
    char *field = column < 0 ? NULL : in->fields[column];
    size_t length = 0;

    for (const char *p = field; p && *p; p++)
        if (*p != ' ')
            field[length++] = (char)tolower((unsigned char)*p);
    return map_add(cpus, field ? field : "", length);
}

double read_amount(const Tsv *in, int column, double unknown)
{
    const char *text = tsv_get(in, column);
    double amount;

    if (!*text)
        return unknown;
    if (parse_real(text, &amount) && isfinite(amount) && amount >= 0)
        return amount;
    fail_at(in->at, "%s is \"%s\", which is not an amount", in->names[column], text);
    return unknown;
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

void add_stable_name(Buf *out, const char *text)
{
    for (const char *at = text; *at;) {
        const size_t passing = clone_suffix_at(at) + rust_hash_at(text, at);
        if (!passing)
            buf_putc(out, *at);
        at += passing ? passing : 1;
    }
}
