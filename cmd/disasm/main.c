/* disasm: code in any form to a stream of instructions, or assembly text for a stream of points. */
#include "format.h"
#include "input.h"

#include "lib/cli.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const Cli cli = {
    .name = "disasm",
    .options = "IPa:e:f:ln:r:s:t:",
    .usage = "[-IlP] [-a address] [-e isa] [-f format] [-n field] [-r start-end] [-s symbol] "
             "[-t target] [file ...]",
    .help = "Turns assembly, listings, binaries, hex or a trace into a row per instruction.\n"
            "On a stream of points it adds their assembly text.\n"
            "  -I            x86 text in Intel syntax\n"
            "  -P            a region for each path of each loop\n"
            "  -a address    only the loop around this address; may be repeated\n"
            "  -e isa        RISC-V extensions, as in rv64gc_zba (the file's, else RVA23)\n"
            "  -f format     asm, elf, hex or points; all but hex are told apart without it\n"
            "  -l            a region for each loop: its likeliest path\n"
            "  -n field      names each hex block by this field, not by its line\n"
            "  -r start-end  only these addresses, as in 0x1130-0x1150; may be repeated\n"
            "  -s symbol     only this function: a symbol, a demangled name or a pattern\n"
            "  -t target     x86_64, aarch64 or riscv64 (the file's, else the host's)\n"
            "$AS names the assembler: GNU as, llvm-mc or clang.\n",
};

static bool parse_address(const char **text, char stop, uint64_t *address)
{
    const char *start = *text;
    char *end;

    errno = 0;
    *address = strtoull(start, &end, start[0] && tolower((unsigned char)start[1]) == 'x' ? 16 : 10);
    *text = end + (*end != '\0');
    return isdigit((unsigned char)*start) && errno == 0 && *end == stop;
}

static Range parse_range(const char *text)
{
    const char *rest = text;
    Range range;

    if (!parse_address(&rest, '-', &range.start) || !parse_address(&rest, '\0', &range.end) ||
        range.start >= range.end)
        die("-r takes two rising addresses, decimal or with 0x, as in 0x1130-0x1150, not \"%s\"",
            text);
    return range;
}

static uint64_t parse_one_address(const char *text)
{
    const char *rest = text;
    uint64_t address;

    if (!parse_address(&rest, '\0', &address))
        die("-a takes an address, decimal or with 0x, as in 0x1130, not \"%s\"", text);
    return address;
}

static void parse_target(Request *request, const char *triple)
{
    if (!(request->target = target_of_triple(triple)))
        die("-t takes x86_64, aarch64 or riscv64, not \"%s\"", triple);
    request->is_mach_o = strstr(triple, "-apple") || strstr(triple, "-darwin");
}

static void check_request(Request *request, Format format)
{
    static const char isa_letters[] = "abcdefghijklmnopqrstuvwxyz0123456789_+-,.";
    const bool selects = request->loops || request->nsymbols > 0 || request->nranges > 0;

    if (request->name_field && format != FORMAT_HEX)
        die("-n needs -f hex");
    if (selects && (format == FORMAT_HEX || format == FORMAT_POINTS || format == FORMAT_TRACE))
        die("-l, -r and -s are for assembly and ELF files, not for %s", format_names[format]);
    if (request->isa && request->isa[strspn(request->isa, isa_letters)] != '\0')
        die("-e takes an ISA string such as rv64gc_zba, not \"%s\"", request->isa);
    if (request->isa && request->target_given && request->target != &target_riscv64)
        die("-e is for riscv64, not for %s", request->target->name);
    if (!request->target)
        request->target = request->isa ? &target_riscv64 : target_of_host();
    if (!request->target)
        request->target = &target_x86_64;
}

static Format parse_flags(Request *request, Selection *selection, int argc, char *argv[])
{
    Format format = FORMAT_ANY;

    for (int option; (option = cli_next(&cli, argc, argv)) != -1;) {
        if (option == 'I')
            request->intel = true;
        else if (option == 'P')
            selection->all_paths = true;
        else if (option == 'a')
            selection->addresses[selection->naddresses++] = parse_one_address(optarg);
        else if (option == 'e')
            request->isa = optarg;
        else if (option == 'f')
            format = format_parse(optarg);
        else if (option == 'l')
            request->loops = true;
        else if (option == 'n')
            request->name_field = optarg;
        else if (option == 'r')
            request->ranges[request->nranges++] = parse_range(optarg);
        else if (option == 's')
            request->symbols[request->nsymbols++] = optarg;
        else
            parse_target(request, optarg);
    }
    request->loops |= selection->all_paths || selection->naddresses > 0;
    request->target_given = request->target != NULL;
    check_request(request, format);
    return format;
}

/* Points take the rest of the files with them, since all make one stream. */
static void read_points_files(Request *request, Lines *lines, char *paths[], int npaths)
{
    Tsv in;

    check_request(request, FORMAT_POINTS);
    tsv_adopt(&in, lines);
    tsv_continue(&in, paths + 1, npaths - 1);
    read_points(request, &in);
    tsv_close(&in);
}

static void read_trace_file(Request *request, Lines *lines, Rows *rows)
{
    Tsv in;

    check_request(request, FORMAT_TRACE);
    tsv_adopt(&in, lines);
    read_trace(request, &in, rows);
    tsv_close(&in);
}

static void read_files(Request *request, const Selection *selection, Format asked, char *paths[],
                       int npaths)
{
    Rows rows = {.out = tsv_writer(stdout), .names_files = npaths > 1, .selection = *selection};

    for (int i = 0; i < npaths; i++) {
        const char *refusal = NULL;
        Lines lines;

        if (!lines_open(&lines, paths[i]))
            continue;

        const Format format = format_identify(&lines, asked, &refusal);

        rows_start_file(&rows, lines.at.file);
        if (format == FORMAT_POINTS && !refusal && rows.has_header)
            refusal = "a stream of points cannot follow code";
        if (refusal) {
            fail_at((Place){rows.file, 0}, "%s", refusal);
        } else if (format == FORMAT_POINTS) {
            read_points_files(request, &lines, paths + i, npaths - i);
            break;
        } else if (format == FORMAT_TRACE) {
            read_trace_file(request, &lines, &rows);
            continue;
        } else {
            format_read(format, request, &lines, &rows);
        }
        lines_close(&lines);
    }
    rows_free(&rows);
}

int main(int argc, char *argv[])
{
    char *standard_input[] = {"-"};
    Request request = {.symbols = xcalloc((size_t)argc, sizeof *request.symbols),
                       .ranges = xcalloc((size_t)argc, sizeof *request.ranges)};
    Selection selection = {.addresses = xcalloc((size_t)argc, sizeof *selection.addresses),
                           .is_found = xcalloc((size_t)argc, sizeof *selection.is_found)};
    const Format format = parse_flags(&request, &selection, argc, argv);

    if (optind < argc)
        read_files(&request, &selection, format, argv + optind, argc - optind);
    else
        read_files(&request, &selection, format, standard_input, 1);
    for (size_t i = 0; i < selection.naddresses; i++)
        if (!selection.is_found[i])
            fail_at(NOWHERE, "no loop holds the address 0x%" PRIx64, selection.addresses[i]);
    free(selection.addresses);
    free(selection.is_found);
    free(request.symbols);
    free(request.ranges);
    return finish(STATUS_DONE);
}
