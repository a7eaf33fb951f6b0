/* Properties of the idealized pressure and of the fits, over every class of every model. */
#include "lib/fit/estimate/estimate.h"
#include "random.h"

#include <math.h>
#include <string.h>

enum { CLASS_LIMIT = 8192, SAMPLE_ONE_IN = 60 };

typedef struct {
    uint64_t random;
    size_t classes, fits, missed;
} Totals;

static void require(bool holds, const Model *model, const SchedClass *class, const char *what)
{
    if (!holds)
        fail_at(NOWHERE, "%s, class %u: %s", model->cpu, class->id, what);
}

static void check_pressure(const Model *model, const SchedClass *class, const Ports *ports)
{
    double pressure[RESOURCE_LIMIT], spent = 0, seen = 0;
    int own[RESOURCE_LIMIT];

    class_own_cycles(model, class, own);
    idealize_pressure(model, ports, pressure);
    for (size_t i = 0; i < model->nresources; i++) {
        const Resource *resource = &model->resources[i];
        for (int whole = (int)i; whole >= 0; whole = model->resources[whole].super)
            spent += own[i];
        seen += resource->members ? 0 : pressure[i];
        require(pressure[i] >= own[i] - 1e-6, model, class, "a resource lost its own cycles");
    }
    require(fabs(spent - seen) < 1e-6, model, class, "the pressure does not add up to the cycles");
}

/* With a counter on every port, the counts of one class must be reached from another's entry. */
static void check_fit(const Model *model, const Ports *truth, const Ports *start, Totals *totals)
{
    double pressure[RESOURCE_LIMIT], counts[COUNTER_LIMIT];
    Counters counters = {0};

    idealize_pressure(model, truth, pressure);
    for (size_t i = 0; i < model->nresources; i++) {
        if (!model->resources[i].members) {
            counts[counters.count] = pressure[i] + 0.02 * random_unit(&totals->random) - 0.01;
            counters.list[counters.count++] = (Counter){"", COUNTS_CYCLES, UINT64_C(1) << i};
        }
    }
    const ClassEntry entry = {.model = (Model *)model};
    const Point like = {.snippet.entry = &entry, .counters = &counters};
    const Ports fitted = ports_for_counts(&like, start, counts);
    totals->fits++;
    totals->missed += counts_misfit(model, &fitted, &counters, counts) > 0.1;
}

static void check_model(Model *model, Totals *totals)
{
    Ports previous = {0};
    PortMap map;

    port_map_open(&map, model, 0, true);
    for (unsigned id = 0; id < CLASS_LIMIT; id++) {
        const SchedClass *class = model_class(model, (uint16_t)id);
        if (!class->valid)
            continue;
        totals->classes++;
        const Ports own = ports_of_class(model, class);
        check_pressure(model, class, &own);
        require(fabs(ports_throughput(&map, &own) - class_rthroughput(model, class)) < 1e-6, model,
                class, "the throughput of its own cycles is not the class's");
        if (!random_below(&totals->random, SAMPLE_ONE_IN))
            check_fit(model, &own, &previous, totals);
        previous = own;
    }
}

int main(void)
{
    Totals totals = {.random = 1};
    Table cpus;
    Arena arena = {0};
    Buf why = {0};
    char *fields[3];

    diag_init("schedcheck-pressure");
    table_open(&cpus, ".", "cpus", CPUS_HEADER);
    for (Cursor row = table_scan(&cpus, ""); cursor_next(&row, &arena, fields, 3);) {
        if (strcmp(fields[0], fields[2]) != 0)
            continue;
        Model *model = model_open(fields[0], fields[1], &why);
        if (!model)
            die("%s", buf_text(&why));
        check_model(model, &totals);
        model_close(model);
    }
    printf("%zu classes; %zu of %zu port fits missed\n", totals.classes, totals.missed,
           totals.fits);
    if (totals.fits < 100 || totals.missed > totals.fits / 50)
        fail_at(NOWHERE, "too few port fits succeeded");
    table_close(&cpus);
    arena_free(&arena);
    return finish(STATUS_DONE);
}
