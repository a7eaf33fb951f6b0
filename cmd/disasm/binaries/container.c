#include "container.h"
#include "cmd/disasm/object/open.h"

#include <ctype.h>

enum { MAGIC_SIZE = 8, NAME_LIMIT = 4096 };
enum { HEADER_SIZE = 60, NAME_SIZE = 16, SIZE_AT = 48, END_AT = 58 }; /* of a member */
/* Java's classes have the same magic number, and a version above this where the count is. */
enum { PART_LIMIT = 32 };

bool is_archive(Contents contents)
{
    return contents_start_with(contents, "!<arch>\n") || contents_start_with(contents, "!<thin>\n");
}

static uint64_t decimal_at(Contents header, size_t at, size_t end)
{
    uint64_t value = 0;

    for (; at < end && isdigit(header.bytes[at]); at++)
        value = 10 * value + (uint64_t)(header.bytes[at] - '0');
    return value;
}

/* A short name is in the header. GNU's long ones are in a table, and BSD's start the member,
 * which then loses them. */
static const char *member_name(Buf *out, Contents long_names, Contents header, Contents *member)
{
    Contents name = contents_part(header, 0, NAME_SIZE);
    size_t length = 0;

    if (contents_start_with(header, "#1/")) {
        name = contents_part(*member, 0, decimal_at(header, 3, NAME_SIZE));
        *member = contents_from(*member, name.size);
    } else if (header.bytes[0] == '/' && isdigit(header.bytes[1])) {
        name = contents_from(long_names, decimal_at(header, 1, NAME_SIZE));
    }
    while (length < name.size && length < NAME_LIMIT && name.bytes[length] &&
           name.bytes[length] != '\n')
        length++;
    while (length > 0 && (name.bytes[length - 1] == ' ' || name.bytes[length - 1] == '/'))
        length--;
    buf_add(out, name.bytes, length);
    return buf_text(out);
}

/* A thin archive names files, relative to its own folder. */
static Contents map_member(const char *archive, const char *name)
{
    const char *slash = strrchr(archive, '/');
    const int folder = slash && name[0] != '/' ? (int)(slash + 1 - archive) : 0;
    SCOPED(buf_free) Buf path = {0};
    const Contents member = contents_map_path(buf_format(&path, "%.*s%s", folder, archive, name));

    if (!member.bytes)
        fail_at((Place){archive, 0}, "cannot read %s, which this thin archive refers to",
                path.data);
    return member;
}

bool archive_read(Contents all, const char *path, MemberHandler *handle, void *context)
{
    const bool is_thin = contents_start_with(all, "!<thin>");
    Contents long_names = {0};
    uint64_t at = MAGIC_SIZE;

    while (at < all.size) {
        const Contents header = contents_part(all, at, HEADER_SIZE);

        if (!contents_start_with(contents_from(header, END_AT), "`\n"))
            break;

        const bool is_table = header.bytes[0] == '/' && !isdigit(header.bytes[1]);
        const uint64_t size = is_thin && !is_table ? 0 : decimal_at(header, SIZE_AT, END_AT);
        Contents member = contents_part(all, at + HEADER_SIZE, size);

        if (!member.bytes)
            break;
        at += HEADER_SIZE + size + size % 2;
        if (contents_start_with(header, "//"))
            long_names = member;
        if (is_table)
            continue;

        SCOPED(buf_free) Buf own = {0}, full = {0};
        const char *name = member_name(&own, long_names, header, &member);

        if (is_thin)
            member = map_member(path, name);
        if (member.size > 0 && !word_in(name, strlen(name), "__.* lib.rmeta*"))
            handle(context, buf_format(&full, "%s(%s)", path, name), member);
        if (is_thin)
            contents_unmap(member);
    }
    if (at < all.size)
        fail_at((Place){path, 0}, "the archive is cut off or damaged at byte %zu", (size_t)at);
    return at >= all.size;
}

static uint64_t big_endian_at(Contents contents, size_t at, size_t size)
{
    return __builtin_bswap64(contents_number(contents, at, size)) >> (64 - 8 * size);
}

bool is_universal(Contents contents)
{
    return (big_endian_at(contents, 0, 4) | 1) == 0xcafebabf &&
           big_endian_at(contents, 4, 4) <= PART_LIMIT;
}

Contents universal_part(Contents file, const char *path, const Target *target, bool must)
{
    const size_t word = big_endian_at(file, 0, 4) & 1 ? 8 : 4, entry_size = word == 8 ? 32 : 20;
    const Target *chosen = NULL, *other = NULL;
    Contents part = {0};

    for (size_t i = 0; i < big_endian_at(file, 4, 4); i++) {
        const Contents entry = contents_part(file, 8 + i * entry_size, entry_size);
        const Target *found = target_of_mach_o(big_endian_at(entry, 0, 4));

        if (found && found != target)
            other = found;
        if (found && chosen != target && (found == target || (!must && !chosen))) {
            chosen = found;
            part = contents_part(file, big_endian_at(entry, 8, word),
                                 big_endian_at(entry, 8 + word, word));
        }
    }
    if (!chosen)
        fail_at((Place){path, 0}, "this universal file has no %s code",
                must && target ? target->name : "x86_64 or arm64");
    else if (!part.bytes)
        fail_at((Place){path, 0}, "the universal file is cut off or damaged");
    else if (!must && other && other != chosen)
        warn_at((Place){path, 0},
                "reading the %s code of this universal file; -t %s reads the other", chosen->name,
                other->name);
    return part;
}
