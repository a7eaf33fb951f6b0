/* disasm: code in any form to a stream of instructions, or assembly text for a stream of points. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for F_SETPIPE_SZ */
#include "cmd/disasm/profile/perf.h"
#include "format.h"
#include "input.h"

#include "lib/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>

enum { PIPE_SIZE = 1 << 20 };

static const Cli cli = {
    .name = "disasm",
    .options = "IPa:e:f:ln:p:r:s:t:",
    .usage = "[-IlP] [-a address] [-e isa] [-f format] [-n field] [-p profile] [-r start-end]\n"
             "              [-s symbol] [-t target] [file ...]",
    .help = "Turns assembly, listings, binaries, hex or a trace into a row per instruction.\n"
            "On a stream of points it adds their assembly text.\n"
            "  -I            x86 text in Intel syntax\n"
            "  -P            a region for each path of each loop\n"
            "  -a address    only the loop around this address; may be repeated\n"
            "  -e isa        RISC-V extensions, as in rv64gc_zba (the file's, else RVA23)\n"
            "  -f format     asm, elf, hex, points, trace or run; only hex needs it\n"
            "  -l            a region for each loop: its likeliest path\n"
            "  -n field      names each hex block by this field, not by its line\n"
            "  -p profile    give each region its share of these samples from perf script\n"
            "  -r start-end  only these addresses, as in 0x1130-0x1150; may be repeated\n"
            "  -s symbol     only this function: a symbol, a demangled name or a pattern\n"
            "  -t target     x86_64, aarch64 or riscv64 (the file's, else the host's)\n"
            "$AS names the assembler: GNU as, llvm-mc or clang.\n",
};

typedef struct {
    Request request;
    Selection selection;
    Format format;
    const char *profile; /* its path, or NULL */
} Options;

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

static AskedAddress parse_one_address(const char *text)
{
    const char *rest = text;
    uint64_t address;

    if (!parse_address(&rest, '\0', &address))
        die("-a takes an address, decimal or with 0x, as in 0x1130, not \"%s\"", text);
    return (AskedAddress){.address = address};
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
    if (selects && (format != FORMAT_ASM && format != FORMAT_BINARY && format != FORMAT_ANY))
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

static Options parse_flags(int argc, char *argv[])
{
    Options options = {.format = FORMAT_ANY};
    Request *request = &options.request;
    Selection *selection = &options.selection;

    for (int option; (option = cli_next(&cli, argc, argv)) != -1;) {
        if (option == 'I')
            request->intel = true;
        else if (option == 'P')
            selection->all_paths = true;
        else if (option == 'a')
            PUSH(selection->addresses, selection->naddresses, parse_one_address(optarg));
        else if (option == 'e')
            request->isa = optarg;
        else if (option == 'f')
            options.format = format_parse(optarg);
        else if (option == 'l')
            request->loops = true;
        else if (option == 'n')
            request->name_field = optarg;
        else if (option == 'p')
            options.profile = optarg;
        else if (option == 'r')
            PUSH(request->ranges, request->nranges, parse_range(optarg));
        else if (option == 's')
            PUSH(request->symbols, request->nsymbols, optarg);
        else
            parse_target(request, optarg);
    }
    request->loops |= selection->all_paths || selection->naddresses > 0;
    request->target_given = request->target != NULL;
    selection->has_profile = options.profile != NULL;
    check_request(request, options.format);
    return options;
}

/* Closes the file. Points take the rest of the files with them, since all make one stream. */
static void read_stream(Request *request, Format format, Lines *lines, char *rest[], int nrest,
                        Rows *rows)
{
    SCOPED(tsv_close) Tsv in;

    check_request(request, format);
    tsv_adopt(&in, lines);
    if (format == FORMAT_POINTS) {
        tsv_continue(&in, rest, nrest);
        read_points(request, &in);
    } else if (format == FORMAT_RUN) {
        read_run(request, &in);
    } else {
        read_trace(request, &in, rows);
    }
}

static void read_profile(PerfProfile *profile, const char *path, Buf *run)
{
    Lines lines;

    if (!lines_open(&lines, path))
        exit(finish(STATUS_TROUBLE));
    perf_read(profile, &lines);
    lines_close(&lines);

    const double kernel = 100 * profile->kernel / profile->total;

    buf_printf(run, "user=%.1f kernel=%.1f", 100 - kernel, kernel);
}

static void read_profiled_file(const Request *request, Format format, Lines *lines,
                               const PerfProfile *profile, Rows *rows)
{
    OWNED Sample *samples =
        samples_of_file(profile, request, lines->at.file, &rows->selection.nsamples);

    rows->selection.samples = samples;
    rows_put_header(rows);
    if (rows->selection.nsamples > 0)
        format_read(format, request, lines, rows);
}

static void read_files(Options *options, char *paths[], int npaths)
{
    Request *request = &options->request;
    SCOPED(rows_close)
    Rows rows = {
        .out = tsv_writer(stdout), .names_files = npaths > 1, .selection = options->selection};
    SCOPED(perf_free) PerfProfile profile = {0};
    SCOPED(buf_free) Buf run = {0};

    if (options->profile)
        read_profile(&profile, options->profile, &run);
    rows.run = run.data;
    for (int i = 0; i < npaths; i++) {
        const char *refusal = NULL;
        Lines lines;

        if (!lines_open(&lines, paths[i]))
            continue;

        const Format format = format_identify(&lines, options->format, &refusal);

        rows_start_file(&rows, lines.at.file);
        if (format == FORMAT_POINTS && !refusal && rows.has_header)
            refusal = "a stream of points cannot follow code";
        if (format == FORMAT_RUN && !refusal && (npaths > 1 || options->profile))
            refusal = "a whole run must be the only input";
        if (refusal) {
            fail_at((Place){rows.file, 0}, "%s", refusal);
        } else if (options->profile) {
            read_profiled_file(request, format, &lines, &profile, &rows);
        } else if (format == FORMAT_POINTS || format == FORMAT_TRACE || format == FORMAT_RUN) {
            read_stream(request, format, &lines, paths + i + 1, npaths - i - 1, &rows);
            if (format == FORMAT_POINTS)
                return;
            continue;
        } else {
            format_read(format, request, &lines, &rows);
        }
        lines_close(&lines);
    }
}

int main(int argc, char *argv[])
{
    char *standard_input[] = {"-"};
    Options options = parse_flags(argc, argv);
    const Selection *selection = &options.selection;

    /* Larger pipes let each tool run longer between turns. Anything else refuses, harmlessly. */
    fcntl(STDIN_FILENO, F_SETPIPE_SZ, PIPE_SIZE);
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_SIZE);
    if (optind < argc)
        read_files(&options, argv + optind, argc - optind);
    else
        read_files(&options, standard_input, 1);
    for (size_t i = 0; i < selection->naddresses; i++)
        if (!selection->addresses[i].is_found)
            fail_at(NOWHERE, "no loop holds the address 0x%" PRIx64,
                    selection->addresses[i].address);
    free(selection->addresses);
    free(options.request.symbols);
    free(options.request.ranges);
    return finish(STATUS_DONE);
}
