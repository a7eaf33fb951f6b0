/* render-html: draws a stream as one self-contained page. */
#include "lib/cli.h"
#include "report.h"

static const Cli cli = {"render-html", SHARED_OPTIONS, "[-anp] [-S FOLDER] [FILE...]",
                        "Draws measurements, simulate's output or any other table as one "
                        "self-contained page.\n" SHARED_HELP};

int main(int argc, char *argv[])
{
    Stream stream = {.point_columns = point_columns};

    for (int option; (option = cli_next(&cli, argc, argv)) != -1;)
        stream_option(&stream, option, optarg);
    stream_open(&stream, argv + optind, argc - optind);
    stream_read(&stream);
    html_report(&stream);
    stream_close(&stream);
    return finish(STATUS_DONE);
}
