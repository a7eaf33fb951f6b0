#include "contents.h"

#include <fcntl.h>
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

uint64_t read_little_endian(const uint8_t *bytes, size_t size)
{
    uint64_t value = 0;

    while (size-- > 0)
        value = value << 8 | bytes[size];
    return value;
}
