/* Kernels whose loops a compiler reshapes: nests, several loops in a function, branches, calls,
 * structures and loops without memory. They test how the gate pairs loops and counts work. */
#include "kernels.h"

enum { ROW = 128 };

/* NOLINTBEGIN: the kernels are written as people write them. */

KERNEL(matrix_vector, FLOATS, 4, float, float)
{
    for (size_t r = 0; r < n / ROW; r++)
        for (size_t c = 0; c < ROW + k - 7; c++)
            out[c] += a[r * ROW + c] * b[r];
    return 0;
}

KERNEL(row_sums, INTEGERS, 4, u32, u32)
{
    for (size_t r = 0; r < n / ROW; r++) {
        u32 sum = 0;
        for (size_t c = 0; c < ROW + k - 7; c++)
            sum += a[r * ROW + c];
        out[r] = sum;
    }
    return 0;
}

KERNEL(column_maxima, BYTES, 1, u8, u8)
{
    for (size_t r = 0; r < n / ROW; r++)
        for (size_t c = 0; c < ROW + k - 7; c++)
            out[c] = a[r * ROW + c] > out[c] ? a[r * ROW + c] : out[c];
    return 0;
}

KERNEL(centre, INTEGERS, 8, u32, u32)
{
    u32 sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += a[i];
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] - (sum >> k);
    return sum;
}

KERNEL(normalise, FLOATS, 8, float, float)
{
    float sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += a[i];
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] / sum;
    return 0;
}

KERNEL(mask_and_count, BYTES, 3, u8, u8)
{
    u32 count = 0;
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] & b[i];
    for (size_t i = 0; i < n; i++)
        count += out[i] > k;
    return count;
}

KERNEL(rectify, FLOATS, 8, float, float)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] > 0 ? a[i] : 0;
    return 0;
}

KERNEL(saturating_add, BYTES, 3, u8, u8)
{
    for (size_t i = 0; i < n; i++)
        out[i] = (u8)(a[i] + b[i] > 255 ? 255 : a[i] + b[i]);
    return 0;
}

KERNEL(store_if_large, INDICES, 8, u32, u32)
{
    for (size_t i = 0; i < n; i++)
        if (a[i] + 8 > k)
            out[i] = a[i];
    return 0;
}

KERNEL(interleave, INTEGERS, 8, u16, u16)
{
    for (size_t i = 0; i < n; i++) {
        out[2 * i] = a[i];
        out[2 * i + 1] = b[i];
    }
    return 0;
}

KERNEL(even_elements, FLOATS, 12, float, float)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[2 * i] * 3;
    return 0;
}

KERNEL(narrow, INTEGERS, 5, u32, u8)
{
    for (size_t i = 0; i < n; i++)
        out[i] = (u8)(a[i] >> k);
    return 0;
}

KERNEL(widen_bytes, BYTES, 5, u8, float)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] * (1.0f / 255);
    return 0;
}

KERNEL(backwards, DOUBLES, 16, double, double)
{
    for (size_t i = n; i-- > 0;)
        out[i] = a[i] * a[i] + k;
    return 0;
}

KERNEL(ramp, INTEGERS, 4, u32, u32)
{
    for (size_t i = 0; i < n; i++)
        out[i] = (u32)i * k;
    return 0;
}

KERNEL(any_bits, INTEGERS, 8, u64, u64)
{
    u64 bits = 0;
    for (const u64 *p = a; p < a + n; p++)
        bits |= *p;
    return bits;
}

KERNEL(squares_xor, BYTES, 1, u8, u8)
{
    u32 x = 0;
    for (u32 i = 0; i < n; i++)
        x ^= i * i + k;
    return x;
}

static u32 scramble(u32 x)
{
    return (x ^ x >> 15) * 0x2c1b3c6d;
}

KERNEL(through_a_call, INTEGERS, 8, u32, u32)
{
    for (size_t i = 0; i < n; i++)
        out[i] = scramble(scramble(a[i]));
    return 0;
}

KERNEL(average, INTEGERS, 6, u16, u16)
{
    for (size_t i = 0; i < n; i++)
        out[i] = (u16)((a[i] + b[i] + 1) / 2);
    return 0;
}

KERNEL(interpolate, DOUBLES, 24, double, double)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] + (b[i] - a[i]) * (1.0 / k);
    return 0;
}

/* NOLINTEND */
