#include "contents.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

Contents contents_map(int fd)
{
    struct stat status;
    void *bytes = MAP_FAILED;

    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
        bytes = mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
    return bytes == MAP_FAILED ? (Contents){0} : (Contents){bytes, (size_t)status.st_size};
}

/* The path may come from another file, so a FIFO must not make it wait. */
Contents contents_map_path(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);

    if (fd < 0)
        return (Contents){0};

    const Contents contents = contents_map(fd);

    close(fd);
    return contents;
}

void contents_unmap(Contents contents)
{
    if (contents.bytes)
        munmap(contents.bytes, contents.size);
}

Elf *contents_elf(Contents contents)
{
    elf_version(EV_CURRENT);
    return elf_memory((char *)contents.bytes, contents.size);
}

Contents contents_part(Contents contents, uint64_t offset, uint64_t size)
{
    if (!contents.bytes || offset > contents.size || size > contents.size - offset)
        return (Contents){0};
    return (Contents){contents.bytes + offset, size};
}

Contents contents_from(Contents contents, uint64_t offset)
{
    return contents_part(contents, offset, contents.size - offset);
}

uint64_t contents_number(Contents contents, uint64_t offset, size_t size)
{
    Contents field = contents_part(contents, offset, size);
    uint64_t value = 0;

    while (field.size-- > 0)
        value = value << 8 | field.bytes[field.size];
    return value;
}

const char *contents_string(Contents contents, uint64_t offset)
{
    const Contents rest = contents_from(contents, offset);

    return rest.bytes && memchr(rest.bytes, '\0', rest.size) ? (const char *)rest.bytes : "";
}

bool contents_start_with(Contents contents, const char *magic)
{
    return contents.bytes && contents.size >= strlen(magic) &&
           memcmp(contents.bytes, magic, strlen(magic)) == 0;
}

uint64_t sign_extend(uint64_t value, size_t bits)
{
    const uint64_t sign = UINT64_C(1) << ((bits - 1) % 64);

    return ((value & (2 * sign - 1)) ^ sign) - sign;
}

Contents span_contents(const Span *span)
{
    return (Contents){(uint8_t *)span->bytes, span->size};
}

uint64_t span_signed(const Span *span, uint64_t offset, size_t size)
{
    return sign_extend(contents_number(span_contents(span), offset, size), 8 * size);
}
