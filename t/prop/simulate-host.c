/* Prints the CPU that a copy of /proc/cpuinfo describes. Usage: simulate-host FILE */
#include "lib/model/host.h"

int main(int argc, char *argv[])
{
    Arena arena = {0};

    if (argc != 2)
        die("usage: simulate-host FILE");
    puts(host_cpu(argv[1], &arena));
    arena_free(&arena);
    return 0;
}
