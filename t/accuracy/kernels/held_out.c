/* Kernels that no model was tuned on; loops.sh judges by them. Once one has been looked at to mend
 * a model, move it to kernels.c and write another. */
#include "kernels.h"

#include <math.h>

/* NOLINTBEGIN: the kernels are written as people write them. */

KERNEL(crc16, BYTES, 1, u8, u8)
{
    u16 c = 0xffff;
    for (size_t i = 0; i < n; i++) {
        u8 x = (u8)(c >> 8) ^ a[i];
        x ^= x >> 4;
        c = (u16)(c << 8 ^ x << 12 ^ x << 5 ^ x);
    }
    return c;
}

KERNEL(elf_hash, BYTES, 1, u8, u8)
{
    u32 h = 0;
    for (size_t i = 0; i < n; i++) {
        h = (h << 4) + a[i];
        h ^= (h & 0xf0000000) >> 24;
        h &= 0x0fffffff;
    }
    return h;
}

KERNEL(xx_round, INTEGERS, 8, u64, u8)
{
    u64 h = k;
    for (size_t i = 0; i < n; i++) {
        h += a[i] * 0xc2b2ae3d27d4eb4f;
        h = (h << 31 | h >> 33) * 0x9e3779b185ebca87;
    }
    return h;
}

KERNEL(splitmix, INTEGERS, 8, u64, u64)
{
    u64 s = k;
    for (size_t i = 0; i < n; i++) {
        u64 z = s += 0x9e3779b97f4a7c15;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
        z = (z ^ z >> 27) * 0x94d049bb133111eb;
        out[i] = z ^ z >> 31;
    }
    return 0;
}

KERNEL(rolling_hash, BYTES, 2, u8, u8)
{
    u32 h = 0;
    for (size_t i = 0; i < n; i++)
        h = h * 257 + a[i] - b[i] * k;
    return h;
}

KERNEL(internet_sum, INTEGERS, 2, u16, u8)
{
    u32 s = 0;
    for (size_t i = 0; i < n; i++)
        s += a[i];
    return (s & 0xffff) + (s >> 16);
}

KERNEL(parity, INTEGERS, 8, u64, u8)
{
    u64 x = 0;
    for (size_t i = 0; i < n; i++)
        x ^= a[i];
    return x;
}

KERNEL(sum_squares, INTEGERS, 4, int32_t, u8)
{
    int64_t s = 0;
    for (size_t i = 0; i < n; i++)
        s += (int64_t)a[i] * a[i];
    return (u64)s;
}

KERNEL(range, INTEGERS, 2, int16_t, u8)
{
    int16_t low = 0, high = 0;
    for (size_t i = 0; i < n; i++) {
        low = a[i] < low ? a[i] : low;
        high = a[i] > high ? a[i] : high;
    }
    return (u64)(high - low);
}

KERNEL(count_equal, INDICES, 8, u32, u8)
{
    u32 c = 0;
    for (size_t i = 0; i < n; i++)
        c += a[i] == b[i];
    return c;
}

KERNEL(running_variance, DOUBLES, 8, double, u8)
{
    double s = 0, q = 0;
    for (size_t i = 0; i < n; i++) {
        s += a[i];
        q += a[i] * a[i];
    }
    return (u64)(q - s * s / (double)n);
}

KERNEL(absolute_error, FLOATS, 8, float, u8)
{
    float s = 0;
    for (size_t i = 0; i < n; i++)
        s += fabsf(a[i] - b[i]);
    return (u64)s;
}

KERNEL(scale, FLOATS, 8, float, float)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] * (float)k;
    return 0;
}

KERNEL(interpolate, FLOATS, 12, float, float)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] + (b[i] - a[i]) * 0.3f;
    return 0;
}

KERNEL(rectify, FLOATS, 8, float, float)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] > 1.5f ? a[i] : 0;
    return 0;
}

KERNEL(reciprocal_root, FLOATS, 8, float, float)
{
    for (size_t i = 0; i < n; i++)
        out[i] = 1 / sqrtf(a[i]);
    return 0;
}

KERNEL(narrow, DOUBLES, 12, double, float)
{
    for (size_t i = 0; i < n; i++)
        out[i] = (float)a[i];
    return 0;
}

KERNEL(quantise, FLOATS, 6, float, int16_t)
{
    for (size_t i = 0; i < n; i++)
        out[i] = (int16_t)(a[i] * 1000 + 0.5f);
    return 0;
}

KERNEL(leapfrog, DOUBLES, 24, double, double)
{
    for (size_t i = 0; i < n; i++)
        out[i] = 2 * a[i] - b[i] + 0.01 * a[i] * a[i];
    return 0;
}

KERNEL(biquad, FLOATS, 8, float, float)
{
    float y1 = 0, y2 = 0;
    for (size_t i = 0; i < n; i++) {
        const float y = a[i] + 0.5f * y1 - 0.25f * y2;
        y2 = y1;
        out[i] = y1 = y;
    }
    return 0;
}

KERNEL(saturating_add, BYTES, 3, u8, u8)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] + b[i] > 255 ? 255 : (u8)(a[i] + b[i]);
    return 0;
}

KERNEL(average_bytes, BYTES, 3, u8, u8)
{
    for (size_t i = 0; i < n; i++)
        out[i] = (u8)((a[i] + b[i] + 1) >> 1);
    return 0;
}

KERNEL(threshold, BYTES, 2, u8, u8)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] > 16 * k ? 255 : 0;
    return 0;
}

KERNEL(widen, BYTES, 5, u8, u32)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] * 0x010101u;
    return 0;
}

KERNEL(pack_565, INTEGERS, 6, u32, u16)
{
    for (size_t i = 0; i < n; i++)
        out[i] = (u16)((a[i] >> 8 & 0xf800) | (a[i] >> 5 & 0x7e0) | (a[i] >> 3 & 0x1f));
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

KERNEL(zigzag, INTEGERS, 8, int32_t, u32)
{
    for (size_t i = 0; i < n; i++)
        out[i] = (u32)a[i] << 1 ^ (u32)(a[i] >> 31);
    return 0;
}

KERNEL(divide_by_ten, INTEGERS, 8, u32, u32)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] / 10;
    return 0;
}

KERNEL(shift_words, INTEGERS, 16, u64, u64)
{
    u64 carry = 0;
    for (size_t i = 0; i < n; i++) {
        out[i] = a[i] << k | carry;
        carry = a[i] >> (64 - k);
    }
    return carry;
}

KERNEL(multiply_row, INTEGERS, 8, u32, u32)
{
    u64 carry = 0;
    for (size_t i = 0; i < n; i++) {
        carry += (u64)a[i] * k + out[i];
        out[i] = (u32)carry;
        carry >>= 32;
    }
    return carry;
}

KERNEL(test_bits, BYTES, 1, u8, u8)
{
    u32 c = 0;
    for (size_t i = 0; i < n; i++)
        c += table[a[i] >> 5] >> (a[i] & 31) & 1;
    return c;
}

KERNEL(look_up_pairs, BYTES, 6, u8, u32)
{
    for (size_t i = 0; i < n; i++)
        out[i] = table[a[i]] ^ table[b[i]];
    return 0;
}

KERNEL(weighted_gather, INDICES, 8, u32, u8)
{
    u64 s = 0;
    for (size_t i = 0; i < n; i++)
        s += (u64)table[a[i]] * b[i];
    return s;
}

KERNEL(bit_lengths, INTEGERS, 5, u32, u8)
{
    for (size_t i = 0; i < n; i++)
        out[i] = (u8)(32 - __builtin_clz(a[i] | 1));
    return 0;
}

/* NOLINTEND */
