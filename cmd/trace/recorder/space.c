#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for SHM_NORESERVE */
#include "space.h"

#include <fcntl.h>
#include <linux/rseq.h>
#include <stdlib.h>
#include <sys/shm.h>
#include <unistd.h>

/* To ask for a block takes longer than to translate one, so we go on to its likely successors. */
enum { BLOCKS_AHEAD = 6 };

bool shared_open(Shared *shared, size_t size)
{
    shared->id = shmget(IPC_PRIVATE, size, SHM_NORESERVE | 0700);
    if (shared->id < 0)
        return false;
    shared->memory = shmat(shared->id, NULL, 0);
    shmctl(shared->id, IPC_RMID, NULL);
    return (intptr_t)shared->memory != -1;
}

/* A signal that is blocked is queued even if it is ignored, and then cuts short a system call of
 * another thread. So those that are ignored by default are blocked only once they are handled, as
 * are those that stop it: ^Z must work while our reader is stopped. */
static void block_usual_signals(Space *space)
{
    const uint64_t ignored = 1U << (SIGCHLD - 1) | 1U << (SIGURG - 1) | 1U << (SIGWINCH - 1) |
                             1U << (SIGCONT - 1) | 1U << (SIGTSTP - 1) | 1U << (SIGTTIN - 1) |
                             1U << (SIGTTOU - 1);

    memcpy(space->cache.memory + CACHE_BLOCKED, &(uint64_t){~ignored}, sizeof ignored);
}

static void inherit(Space *space, const Space *parent)
{
    memcpy(space->cache.memory, parent->cache.memory, CACHE_TABLE);
    space->cache.address = parent->cache.address;
    space->ntrampolines = parent->ntrampolines;
    space->function = parent->function;
    space->resolver = parent->resolver;
}

Space *space_open(pid_t process, Blocks *blocks, SymbolFinder *finder, const Space *parent)
{
    Space space = {.blocks = blocks, .finder = finder};

    if ((space.memory = thread_open(process, "mem", O_RDWR)) < 0)
        return NULL;
    space.maps_file = fdopen(thread_open(process, "maps", O_RDONLY), "r");
    if (!space.maps_file || !shared_open(&space.shared, CACHE_SIZE)) {
        if (space.maps_file)
            fclose(space.maps_file);
        close(space.memory);
        return NULL;
    }
    cache_open(&space.cache, space.shared.memory);
    if (parent)
        inherit(&space, parent);
    else
        block_usual_signals(&space);
    return heap_copy(&space, sizeof space);
}

void space_close(Space *space)
{
    cache_close(&space->cache);
    shmdt(space->shared.memory);
    close(space->memory);
    fclose(space->maps_file);
    maps_free(&space->maps);
    free(space->sequences);
    free(space);
}

bool space_read(const Space *space, uint64_t address, void *data, size_t size)
{
    return pread(space->memory, data, size, (off_t)address) == (ssize_t)size;
}

bool space_write(const Space *space, uint64_t address, const void *data, size_t size)
{
    return pwrite(space->memory, data, size, (off_t)address) == (ssize_t)size;
}

static void read_maps(Space *space)
{
    rewind(space->maps_file);
    maps_read(&space->maps, space->maps_file);
    space->are_maps_current = true;
    if (space->finder) {
        const Entry entry = symbols_find(space->finder, space->maps.mappings, space->maps.count);

        if (!entry.is_resolver || entry.address != space->resolver)
            space->function = entry.is_resolver ? 0 : entry.address;
        space->resolver = entry.is_resolver ? entry.address : 0;
    }
}

static const Mapping *find_mapping(Space *space, uint64_t address)
{
    if (!space->are_maps_current || !maps_find(&space->maps, address))
        read_maps(space);
    return maps_find(&space->maps, address);
}

static const Sequence *find_sequence(const Space *space, uint64_t address)
{
    for (size_t i = 0; i < space->nsequences; i++)
        if (address >= space->sequences[i].start && address < space->sequences[i].end)
            return &space->sequences[i];
    return NULL;
}

uint64_t space_restart_address(const Space *space, uint64_t address)
{
    const Sequence *sequence = find_sequence(space, address);

    return sequence ? sequence->abort : address;
}

/* The kernel learns of a sequence only by a store of its descriptor's address, just before it
 * starts. So we look for an instruction that takes the address of such a descriptor. */
static bool find_new_sequence(Space *space, const Block *block)
{
    enum { MOST_SETUP = 64 };
    struct rseq_cs found;
    uint32_t signature;

    if (block->constant == 0 || !space_read(space, block->constant, &found, sizeof found) ||
        found.version != 0 || found.start_ip - block->address > block->size + (size_t)MOST_SETUP ||
        found.post_commit_offset == 0 || found.post_commit_offset > UINT16_MAX ||
        find_sequence(space, found.start_ip) ||
        !space_read(space, found.abort_ip - sizeof signature, &signature, sizeof signature))
        return false;
    RESERVE(space->sequences, space->sequences_capacity, space->nsequences + 1);
    space->sequences[space->nsequences++] = (Sequence){
        found.start_ip, found.start_ip + found.post_commit_offset, found.abort_ip, signature};
    cache_forget(&space->cache, found.start_ip, found.post_commit_offset);
    return true;
}

/* Old static programs call the kernel at these addresses, which cannot be read. */
static size_t read_vsyscall(uint64_t address, uint8_t *bytes)
{
    static const uint16_t numbers[] = {96, 201, 309}; /* gettimeofday, time, getcpu */
    const uint64_t slot = address % 4096 / 1024, offset = address % 1024;
    uint8_t code[] = {0xb8, 0, 0, 0, 0, 0x0f, 0x05, 0xc3}; /* mov eax, N; syscall; ret */

    if (slot >= COUNT(numbers) || offset >= sizeof code)
        return 0;
    memcpy(code + 1, &numbers[slot], sizeof *numbers);
    memcpy(bytes, code + offset, sizeof code - offset);
    return sizeof code - offset;
}

/* An instruction may straddle two mappings. */
static CodeBytes read_code(Space *space, uint64_t address, uint8_t bytes[BLOCK_BYTES])
{
    const Mapping *mapping = find_mapping(space, address);
    CodeBytes code = {address, bytes, .size = 0};

    if (!mapping)
        return code;

    const Mapping *next = maps_find(&space->maps, mapping->end);
    uint64_t end = (next ? next : mapping)->end;

    end = end - address < BLOCK_BYTES ? end : address + BLOCK_BYTES;
    for (size_t i = 0; i < space->nsequences; i++)
        if (space->sequences[i].end > address && space->sequences[i].end < end)
            end = space->sequences[i].end;

    const ssize_t size = address > INT64_MAX
                             ? (ssize_t)read_vsyscall(address, bytes)
                             : pread(space->memory, bytes, end - address, (off_t)address);

    code.size = size > 0 ? (size_t)size : 0;
    code.can_change = mapping->can_change || (next && end > mapping->end && next->can_change);
    code.file = mapping->file;
    code.file_address = mapping->file ? mapping->file_address + (address - mapping->start) : 0;
    return code;
}

static void update(Space *space, Target *target)
{
    uint8_t bytes[BLOCK_BYTES];
    CodeBytes code = read_code(space, target->address, bytes);
    Block *block = code.size > 0 ? blocks_find(space->blocks, &code) : NULL;

    if (block && find_new_sequence(space, block)) {
        code = read_code(space, target->address, bytes);
        block = code.size > 0 ? blocks_find(space->blocks, &code) : NULL;
    }
    if (block != target->block || code.can_change != target->checks_bytes) {
        const Sequence *sequence = block ? find_sequence(space, block_end(block) - 1) : NULL;

        target->block = block;
        target->checks_bytes = code.can_change;
        target->code = 0;
        if (block && block->ending < END_CPUID)
            translate(&space->cache, target,
                      sequence && sequence->end == block_end(block) ? sequence : NULL);
    }
    /* We must see an ifunc's resolver start and return. */
    cache_set_linked(&space->cache, target,
                     target->code != 0 && target->address != space->resolver &&
                         target->address != space->resolved_at);
}

/* Only within what is known to be code that stays as it is. */
static Target *worth_translating(Space *space, uint64_t address)
{
    const Mapping *mapping = maps_find(&space->maps, address);
    Target *target = cache_target(&space->cache, address);

    return mapping && !mapping->can_change && !target->block ? target : NULL;
}

/* Depth first, and what follows a block before what it jumps to. */
static void translate_ahead(Space *space, const Block *block)
{
    uint64_t pending[2 * (BLOCKS_AHEAD + 1)];
    size_t count = 0;

    for (int i = 0; i < BLOCKS_AHEAD && cache_has_room(&space->cache); i++) {
        const Ending ending = block ? block->ending : END_UNKNOWN;
        Target *next = NULL;

        if (ending >= END_JUMP && ending <= END_CALL)
            pending[count++] = block->target;
        if (ending == END_CALL || ending == END_INDIRECT_CALL || ending == END_SYSTEM_CALL)
            cache_add_to_table(&space->cache, cache_target(&space->cache, block_end(block)));
        if (ending <= END_SYSTEM_CALL && ending != END_JUMP && ending != END_INDIRECT_JUMP &&
            ending != END_RETURN)
            pending[count++] = block_end(block);
        while (count > 0 && !next)
            next = worth_translating(space, pending[--count]);
        if (!next)
            break;
        update(space, next);
        block = next->block;
    }
}

Target *space_prepare(Space *space, uint64_t address)
{
    Target *target = cache_target(&space->cache, address);
    const bool is_new = !target->block;

    if (!target->is_linked || target->checks_bytes)
        update(space, target);
    if (is_new)
        translate_ahead(space, target->block);
    return target;
}

void space_forget(Space *space, uint64_t start, uint64_t size)
{
    size_t kept = 0;

    for (size_t i = 0; i < space->maps.count; i++)
        if (space->maps.mappings[i].end > start && space->maps.mappings[i].start < start + size)
            space->are_maps_current = false;
    if (space->are_maps_current)
        return;
    cache_forget(&space->cache, start, size);
    for (size_t i = 0; i < space->nsequences; i++)
        if (space->sequences[i].start - start >= size)
            space->sequences[kept++] = space->sequences[i];
    space->nsequences = kept;
}
