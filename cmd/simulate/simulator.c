#include "simulator.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_ITERATIONS = 100 };

/* What -L takes from the shipped patches: it counts work, and changes no cycle. */
static const char *const work_fields[] = {"width",          "flops",   "lanes",
                                          "scalable_lanes", "gathers", NULL};

static void open_model(Simulator *simulator, Cpu *cpu, const char *arch)
{
    const Options *options = simulator->options;

    buf_clear(&simulator->error);
    cpu->model = options->as_llvm
                     ? model_open(cpu->name, *arch ? arch : NULL, &simulator->error)
                     : model_open_core(cpu->name, *arch ? arch : NULL, true, &simulator->error);
    if (!cpu->model) {
        cpu->error = arena_strdup(&simulator->arena, buf_text(&simulator->error));
        return;
    }
    cpu->name = cpu->model->cpu;
    cpu->borrows = strcmp(cpu->model->core, cpu->model->name) != 0;
    if (options->as_llvm)
        model_patch_facts(cpu->model, work_fields);
    for (size_t i = 0; i < options->npatches; i++)
        model_patch(cpu->model, options->patches[i]);
    for (Param param = 0; param < PARAM_COUNT; param++)
        if (options->params[param].given)
            cpu->model->params[param] = options->params[param].value;
    cpu->machine = machine_open(cpu->model, options->as_llvm);
    cpu->effects = effects_new(cpu->machine);
    cpu->analyst =
        analyst_new(cpu->effects, simulator->engine, &simulator->plan, &simulator->bounds);
}

static Cpu *cached_cpu(Simulator *simulator, const char *name, const char *arch)
{
    Buf *key = &simulator->error;

    buf_clear(key);
    buf_add(key, name, strlen(name) + 1);
    buf_puts(key, arch);
    MapEntry *entry = map_add(&simulator->cpus, key->data, key->length);
    if (!entry->value) {
        Cpu *cpu = entry->value = arena_alloc(&simulator->arena, 1, sizeof *cpu);
        cpu->name = entry->key;
        open_model(simulator, cpu, arch);
    }
    return entry->value;
}

const Cpu *simulator_cpu(Simulator *simulator, const char *name, const char *arch)
{
    Cpu *cpu = cached_cpu(simulator, name, "");

    if (*arch && (!cpu->model || strcmp(isa_name(cpu->model->isa), arch) != 0))
        cpu = cached_cpu(simulator, name, arch);
    if (cpu->borrows)
        warn_at(NOWHERE, "%s has no model of its own and borrows that of %s", cpu->name,
                cpu->model->name);
    cpu->borrows = false;
    return cpu;
}

void simulator_open(Simulator *simulator, const Options *options)
{
    *simulator = (Simulator){.options = options, .engine = engine_new()};
    simulator->observer.stamp_limit = options->timeline_iterations;
    simulator->observer.timeline_cycles = options->timeline_cycles;
    for (size_t i = 0; i < options->ncpus; i++) {
        const Cpu *cpu = cached_cpu(simulator, options->cpus[i], "");
        if (cpu->error)
            die("%s; -l lists the CPUs", cpu->error);
    }
}

void simulator_close(Simulator *simulator)
{
    for (size_t i = 0; i < simulator->cpus.count; i++) {
        const Cpu *cpu = simulator->cpus.entries[i].value;
        if (cpu->machine) {
            analyst_free(cpu->analyst);
            effects_free(cpu->effects);
            machine_free(cpu->machine);
        }
        if (cpu->model)
            model_close(cpu->model);
    }
    map_free(&simulator->cpus);
    arena_free(&simulator->arena);
    free(simulator->instructions);
    plan_free(&simulator->plan);
    engine_free(simulator->engine);
    observer_free(&simulator->observer);
    graph_free(&simulator->bounds.graph);
    buf_free(&simulator->error);
    buf_free(&simulator->skips);
}

/* On failure, simulator->error says why. */
static bool resolve_region(Simulator *simulator, const Cpu *cpu, size_t *count, Report *report)
{
    Extensions *extensions = simulator->options->as_llvm ? NULL : cpu->analyst->extensions;
    const Region *region = report->input;
    Buf *why = &simulator->error;

    RESERVE(simulator->instructions, simulator->instructions_room, region->count + 1);
    for (size_t i = 0; i < region->count; i++) {
        const InstructionRow *row = &region->rows[i];
        if (row_resolve(row, cpu->machine, extensions, &simulator->instructions[*count], why)) {
            ++*count;
            continue;
        }
        if (!simulator->options->skip || (!*count && i + 1 == region->count))
            return false;
        if (report->skipped++ < SKIPS_NAMED)
            buf_printf(&simulator->skips, "%s: skipped instruction %lld: %s%c", report->region,
                       (long long)row->index, buf_text(why), '\0');
        buf_clear(why);
    }
    if (!region->count)
        buf_puts(why, "there are no instructions");
    return region->count > 0;
}

/* Hex that ends in a backward branch is a loop too, so only -u forces the other case. */
static RunAs run_as_of(const Options *options, const Region *region)
{
    const char *repeat = region_field(region, COLUMN_REPEAT);

    if (options->run_as != RUN_AUTO)
        return options->run_as;
    return !strcmp(repeat, "loop") ? RUN_LOOP : !strcmp(repeat, "once") ? RUN_ONCE : RUN_AUTO;
}

static void run_plan(Simulator *simulator, const Cpu *cpu, unsigned needs, Report *report)
{
    const Options *options = simulator->options;
    Observer *observer = &simulator->observer;
    const bool once = report->plan->single_pass;
    const Run run = {
        .iterations =
            needs & (NEEDS_RUN | OBSERVE_ANY | (once ? NEEDS_BOUNDS : 0)) ? report->iterations : 0,
        .steady = needs & NEEDS_BOUNDS && !once,
        .plain = !options->shortcuts,
        .observer = needs & OBSERVE_ANY ? observer : NULL,
    };

    observer->wants = needs & OBSERVE_ANY;
    if (needs & OBSERVE_STAMPS &&
        observer_stamped(observer, run.iterations) * (int64_t)report->plan->ninstructions >
            STAMP_LIMIT) {
        buf_printf(&simulator->error, "the timeline would pass %d rows: set -o timeline-iterations",
                   STAMP_LIMIT);
        return;
    }
    if (run.iterations || run.steady)
        report->outcome = engine_run(simulator->engine, report->plan, &run);
    if (report->outcome.gave_up) {
        buf_printf(&simulator->error, "the run would visit over %lld ops and cycles: lower -i",
                   (long long)WORK_LIMIT);
    } else if (needs & NEEDS_BOUNDS) {
        report->outcome.steady =
            once ? (double)report->outcome.cycles
                 : pace_when_full(&simulator->bounds, &simulator->plan, report->outcome.steady);
        settle_wakeups(&simulator->bounds, &simulator->plan, report->outcome.steady);
        bounds_compute(&cpu->effects->stages, report->plan, report->outcome.steady,
                       &simulator->bounds);
        if (report->outcome.estimated)
            report->outcome.steady = simulator->bounds.steady;
    }
}

Report simulator_run(Simulator *simulator, const Cpu *cpu, const Region *region, unsigned needs)
{
    const Options *options = simulator->options;
    const RunAs run_as = run_as_of(options, region);
    const int64_t usual = run_as == RUN_ONCE ? 1 : DEFAULT_ITERATIONS;
    size_t count = 0;
    Report report = {
        .region = region_field(region, COLUMN_REGION),
        .cpu = cpu->name,
        .hardware = cpu->model ? cpu->model->hardware : cpu->name,
        .error = cpu->error ? cpu->error : region->error,
        .input = region,
        .detailed =
            options->details && strcmp(region_field(region, COLUMN_REPEAT), "unrolled") != 0,
        .iterations = options->iterations ? options->iterations : usual,
        .observer = &simulator->observer,
        .bounds = &simulator->bounds,
        .analyst = cpu->analyst,
    };

    if (report.error)
        return report;
    buf_clear(&simulator->error);
    buf_clear(&simulator->skips);
    if (region->count > REGION_LIMIT) {
        buf_printf(&simulator->error, "there are more than %d instructions", REGION_LIMIT);
    } else if (resolve_region(simulator, cpu, &count, &report)) {
        plan_region(&simulator->plan, cpu->effects, simulator->instructions, count, run_as);
        simulator->plan.single_pass =
            run_as == RUN_ONCE && report.iterations == 1 && !region->is_point;
        report.plan = &simulator->plan;
        run_plan(simulator, cpu, needs, &report);
        cpu->analyst->run_as = run_as;
        cpu->analyst->cycles = report.outcome.steady;
    }
    report.error = buf_text(&simulator->error);
    report.skips = buf_text(&simulator->skips);
    return report;
}
