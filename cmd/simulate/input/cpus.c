#include "cpus.h"

#include "lib/map.h"
#include "lib/model/model.h"
#include "lib/model/table.h"
#include "lib/text.h"
#include "lib/tsv.h"

#include <stdlib.h>
#include <string.h>

void cpus_list(void)
{
    TsvOut out = tsv_writer(stdout);
    Arena arena = {0};
    Table table;
    char *fields[3];

    table_open(&table, ".", "cpus", CPUS_HEADER);
    puts(CPUS_HEADER);
    for (Cursor rows = table_scan(&table, ""); cursor_next(&rows, &arena, fields, COUNT(fields));)
        tsv_put_row(&out, (const char *const *)fields, COUNT(fields));
    table_close(&table);
    arena_free(&arena);
}

/* The "name : value" lines of the first processor. */
static void read_cpuinfo(const char *path, Map *facts, Arena *arena)
{
    FILE *file = fopen(path, "r");
    char *line = NULL;
    size_t room = 0;

    while (file && getline(&line, &room, file) > 1) {
        size_t length = strcspn(line, ":");
        char *value = line + length + strspn(line + length, ": ");

        value[strcspn(value, "\n")] = '\0';
        while (length && strchr(" \t", line[length - 1]))
            length--;
        map_add(facts, line, length)->value = arena_strdup(arena, value);
    }
    free(line);
    if (file)
        fclose(file);
}

/* A choice is the text itself, or a range of numbers such as 16-31. */
static bool fits_choice(const char *value, char *choice)
{
    char *dash = strchr(choice, '-');
    int64_t least, most, number;

    if (!strcmp(value, choice))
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
        const MapEntry *fact = name ? map_find(facts, name, strlen(name)) : NULL;
        bool fits = false;

        for (char *choice; fact && !fits && (choice = next_word(&choices, " "));)
            fits = fits_choice(fact->value, choice);
        if (!fits)
            return false;
    }
    return true;
}

const char *host_cpu(const char *cpuinfo, Arena *arena)
{
    const char *cpu = NULL;
    Map facts = {0};
    Table table;
    char *fields[2];

    read_cpuinfo(cpuinfo, &facts, arena);
    table_open(&table, ".", "hosts", "cpu\tcpuinfo");
    for (Cursor rows = table_scan(&table, "");
         !cpu && cursor_next(&rows, arena, fields, COUNT(fields));)
        if (fits_rule(&facts, fields[1]))
            cpu = fields[0];
    table_close(&table);
    map_free(&facts);
    if (!cpu)
        die("cannot tell this machine's CPU from %s: name one with -m (-l lists them)", cpuinfo);
    return cpu;
}
