#include "machine.h"

#include <stdlib.h>

enum { UNKNOWN_LATENCY = 100 }; /* llvm-mca's guess */

static void describe_ports(Machine *machine)
{
    const Model *model = machine->model;

    machine->nports = (int)model->nresources;
    for (int r = 0; r < machine->nports; r++) {
        const Resource *resource = &model->resources[r];
        Port *port = &machine->ports[r];

        *port = (Port){.name = resource->name, .buffer = resource->buffer};
        if (resource->buffer == 0)
            machine->hazards |= bit_at(r);
        if (resource->roles & ROLE_SLOW_WAKEUP)
            machine->slow_wakeup |= resource->members ? resource->members : bit_at(r);
        if (resource->members) {
            port->group = true;
            if (resource->roles & ROLE_ASSIGNED && !machine->as_llvm) {
                machine->assigned |= bit_at(r);
                machine->assignable |= resource->members;
                machine->alternating |= resource->roles & ROLE_ALTERNATING ? resource->members : 0;
            }
            port->members = port->choices = resource->members;
            for (uint64_t rest = resource->members; rest; rest &= rest - 1)
                port->units += (int)model->resources[lowest_bit(rest)].units;
            continue;
        }
        port->members = bit_at(r);
        port->units = (int)resource->units;
        port->choices = port->units ? UINT64_MAX >> (64 - port->units) : 0;
        port->first_pipe = machine->npipes;
        machine->npipes += port->units;
        machine->kinds |= bit_at(r);
        machine->several |= port->units > 1 ? bit_at(r) : 0;
    }
}

/* The parts of a register are renamed with it, unless a file has named them already. */
static void assign_file(Machine *machine, int file, const RegisterCost *cost)
{
    for (size_t i = 0; i < cost->registers.count; i++) {
        const RegId reg = cost->registers.ids[i];
        Renaming *whole = &machine->registers[reg];

        whole->whole = reg;
        whole->file = (uint8_t)file;
        whole->cost = (uint8_t)cost->cost;
        whole->eliminates_moves = cost->eliminates_moves;
        for (size_t j = 0; j < whole->subs.count; j++) {
            Renaming *part = &machine->registers[whole->subs.ids[j]];
            if (part->file)
                continue;
            part->whole = reg;
            part->file = whole->file;
            part->cost = whole->cost;
        }
    }
}

static void describe_registers(Machine *machine)
{
    const Model *model = machine->model;

    machine->first_pseudo = (RegId)isa_register_count(model->isa);
    machine->nregisters = (size_t)machine->first_pseudo + PSEUDO_REGISTERS;
    machine->registers = xcalloc(machine->nregisters, sizeof *machine->registers);
    for (size_t reg = 0; reg < machine->nregisters; reg++)
        machine->registers[reg].whole = (RegId)reg;
    for (RegId reg = 1; reg < machine->first_pseudo; reg++) {
        const Register *known = isa_register(model->isa, reg);
        machine->registers[reg].subs = known->subs;
        machine->registers[reg].supers = known->supers;
        machine->registers[reg].cost = 1;
    }

    if (model->nregister_files >= FILE_LIMIT)
        die("the model %s has more than %d register files", model->name, FILE_LIMIT - 1);
    machine->nfiles = (int)model->nregister_files + 1;
    machine->file_sizes[0] = machine->params[PARAM_PHYSICAL_REGISTERS];
    for (int file = 1; file < machine->nfiles; file++) {
        const RegisterFile *described = &model->register_files[file - 1];
        machine->file_sizes[file] = (int)described->size;
        for (size_t i = 0; i < described->ncosts; i++)
            assign_file(machine, file, &described->costs[i]);
    }
}

static int either(int wanted, int otherwise)
{
    return wanted > 0 ? wanted : otherwise;
}

static int queue_size(const Model *model, int resource)
{
    return resource < 0 ? 0 : MAX(model->resources[resource].buffer, 0);
}

Machine *machine_open(Model *model, bool as_llvm)
{
    Machine *machine = xcalloc(1, sizeof *machine);
    const int *params = model->params;
    const int width = either(params[PARAM_DISPATCH_WIDTH], 1);

    machine->model = model;
    memcpy(machine->params, params, sizeof machine->params);
    machine->as_llvm = as_llvm;
    machine->times_calls = as_llvm || params[PARAM_CALL_LATENCY] >= 0;
    if (params[PARAM_CALL_LATENCY] < 0)
        machine->params[PARAM_CALL_LATENCY] = UNKNOWN_LATENCY;
    machine->in_order = params[PARAM_MICRO_OP_BUFFER] <= 1;
    machine->dispatch_width = either(params[PARAM_DISPATCH_SLOTS], width);
    /* llvm-mca reports the overridden width of an in-order core, but does not simulate it. */
    machine->issue_width = as_llvm ? width : machine->dispatch_width;
    machine->retire_width = params[PARAM_RETIRE_WIDTH];
    machine->rob_size = either(params[PARAM_REORDER_BUFFER], params[PARAM_MICRO_OP_BUFFER]);
    machine->load_queue =
        either(params[PARAM_LOAD_QUEUE_SIZE], queue_size(model, model->load_queue));
    machine->store_queue =
        either(params[PARAM_STORE_QUEUE_SIZE], queue_size(model, model->store_queue));
    describe_ports(machine);
    describe_registers(machine);
    return machine;
}

void machine_free(Machine *machine)
{
    free(machine->registers);
    map_free(&machine->usages);
    arena_free(&machine->arena);
    free(machine);
}
