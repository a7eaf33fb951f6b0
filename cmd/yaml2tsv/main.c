/* yaml2tsv: llvm-exegesis's results as a stream of points. */
#include "convert.h"
#include "lib/cli.h"

static const Cli cli = {"yaml2tsv", "H", "[-H] [file ...]",
                        "Reads the YAML that llvm-exegesis writes, and prints a row per result.\n"
                        "  -H  append the column file, as is done for several files\n"};

int main(int argc, char *argv[])
{
    bool names_files = false;

    while (cli_next(&cli, argc, argv) != -1)
        names_files = true;

    Converter converter = {.out = tsv_writer(stdout),
                           .names_files = names_files || argc - optind > 1};
    for (int i = optind; i < argc || i == optind; i++) {
        Lines lines;
        if (lines_open(&lines, i < argc ? argv[i] : "-"))
            convert_file(&converter, &lines);
        lines_close(&lines);
    }
    converter_free(&converter);
    return finish(STATUS_DONE);
}
