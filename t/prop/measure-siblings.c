/* measure-siblings OPCODE VALUE...: the points that measure would time again. */
#include "cmd/measure/siblings.h"

#include <stdlib.h>

int main(int argc, char *argv[])
{
    Map siblings = {0};

    for (int pass = 0; pass < 2; pass++) {
        for (int i = 1; i + 1 < argc; i += 2) {
            const double value = strtod(argv[i + 1], NULL);

            if (is_in_doubt(value, *siblings_add(&siblings, argv[i], "", value)) && pass == 1)
                puts(argv[i]);
        }
    }
    map_free(&siblings);
    return 0;
}
