#include "operands.h"

#include "lib/isa/patterns.h"

static void mark(Machine *machine, RegId id, Unit unit)
{
    machine->units[id].file = unit.file;
    machine->units[id].numbers |= 1U << unit.number;
}

/* Marks every register that overlaps this one: its parts, and whatever holds one of them. */
static void mark_overlapping(Machine *machine, RegId id, Unit unit)
{
    const Register *whole = isa_register(machine->reader.isa, id);

    for (size_t i = 0; i <= whole->subs.count; i++) {
        const RegId part = i < whole->subs.count ? whole->subs.ids[i] : id;
        const RegList supers = isa_register(machine->reader.isa, part)->supers;

        mark(machine, part, unit);
        for (size_t k = 0; k < supers.count; k++)
            mark(machine, supers.ids[k], unit);
    }
}

static void mark_file(Machine *machine, File file)
{
    const char *names = machine->target->names[file];

    for (unsigned number = 0; names && *names && number < CHOICE_LIMIT; number++) {
        const int length = (int)strcspn(names, " %");
        char name[PORT_NAME_SIZE];
        RegId id;

        if (names[length] == '%') {
            snprintf(name, sizeof name, "%.*s%u", length, names, number);
        } else {
            snprintf(name, sizeof name, "%.*s", length, names);
            names += length + (names[length] == ' ');
        }
        if (!isa_parse_register(machine->reader.isa, TEXT_KEY(name), &id, NULL))
            break;
        mark_overlapping(machine, id, (Unit){file, number});
    }
}

void machine_load(Machine *machine, const char *cpu)
{
    Buf why = {0};
    Model *model = model_open(cpu, NULL, &why);

    if (!model)
        die("%s", buf_text(&why));
    const char *arch = isa_name(model->isa);
    const Target *target = strcmp(arch, x86_target.arch) == 0 ? &x86_target : &aarch64_target;

    if (strcmp(arch, target->arch) != 0)
        die("%s is %s, and there are snippets only for x86_64 and aarch64", model->cpu, arch);
    *machine = (Machine){target, model, .extensions = extensions_open(model->isa, model->core)};
    machine->reader = (InsnReader){
        .decoder = target->decoder, .state = target->decoder->open(NULL), .isa = model->isa};
    machine->units = arena_alloc(&machine->arena, isa_register_count(model->isa), sizeof(Units));
    for (File file = 0; file < FILE_COUNT; file++)
        mark_file(machine, file);
    target->list_encodings(machine);
}

void machine_unload(Machine *machine)
{
    machine->reader.isa = NULL; /* the model closes it */
    insn_reader_close(&machine->reader);
    extensions_close(machine->extensions);
    model_close(machine->model);
    map_free(&machine->encodings);
    arena_free(&machine->arena);
}

Unit first_unit(Units units)
{
    return (Unit){units.file, (unsigned)__builtin_ctz(units.numbers)};
}

static Units any_choice(const Machine *machine, const Field *field)
{
    for (size_t i = 0; i < CHOICE_LIMIT; i++)
        if (machine->units[field->choices[i]].numbers)
            return machine->units[field->choices[i]];
    return (Units){0};
}

static bool add_explicit(Form *form, size_t operand)
{
    const int field = form->field_of[operand];
    Port port = {.field = field, .is_result = operand < form->opcode->ndefs};

    if (field == NO_FIELD && !form->fixed[operand])
        return true;
    snprintf(port.name, sizeof port.name, "op%zu", operand);
    if (field != NO_FIELD) {
        port.fixed = any_choice(form->machine, &form->fields[field]);
        port.holds = form->fields[field].holds;
    } else {
        port.fixed = form->machine->units[form->fixed[operand]];
        port.holds = form->opcode->operands[operand].is_memory ? HOLDS_ADDRESS : HOLDS_DATA;
    }
    form->ports[form->nports++] = port;
    return port.fixed.numbers != 0;
}

/* A register counts once, though LLVM may list several of its parts. The pointers of stack and
 * string instructions are left to move as they like. */
static void add_implicit(Form *form, RegList list, bool is_result)
{
    const Machine *machine = form->machine;

    for (size_t i = 0; i < list.count && form->nports < PORT_LIMIT; i++) {
        const Units units = machine->units[list.ids[i]];
        bool known = !units.numbers || units.file == FILE_X87 ||
                     (units.file == FILE_GENERAL && units.numbers & machine->target->reserved);

        for (EACH_PORT(port, form))
            known |= port->field == NO_FIELD && port->fixed.file == units.file &&
                     port->fixed.numbers == units.numbers &&
                     (port->is_result == is_result || port->holds == HOLDS_ADDRESS);
        if (known)
            continue;
        Port *port = &form->ports[form->nports++];
        *port = (Port){.field = NO_FIELD, .fixed = units, .is_result = is_result};
        snprintf(port->name, sizeof port->name, "%s",
                 isa_register(machine->reader.isa, list.ids[i])->name);
    }
}

static bool list_ports(Form *form)
{
    form->nports = 0;
    for (size_t i = 0; i < form->opcode->noperands; i++)
        if (!add_explicit(form, i))
            return false;
    add_implicit(form, form->opcode->implicit_uses, false);
    add_implicit(form, form->opcode->implicit_defs, true);
    return true;
}

bool form_find(Machine *machine, const Opcode *opcode, Form *form)
{
    const Target *target = machine->target;

    if (name_matches(opcode->name, target->unfit) ||
        (opcode->flags & OPCODE_SIDE_EFFECTS && !name_matches(opcode->name, target->harmless)))
        return false;
    *form = (Form){.machine = machine, .opcode = opcode, .decoded = opcode};
    return target->find_form(form) && list_ports(form);
}

bool form_vary(Form *form, Variety variety)
{
    const Target *target = form->machine->target;

    form->variety = variety;
    return variety == USUAL || (target->vary && target->vary(form) && list_ports(form));
}

bool field_is_written(const Form *form, int field)
{
    for (EACH_PORT(port, form))
        if (port->field == field && port->is_result)
            return true;
    return false;
}

static Units units_of_value(const Form *form, int field, unsigned value)
{
    return form->machine->units[form->fields[field].choices[value]];
}

Units units_of_port(const Form *form, const Choice *choice, const Port *port)
{
    return port->field == NO_FIELD ? port->fixed
                                   : units_of_value(form, port->field, choice->values[port->field]);
}

bool choose_exactly(const Form *form, int field, Units units, Choice *choice)
{
    for (unsigned value = 0; value < CHOICE_LIMIT; value++) {
        const Units found = units_of_value(form, field, value);

        if (found.file == units.file && found.numbers == units.numbers) {
            choice->values[field] = value;
            return true;
        }
    }
    return false;
}

bool choose_fresh(const Form *form, int field, Choice *choice)
{
    const Target *target = form->machine->target;

    for (unsigned value = 0; value < CHOICE_LIMIT; value++) {
        const Units units = units_of_value(form, field, value);
        const uint32_t available = target->usable[units.file] & ~choice->taken[units.file];

        if (units.numbers && (units.numbers & available) == units.numbers) {
            choice->values[field] = value;
            choice->taken[units.file] |= units.numbers;
            return true;
        }
    }
    return false;
}

bool choose_all(const Form *form, int first, int second, Choice *choice)
{
    const Units scratch = {FILE_GENERAL, 1U << form->machine->target->scratch};
    bool chosen = true;

    for (EACH_PORT(port, form))
        if (port->field == NO_FIELD)
            choice->taken[port->fixed.file] |= port->fixed.numbers;
    /* Sources come before results, since some can name only the lowest registers. */
    for (int rank = 0; rank < 3; rank++) {
        for (int field = 0; field < (int)form->nfields; field++) {
            const bool written = field_is_written(form, field);

            if (rank != (field == first || field == second ? 0 : 1 + written))
                continue;
            chosen &= form->fields[field].holds == HOLDS_ADDRESS && !written
                          ? choose_exactly(form, field, scratch, choice)
                          : choose_fresh(form, field, choice);
        }
    }
    return chosen;
}

Unit choose_spare(const Form *form, Choice *choice)
{
    const uint32_t usable = form->machine->target->usable[FILE_GENERAL];
    const Unit spare = first_unit((Units){FILE_GENERAL, usable & ~choice->taken[FILE_GENERAL]});

    choice->taken[FILE_GENERAL] |= 1U << spare.number;
    return spare;
}
