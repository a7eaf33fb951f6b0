#include "lib/model/host.h"

#include "lib/model/store.h"

#include <ctype.h>
#include <stdlib.h>

#define HOSTS_HEADER "cpu\tcpuinfo"

static const char *fact(const Map *facts, const char *name)
{
    return map_get(facts, TEXT_KEY(name));
}

/* The "name : value" lines of the next processor, up to a blank line; false at the end. */
static bool read_processor(FILE *file, Map *facts, Arena *arena)
{
    OWNED char *line = NULL;
    size_t room = 0;

    while (getline(&line, &room, file) > 0) {
        line[strcspn(line, "\r\n")] = '\0';
        if (!*line && facts->count)
            break;
        size_t length = strcspn(line, ":");
        const char *value = line + length + strspn(line + length, ": ");
        while (length && strchr(" \t", line[length - 1]))
            length--;
        if (length)
            map_add(facts, line, length)->value = arena_strdup(arena, value);
    }
    return facts->count;
}

/* A choice is one of the value's words, or a range of numbers such as 16-31. */
static bool fits_choice(const char *value, char *choice)
{
    char *dash = strchr(choice, '-');
    int64_t least, most, number;

    if (has_word(value, choice))
        return true;
    if (!dash)
        return false;
    *dash = '\0';
    return parse_int(choice, 0, INT64_MAX, &least) && parse_int(dash + 1, 0, INT64_MAX, &most) &&
           parse_int(value, least, most, &number);
}

/* A rule is "name=choice choice;name=choice", and each name must have one of its choices. */
static bool fits_rule(const Map *facts, char *rule)
{
    for (char *choices; (choices = next_word(&rule, ";"));) {
        const char *name = next_word(&choices, "=");
        const char *value = name ? fact(facts, name) : NULL;
        bool fits = false;

        for (char *choice; value && !fits && (choice = next_word(&choices, " "));)
            fits = fits_choice(value, choice);
        if (!fits)
            return false;
    }
    return true;
}

/* The cores of the first rule that fits, or NULL. It names a big and a little one where all the
 * processors of a hybrid look alike. */
static char *cores_of(const Table *hosts, const Map *facts, Arena *arena)
{
    char *fields[2];

    for (Cursor rows = table_scan(hosts, ""); cursor_next(&rows, arena, fields, COUNT(fields));)
        if (fits_rule(facts, fields[1]))
            return fields[0];
    return NULL;
}

/* Reads up to that processor. All that name a vendor_id look alike, and the kernel is slow to list
 * them. */
static void find_processor(const char *cpuinfo, size_t number, Map *facts, Arena *arena)
{
    FILE *file = fopen(cpuinfo, "r");

    while (file && read_processor(file, facts, arena) && !fact(facts, "vendor_id") &&
           fact(facts, "processor") && strtoul(fact(facts, "processor"), NULL, 10) < number)
        map_free(facts);
    if (file)
        fclose(file);
}

const char *host_core(const char *cpuinfo, size_t processor, bool is_little, Arena *arena)
{
    SCOPED(map_free) Map facts = {0};
    SCOPED(table_close) Table hosts = {0};

    find_processor(cpuinfo, processor, &facts, arena);
    table_open(&hosts, ".", "hosts", HOSTS_HEADER);
    char *cores = cores_of(&hosts, &facts, arena);
    const char *big = cores ? next_word(&cores, " ") : NULL;

    return big && is_little && *cores ? cores : big;
}

const char *host_identity(const char *cpuinfo, Arena *arena)
{
    static const char *const names[] = {"vendor_id",   "cpu family",      "model",
                                        "stepping",    "CPU implementer", "CPU part",
                                        "CPU variant", "CPU revision"};
    SCOPED(map_free) Map facts = {0};
    SCOPED(buf_free) Buf text = {0};

    find_processor(cpuinfo, 0, &facts, arena);
    for (size_t i = 0; i < COUNT(names); i++)
        if (fact(&facts, names[i]))
            buf_printf(&text, "%s%s", text.length ? "-" : "", fact(&facts, names[i]));
    for (size_t i = 0; i < text.length; i++)
        text.data[i] = isalnum((unsigned char)text.data[i]) ? (char)tolower(text.data[i]) : '-';
    if (fact(&facts, "microcode"))
        buf_printf(&text, " microcode %s", fact(&facts, "microcode"));
    return arena_strdup(arena, buf_text(&text));
}

bool host_saved_core(const char *identity, Buf *path)
{
    const char *config = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");

    if (config && *config == '/')
        buf_puts(path, config);
    else if (home && *home)
        buf_printf(path, "%s/.config", home);
    else
        return false;
    buf_printf(path, "/uopkit/native-%.*s.tsv", (int)strcspn(identity, " "), identity);
    return true;
}

/* The micro-ops in flight, and then the width, tell a big core from a little one. */
static int size_of_core(const char *cpu)
{
    SCOPED(buf_free) Buf why = {0};
    Model *model = core_open(cpu, NULL, false, &why);

    if (!model)
        return -1;
    const int *params = model->params;
    const int window =
        params[PARAM_REORDER_BUFFER] ? params[PARAM_REORDER_BUFFER] : params[PARAM_MICRO_OP_BUFFER];
    const int size = window * 100 + params[PARAM_DISPATCH_WIDTH];

    model_close(model);
    return size;
}

/* Of two that share a model the later is taken, since Linux lists the little cores first. */
static size_t choose_big_core(const Map *cores)
{
    SCOPED(buf_free) Buf others = {0};
    size_t biggest = 0;
    int most = -1;

    for (size_t i = 0; i < cores->count; i++) {
        const int size = size_of_core(cores->entries[i].key);
        if (size >= most) {
            most = size;
            biggest = i;
        }
    }
    for (size_t i = 0; i < cores->count; i++)
        if (i != biggest)
            buf_printf(&others, "%s%s", others.length ? " or " : "", cores->entries[i].key);
    warn_at(NOWHERE, "this CPU is of a hybrid kind: taking its big core, %s; -m %s takes a smaller",
            cores->entries[biggest].key, buf_text(&others));
    return biggest;
}

const char *host_cpu(const char *cpuinfo, Arena *arena)
{
    FILE *file = fopen(cpuinfo, "r");
    SCOPED(map_free) Map facts = {0}, cores = {0};
    SCOPED(arena_free) Arena scratch = {0};
    SCOPED(table_close) Table hosts = {0};

    table_open(&hosts, ".", "hosts", HOSTS_HEADER);
    for (bool more = file; more && read_processor(file, &facts, &scratch);) {
        char *names = cores_of(&hosts, &facts, &scratch);
        for (const char *cpu; names && (cpu = next_word(&names, " "));)
            map_intern(&cores, cpu);
        more = !fact(&facts, "vendor_id");
        map_free(&facts);
        arena_reset(&scratch);
    }
    if (file)
        fclose(file);
    if (!cores.count)
        die("cannot tell this machine's CPU from %s: name one with -m (simulate -l lists them)",
            cpuinfo);
    return arena_strdup(arena, cores.entries[cores.count > 1 ? choose_big_core(&cores) : 0].key);
}
