/* snippets: writes benchmarks of each instruction's latencies and throughput, as points. */
#include "benchmarks.h"
#include "lib/cli.h"
#include "lib/text.h"
#include "selection.h"

static const Cli cli = {
    "snippets",
    "k:m:",
    "[-k kind[,kind...]] [-m cpu] [pattern ...]",
    "Write benchmarks of the opcodes or mnemonics that match, for measure or simulate.\n"
    "  -k kind  latency, inverse_throughput, structure, or uops, which finds ports\n"
    "           (the first three; with a pattern, the first two)\n"
    "  -m cpu   the CPU whose instructions to take (this machine's)\n",
};

enum { LATENCIES, THROUGHPUTS, STRUCTURE, PORTS, KINDS };
static const char *const kind_names[KINDS] = {"latency", "inverse_throughput", "structure", "uops"};

static void read_kinds(char *list, bool kinds[KINDS])
{
    const char *name = next_word(&list, ",");

    memset(kinds, 0, KINDS * sizeof *kinds);
    do {
        const int kind = name ? find_name(kind_names, KINDS, name) : -1;
        if (kind < 0)
            die("-k takes latency, inverse_throughput, structure or uops, not \"%s\"",
                name ? name : "");
        kinds[kind] = true;
    } while ((name = next_word(&list, ",")));
}

static void write_varieties(const bool kinds[KINDS], const Form *usual, PointWriter *writer)
{
    for (Variety variety = USUAL; variety < VARIETIES; variety++) {
        Form form = *usual;
        if (!form_vary(&form, variety))
            continue;
        if (kinds[LATENCIES])
            write_latencies(&form, writer);
        if (kinds[THROUGHPUTS])
            write_throughput(&form, writer);
    }
}

static void write_opcodes(const bool kinds[KINDS], Selection *selection, PointWriter *writer)
{
    Machine *machine = writer->machine;
    Blockers *blockers = kinds[PORTS] ? blockers_find(machine) : NULL;
    Cursor rows = table_scan(isa_opcode_table(machine->model->isa), "");
    size_t length;

    for (const char *row; (row = cursor_line(&rows, &length));) {
        const Opcode *opcode = isa_find_opcode_n(machine->model->isa, row, strcspn(row, "\t\n"));
        Form form;

        if (!opcode ||
            !selects(selection, opcode, form_find(machine, opcode, &form) ? &form : NULL))
            continue;
        write_varieties(kinds, &form, writer);
        if (blockers)
            write_ports(blockers, &form, writer);
    }
    blockers_free(blockers);
}

int main(int argc, char *argv[])
{
    bool kinds[KINDS] = {[LATENCIES] = true, [THROUGHPUTS] = true, [STRUCTURE] = true};
    const char *cpu = "native";
    Machine machine;
    Selection selection;
    PointWriter writer;

    for (int option; (option = cli_next(&cli, argc, argv)) != -1;) {
        if (option == 'm')
            cpu = optarg;
        else
            read_kinds(optarg, kinds);
    }
    if (optind < argc && !kinds[LATENCIES] && !kinds[THROUGHPUTS] && !kinds[PORTS])
        die("the probes of the structure take no pattern");
    machine_load(&machine, cpu);
    selection_open(&selection, &machine, argv + optind, (size_t)(argc - optind));
    points_open(&writer, &machine, kinds[PORTS]);
    write_opcodes(kinds, &selection, &writer);
    if (kinds[STRUCTURE] && optind == argc)
        write_probes(&writer);
    selection_close(&selection);
    points_close(&writer);
    machine_unload(&machine);
    return finish(STATUS_DONE);
}
