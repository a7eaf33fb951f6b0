/* Multiplicative hashes, which are the same on every host and in every run. */
#ifndef SIMULATE_RUN_HASH_H
#define SIMULATE_RUN_HASH_H

#include <stdint.h>

#define HASH_FACTOR UINT64_C(0x9e3779b97f4a7c15) /* 2^64 over the golden ratio */

/* Of 1 to 32 bits. */
static inline uint32_t hash_of(uint32_t number, int bits)
{
    return number * 0x9e3779b1U >> (32 - bits);
}

/* Its high bits are as good as random. */
static inline uint64_t scramble(uint64_t number)
{
    number *= HASH_FACTOR;
    return (number ^ number >> 29) * 0xbf58476d1ce4e5b9U;
}

#endif
