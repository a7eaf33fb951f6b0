/* A loop with a rare arm and a call, and a program that spends its time there. */
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 4096 };

__attribute__((noinline)) static long mix(long sum, int value)
{
    return sum * 31 + value;
}

__attribute__((noinline)) long digest(const int *values, long count, long divisor)
{
    long sum = 0;

    for (long i = 0; i < count; i++)
        if (__builtin_expect(values[i] < 0, 0))
            sum /= divisor;
        else
            sum = mix(sum, values[i]) & 0xffffff;
    return sum;
}

int main(int argc, char *argv[])
{
    static int values[COUNT];
    const long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
    long sum = 0;

    for (int i = 0; i < COUNT; i++)
        values[i] = i % 64 == 0 ? -1 : i;
    for (long round = 0; round < rounds; round++)
        sum += digest(values, COUNT, round + 2);
    printf("%ld\n", sum);
    return 0;
}
