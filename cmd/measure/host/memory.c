#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): MAP_ANONYMOUS */
#include "memory.h"

#include "host.h"

#include <errno.h>
#include <sys/mman.h>

enum { MEMORY_END = CODE_START + (SLOT_FIRST_LENGTH + LENGTH_LIMIT) * SLOT_SIZE };

static void *map(uint64_t address, size_t size, int protection, int flags)
{
    void *memory = mmap(memory_at(address), size, protection, flags | MAP_ANONYMOUS, -1, 0);

    if (memory == MAP_FAILED || (address && memory != memory_at(address)))
        die("cannot map memory for the code under test: %s",
            memory == MAP_FAILED ? strerror(errno) : "its addresses are in use");
    return memory;
}

/* The whole range is claimed once, so that MAP_FIXED replaces nothing but our own. */
static void *remap(uint64_t address, size_t size, int protection, int flags)
{
    static bool claimed;

    if (!claimed)
        map(DATA_START, MEMORY_END - DATA_START, PROT_NONE, MAP_PRIVATE | MAP_NORESERVE);
    claimed = true;
    return map(address, size, protection, flags | MAP_FIXED | MAP_NORESERVE);
}

void data_reset(void)
{
    remap(DATA_START, DATA_END - DATA_START, PROT_READ | PROT_WRITE, MAP_SHARED);
}

bool data_map(uint64_t address, size_t size, bool shared)
{
    return mmap(memory_at(address), size, PROT_READ | PROT_WRITE,
                (shared ? MAP_SHARED : MAP_PRIVATE) | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1,
                0) == memory_at(address);
}

void *shared_alloc(size_t size)
{
    return map(0, size, PROT_READ | PROT_WRITE, MAP_SHARED);
}

void shared_free(void *memory, size_t size)
{
    munmap(memory, size);
}

static void protect(uint8_t *code, size_t size, int protection)
{
    if (mprotect(code, size, protection) != 0)
        die("cannot make the code under test executable: %s", strerror(errno));
}

uint8_t *code_open(unsigned slot, size_t size)
{
    uint8_t *code =
        remap(CODE_START + (uint64_t)slot * SLOT_SIZE, SLOT_SIZE, PROT_NONE, MAP_PRIVATE);
    const size_t whole_pages = (size + PAGE - 1) / PAGE * PAGE;

    protect(code, whole_pages, PROT_READ | PROT_WRITE);
    memcpy(code, host.trap.bytes, host.trap.size);
    for (size_t done = host.trap.size; done < whole_pages; done *= 2)
        memcpy(code + done, code, done < whole_pages - done ? done : whole_pages - done);
    memcpy(code, host.entry.bytes, host.entry.size);
    return code;
}

uint8_t *code_put(uint8_t *code, const void *bytes, size_t size, size_t copies)
{
    for (; copies > 0; copies--, code += size)
        memcpy(code, bytes, size);
    return code;
}

void code_jump(uint8_t *code, const uint8_t *target)
{
    memcpy(code, host.jump.bytes, host.jump.size);
    host_set_target(code, host.jump.size, target);
}

void code_exit(uint8_t *code)
{
    const char *const target = host_return;

    memcpy(code_put(code, host.leave.bytes, host.leave.size, 1), &target, sizeof target);
}

void code_seal(uint8_t *code, size_t size)
{
    __builtin___clear_cache((char *)code, (char *)code + size);
    protect(code, size, PROT_READ | PROT_EXEC);
}
