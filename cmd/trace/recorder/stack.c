/* The kernel puts the strings of the arguments and the environment at the top of the stack, a few
 * bytes of the auxiliary vector below them, and then the vectors that point to all those. So each
 * address depends on the length of all above it. We lay them out upwards from a fixed place. */
#include "services.h"

#include <elf.h>
#include <linux/prctl.h>
#include <stdlib.h>
#include <sys/syscall.h>

enum {
    AREA_SIZE = 1 << 17, /* what the kernel has mapped of any new stack */
    EXTRAS_OFFSET = 1 << 14,
    STRINGS_OFFSET = EXTRAS_OFFSET + 256,
    /* Fields of /proc/PID/stat. */
    START_CODE = 26,
    END_CODE,
    START_DATA = 45,
    END_DATA,
    START_BRK,
    ARG_START,
    ARG_END,
    ENV_START,
    ENV_END,
    FIELD_COUNT,
};

/* The second field is the program's name, which may hold anything. */
static bool read_stat(pid_t process, uint64_t fields[FIELD_COUNT])
{
    char text[2048];
    char *rest = thread_read(process, "stat", text, sizeof text) ? strrchr(text, ')') : NULL;
    size_t count = 3;

    while (rest && count < FIELD_COUNT && (rest = strchr(rest + 1, ' ')))
        fields[count++] = strtoull(rest, NULL, 10);
    return count == FIELD_COUNT;
}

/* So that ps(1) still shows a title that the program writes over its arguments. */
static void tell_kernel(Tracee *tracee, Guest *guest, const uint64_t fields[FIELD_COUNT],
                        uint64_t moved)
{
    const struct prctl_mm_map map = {
        fields[START_CODE],        fields[END_CODE],          fields[START_DATA],
        fields[END_DATA],          fields[START_BRK],         fields[START_BRK],
        tracee->registers.rsp,     fields[ARG_START] + moved, fields[ARG_END] + moved,
        fields[ENV_START] + moved, fields[ENV_END] + moved,   .exe_fd = UINT32_MAX};

    memcpy(guest->context->scratch, &map, sizeof map);
    TRACEE_CALL(tracee, SYS_prctl, PR_SET_MM, PR_SET_MM_MAP, guest_scratch(guest), sizeof map);
}

/* Returns how many words the vectors have: argc, argv, envp, and the auxiliary vector. */
static size_t count_words(const uint64_t *words, size_t *auxiliary)
{
    size_t count = words[0] + 2;

    while (words[count++] != 0)
        continue;
    *auxiliary = count;
    while (words[count] != AT_NULL)
        count += 2;
    return count + 2;
}

static bool is_pointer(const uint64_t *words, size_t i, size_t auxiliary)
{
    return i < auxiliary ? i > 0 && words[i] != 0
                         : (i - auxiliary) % 2 == 1 &&
                               (words[i - 1] == AT_RANDOM || words[i - 1] == AT_PLATFORM ||
                                words[i - 1] == AT_EXECFN);
}

static bool lay_out(uint64_t *words, uint64_t from, uint64_t strings, uint64_t top, uint8_t *area)
{
    const uint64_t start = top - AREA_SIZE;
    size_t auxiliary;
    const size_t count = count_words(words, &auxiliary), size = count * sizeof *words;
    uint64_t extras = strings;

    for (size_t i = 0; i < count; i++)
        if (is_pointer(words, i, auxiliary) && words[i] < extras)
            extras = words[i];
    if (size > EXTRAS_OFFSET || strings - extras > STRINGS_OFFSET - EXTRAS_OFFSET ||
        STRINGS_OFFSET + (top - strings) > from - start)
        return false;
    memcpy(area + EXTRAS_OFFSET, (uint8_t *)words + (extras - from), strings - extras);
    memcpy(area + STRINGS_OFFSET, (uint8_t *)words + (strings - from), top - strings);
    for (size_t i = 0; i < count; i++)
        if (is_pointer(words, i, auxiliary))
            words[i] +=
                start + (words[i] < strings ? EXTRAS_OFFSET - extras : STRINGS_OFFSET - strings);
    memcpy(area, words, size);
    return true;
}

void stack_fix(Tracee *tracee, Guest *guest)
{
    uint64_t fields[FIELD_COUNT];

    if (!read_stat(tracee->id, fields))
        return;

    /* The program's path comes last, and may reach into one more page. */
    const uint64_t from = tracee->registers.rsp, page_end = (fields[ENV_END] + PAGE) / PAGE * PAGE;
    const uint64_t top = page_end + (space_read(guest->space, page_end, &(char){0}, 1) ? PAGE : 0);

    if (top - from > AREA_SIZE)
        return;

    OWNED uint64_t *words = xcalloc(AREA_SIZE, 1);
    OWNED uint8_t *area = xcalloc(AREA_SIZE, 1);

    if (space_read(guest->space, from, words, top - from) &&
        lay_out(words, from, fields[ARG_START], top, area) &&
        space_write(guest->space, top - AREA_SIZE, area,
                    STRINGS_OFFSET + top - fields[ARG_START])) {
        tracee->registers.rsp = top - AREA_SIZE;
        tell_kernel(tracee, guest, fields, top - AREA_SIZE + STRINGS_OFFSET - fields[ARG_START]);
    }
}
