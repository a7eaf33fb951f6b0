#include "lib/model/lineage.h"

#include "lib/isa/field.h"
#include "lib/model/patch_file.h"
#include "lib/text.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

enum { FOLDER_LIMIT = 32 };

#define EXTENSION ".tsv"

/* The tables of names. The last two lead from one name to another. */
enum { CPUS, MACHINES, RELATIVES, NAME_TABLES };
static const struct {
    const char *file, *header;
} name_tables[] = {{"cpus", CPUS_HEADER}, {"machines", "cpu\tcore"}, {"relatives", "cpu\tborrows"}};

/* Those of $UOPKIT_CORES, and last that of the shipped patches. */
typedef struct {
    const char *folders[FOLDER_LIMIT + 1];
    size_t count;
} SearchPath;

/* The rows of the kind `core` that a file starts with; NULL where there is none. */
enum { FROM, FROM_UNFITTED, TABLES, LLVM, CHECKED, MACHINE, HEADING_FIELDS };
typedef struct {
    const char *values[HEADING_FIELDS];
    Place start; /* of the row that says what the core starts from */
} Heading;

static char *lower_case(Arena *arena, const char *text)
{
    char *copy = arena_strdup(arena, text);

    for (char *p = copy; *p; p++)
        *p = (char)tolower((unsigned char)*p);
    return copy;
}

/* Cuts the extension off a file's name; false if it has another. */
static bool cut_extension(char *name)
{
    char *dot = strrchr(name, '.');
    const bool has_it = dot && !strcmp(dot, EXTENSION);

    if (has_it)
        *dot = '\0';
    return has_it;
}

static SearchPath search_path(Arena *arena)
{
    const char *setting = getenv("UOPKIT_CORES");
    char *rest = arena_strdup(arena, setting ? setting : "");
    SearchPath path = {0};
    SCOPED(buf_free) Buf shipped = {0};

    for (const char *folder; (folder = next_word(&rest, ":"));) {
        if (path.count == FOLDER_LIMIT)
            die("UOPKIT_CORES has more than %d folders", FOLDER_LIMIT);
        path.folders[path.count++] = folder;
    }
    models_path(&shipped, ".", "patches");
    path.folders[path.count++] = arena_strdup(arena, shipped.data);
    return path;
}

/* False if there is no such table. Those that lead to other names go with the cores, so a folder
 * that has older cores of its own does not take them over. */
static bool open_names(Table *table, int which)
{
    SCOPED(buf_free) Buf path = {0};

    if (which != CPUS) {
        models_path(&path, ".", "patches");
        buf_printf(&path, "/../%s" EXTENSION, name_tables[which].file);
        if (access(path.data, F_OK) != 0)
            return false;
    }
    table_open(table, ".", name_tables[which].file, name_tables[which].header);
    return true;
}

static const char *look_up(int which, const char *cpu, Arena *arena)
{
    SCOPED(table_close) Table table = {0};

    if (strchr(cpu, '\t') || !open_names(&table, which))
        return NULL;
    return table_value(&table, cpu, arena);
}

static Heading read_heading(const char *path, Arena *arena)
{
    static const char *const fields[] = {"from", "from_unfitted", "tables",
                                         "llvm", "checked",       "machine"};
    Heading heading = {0};
    PatchFile file;

    patch_file_open(&file, path);
    while (patch_file_row(&file) && !strcasecmp(file.row[PATCH_KIND], "core")) {
        const char *value = file.row[PATCH_VALUE];
        if (*file.row[PATCH_NAME] || !*value)
            die_at(file.lines.at, "a core row has an empty name, then a field and its value");
        const int field = need_name((RowPlace){.at = file.lines.at}, file.row[PATCH_FIELD], fields,
                                    COUNT(fields), "core field");
        if (field <= TABLES && heading.start.line)
            die_at(file.lines.at, "line %lu says already what the core starts from",
                   heading.start.line);
        if (field <= TABLES)
            heading.start = file.lines.at;
        heading.values[field] =
            field >= CHECKED ? arena_strdup(arena, value) : lower_case(arena, value);
    }
    lines_close(&file.lines);
    return heading;
}

/* A walk from a CPU up to LLVM's tables. */
typedef struct {
    Lineage *lineage;
    const char *arch;
    Arena *arena;
    SearchPath path;
    const Table *cpus;
    const char *name;    /* the next CPU to look for; NULL at the end */
    const char *file;    /* its file, if that was given by path */
    size_t first_folder; /* where to start looking for it */
    bool fitted;
    Place asked_at; /* the row that names it */
} Walk;

static bool find_llvm_cpu(const Walk *walk, const char *cpu, LlvmCpu *found)
{
    char *fields[3];
    bool known = false;

    for (Cursor row = table_find(walk->cpus, cpu);
         !strchr(cpu, '\t') && cursor_next(&row, walk->arena, fields, COUNT(fields));) {
        if (!known || (walk->arch && !strcmp(walk->arch, fields[1])))
            *found = (LlvmCpu){fields[0], fields[1], fields[2]};
        known = true;
    }
    return known;
}

/* The path of FOLDER/NAME.tsv, or NULL if there is no such file. */
static const char *file_in(const Walk *walk, size_t folder, const char *name)
{
    const char *path =
        arena_printf(walk->arena, "%s/%s" EXTENSION, walk->path.folders[folder], name);

    return access(path, F_OK) == 0 ? path : NULL;
}

static bool find_file(const Walk *walk, CoreFile *file, size_t *folder)
{
    *file = (CoreFile){walk->file, false};
    for (*folder = walk->first_folder; !file->path && *folder < walk->path.count; ++*folder)
        *file = (CoreFile){file_in(walk, *folder, walk->name), *folder + 1 == walk->path.count};
    return file->path;
}

/* NAME-fitted.tsv beside NAME.tsv is applied after it. */
static void add_files(Walk *walk, CoreFile file)
{
    Lineage *lineage = walk->lineage;
    char *stem = arena_strdup(walk->arena, file.path);

    cut_extension(stem);
    const char *fitted = arena_printf(walk->arena, "%s-fitted" EXTENSION, stem);
    if (walk->fitted && access(fitted, F_OK) == 0)
        lineage->files[lineage->nfiles++] = (CoreFile){fitted, file.shipped};
    lineage->files[lineage->nfiles++] = file;
}

/* False if there is no such file, or only a shipped patch that others include. */
static bool step_by_file(Walk *walk, bool known)
{
    Lineage *lineage = walk->lineage;
    CoreFile file;
    size_t next_folder;

    if (!find_file(walk, &file, &next_folder))
        return false;
    const Heading heading = read_heading(file.path, walk->arena);
    const char *const *values = heading.values;
    const char *parent = values[FROM] ? values[FROM] : values[FROM_UNFITTED];
    const char *tables = values[TABLES] ? values[TABLES] : walk->name;
    if (!heading.start.line && !file.shipped)
        die_at((Place){file.path, 0}, "a core's first row names what it starts from, as in "
                                      "\"core, no name, from, skylake\"; -p takes a patch");
    if (!heading.start.line && !known)
        return false;
    if (!lineage->name) {
        lineage->name = walk->name;
        lineage->machine = values[MACHINE];
        lineage->checked = values[CHECKED] ? values[CHECKED] : "";
    }
    if (!lineage->llvm.cpu && values[LLVM])
        find_llvm_cpu(walk, values[LLVM], &lineage->llvm);
    if (!parent && !find_llvm_cpu(walk, tables, &lineage->tables))
        die_at((Place){file.path, 0}, "the tables in %s have no CPU \"%s\"", models_folder(),
               tables);
    add_files(walk, file);
    /* A core that starts from its own name means the next of that name on the path. */
    walk->first_folder = parent && !strcmp(parent, walk->name) ? next_folder : 0;
    walk->name = parent;
    walk->file = NULL;
    walk->fitted = !values[FROM_UNFITTED];
    walk->asked_at = heading.start;
    return true;
}

/* A model that has no patch of its own gets that of its architecture. */
static void end_at_tables(Walk *walk, LlvmCpu llvm)
{
    Lineage *lineage = walk->lineage;
    const char *path = file_in(walk, walk->path.count - 1, llvm.arch);

    if (path)
        lineage->files[lineage->nfiles++] = (CoreFile){path, true};
    if (!lineage->name)
        lineage->name = llvm.model;
    lineage->tables = llvm;
    walk->name = NULL;
}

static bool step(Walk *walk)
{
    Lineage *lineage = walk->lineage;
    LlvmCpu llvm;
    const bool known = find_llvm_cpu(walk, walk->name, &llvm);

    if (lineage->nnames == LINEAGE_LIMIT)
        die_at(walk->asked_at, "%s derives from more than %d CPUs; is there a cycle?", lineage->cpu,
               LINEAGE_LIMIT - 1);
    lineage->names[lineage->nnames++] = walk->name;
    if (known && !lineage->llvm.cpu)
        lineage->llvm = llvm;
    if (step_by_file(walk, known))
        return true;
    const char *core = look_up(MACHINES, walk->name, walk->arena);
    const char *relative = core ? core : look_up(RELATIVES, walk->name, walk->arena);
    if (core && walk->name == lineage->core)
        lineage->core = core;
    if (!relative && !known)
        return false;
    walk->first_folder = 0;
    if (relative || strcmp(llvm.model, walk->name) != 0)
        walk->name = relative ? relative : llvm.model;
    else
        end_at_tables(walk, llvm);
    return true;
}

static void report_unknown(const Walk *walk, const char *cpu, Buf *why)
{
    Nearest nearest = {.word = walk->name};
    SCOPED(map_free) Map names = {0};

    cpu_names(&names);
    for (size_t i = 0; i < names.count; i++)
        nearest_offer(&nearest, names.entries[i].key, names.entries[i].length);
    buf_printf(why, "no model for the CPU \"%s\"", walk->asked_at.file ? walk->name : cpu);
    nearest_suggest(&nearest, why);
    if (walk->asked_at.file)
        die_at(walk->asked_at, "%s", buf_text(why));
}

bool lineage_find(const char *cpu, const char *arch, bool fitted, Arena *arena, Lineage *lineage,
                  Buf *why)
{
    const char *slash = strrchr(cpu, '/');
    char *name = lower_case(arena, slash ? slash + 1 : cpu);
    SCOPED(table_close) Table cpus = {0};
    Walk walk = {lineage, arch, arena, search_path(arena), &cpus, .name = name};

    if (slash) {
        walk.file = arena_strdup(arena, cpu);
        if (!cut_extension(name) || access(cpu, R_OK) != 0) {
            buf_printf(why, "cannot read the core \"%s\", or its name does not end in .tsv", cpu);
            return false;
        }
    }
    open_names(&cpus, CPUS);
    walk.fitted = fitted && !getenv(UNFITTED_SETTING);
    *lineage = (Lineage){.cpu = walk.name, .core = walk.name, .checked = ""};
    while (walk.name) {
        if (!step(&walk)) {
            report_unknown(&walk, cpu, why);
            return false;
        }
    }
    if (!lineage->llvm.cpu)
        lineage->llvm = lineage->tables;
    if (!strcmp(lineage->llvm.model, lineage->tables.model))
        lineage->tables = lineage->llvm;
    if (arch && strcmp(arch, lineage->tables.arch) != 0) {
        buf_printf(why, "%s is a CPU for %s code, not for %s", lineage->cpu, lineage->tables.arch,
                   arch);
        return false;
    }
    return true;
}

void cpu_names(Map *names)
{
    SCOPED(arena_free) Arena arena = {0};
    const SearchPath path = search_path(&arena);

    for (int which = 0; which < NAME_TABLES; which++) {
        SCOPED(table_close) Table table = {0};
        size_t length;

        if (!open_names(&table, which))
            continue;
        Cursor rows = table_scan(&table, "");
        for (const char *row; (row = cursor_line(&rows, &length));)
            map_add(names, row, strcspn(row, "\t\n"));
    }
    for (size_t i = 0; i < path.count; i++) {
        DIR *folder = opendir(path.folders[i]);
        for (const struct dirent *entry; folder && (entry = readdir(folder));) {
            char *name = arena_strdup(&arena, entry->d_name);
            if (cut_extension(name) && !strcmp(name, lower_case(&arena, name)) &&
                patch_file_is_core(arena_printf(&arena, "%s/%s", path.folders[i], entry->d_name)))
                map_intern(names, name);
        }
        if (folder)
            closedir(folder);
    }
}
