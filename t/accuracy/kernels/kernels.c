#include "kernels.h"

#include <math.h>

/* NOLINTBEGIN: the kernels are written as people write them. */

/* ---- Hashes and generators ---- */

KERNEL(fnv1a, BYTES, 1, u8, u8)
{
    u64 h = 0xcbf29ce484222325;
    for (size_t i = 0; i < n; i++)
        h = (h ^ a[i]) * 0x100000001b3;
    return h;
}

KERNEL(djb2, BYTES, 1, u8, u8)
{
    u32 h = 5381;
    for (size_t i = 0; i < n; i++)
        h = h * 33 + a[i];
    return h;
}

KERNEL(sdbm, BYTES, 1, u8, u8)
{
    u64 h = 0;
    for (size_t i = 0; i < n; i++)
        h = a[i] + (h << 6) + (h << 16) - h;
    return h;
}

KERNEL(one_at_a_time, BYTES, 1, u8, u8)
{
    u32 h = 0;
    for (size_t i = 0; i < n; i++) {
        h += a[i];
        h += h << 10;
        h ^= h >> 6;
    }
    return h;
}

KERNEL(murmur, INTEGERS, 4, u32, u8)
{
    u32 h = k;
    for (size_t i = 0; i < n; i++) {
        u32 x = a[i] * 0xcc9e2d51;
        x = (x << 15 | x >> 17) * 0x1b873593;
        h ^= x;
        h = (h << 13 | h >> 19) * 5 + 0xe6546b64;
    }
    return h;
}

KERNEL(adler, BYTES, 1, u8, u8)
{
    u32 low = 1, high = 0;
    for (size_t i = 0; i < n; i++) {
        low = (low + a[i]) % 65521;
        high = (high + low) % 65521;
    }
    return high << 16 | low;
}

KERNEL(fletcher, INTEGERS, 2, u16, u8)
{
    u32 low = 0, high = 0;
    for (size_t i = 0; i < n; i++) {
        low += a[i];
        high += low;
    }
    return high ^ low;
}

KERNEL(rotate_xor, INTEGERS, 8, u64, u8)
{
    u64 h = k;
    for (size_t i = 0; i < n; i++)
        h = (h << 5 | h >> 59) ^ a[i];
    return h;
}

KERNEL(wide_multiply, INTEGERS, 8, u64, u8)
{
    u64 h = k;
    for (size_t i = 0; i < n; i++) {
        const unsigned __int128 p = (unsigned __int128)(h ^ a[i]) * 0x9e3779b97f4a7c15;
        h = (u64)p ^ (u64)(p >> 64);
    }
    return h;
}

KERNEL(xorshift, INTEGERS, 8, u64, u64)
{
    u64 x = k;
    for (size_t i = 0; i < n; i++) {
        x ^= x << 13;
        x ^= x >> 7;
        out[i] = x ^= x << 17;
    }
    return x;
}

KERNEL(congruential, INTEGERS, 4, u32, u32)
{
    u64 x = k;
    for (size_t i = 0; i < n; i++) {
        x = x * 6364136223846793005 + 1442695040888963407;
        out[i] = (u32)(x >> 33);
    }
    return x;
}

KERNEL(mix_each, INTEGERS, 8, u32, u32)
{
    for (size_t i = 0; i < n; i++) {
        u32 x = a[i];
        x = (x ^ x >> 16) * 0x45d9f3b;
        x = (x ^ x >> 16) * 0x45d9f3b;
        out[i] = x ^ x >> 16;
    }
    return 0;
}

/* ---- Reductions ---- */

KERNEL(sum_ints, INTEGERS, 4, u32, u8)
{
    u32 s = 0;
    for (size_t i = 0; i < n; i++)
        s += a[i];
    return s;
}

KERNEL(sum_widened, INTEGERS, 4, int32_t, u8)
{
    int64_t s = 0;
    for (size_t i = 0; i < n; i++)
        s += a[i];
    return (u64)s;
}

KERNEL(sum_floats, FLOATS, 4, float, u8)
{
    float s = 0;
    for (size_t i = 0; i < n; i++)
        s += a[i];
    return (u64)s;
}

KERNEL(dot_doubles, DOUBLES, 16, double, u8)
{
    double s = 0;
    for (size_t i = 0; i < n; i++)
        s += a[i] * b[i];
    return (u64)s;
}

KERNEL(dot_shorts, INTEGERS, 4, int16_t, u8)
{
    u32 s = 0;
    for (size_t i = 0; i < n; i++)
        s += (u32)(a[i] * b[i]);
    return s;
}

KERNEL(maximum, INTEGERS, 4, int32_t, u8)
{
    int32_t m = 0;
    for (size_t i = 0; i < n; i++)
        m = a[i] > m ? a[i] : m;
    return (u64)m;
}

KERNEL(minimum_float, FLOATS, 4, float, u8)
{
    float m = 1e9f;
    for (size_t i = 0; i < n; i++)
        m = a[i] < m ? a[i] : m;
    return (u64)m;
}

KERNEL(distance, FLOATS, 8, float, u8)
{
    float s = 0;
    for (size_t i = 0; i < n; i++)
        s += (a[i] - b[i]) * (a[i] - b[i]);
    return (u64)s;
}

KERNEL(horner, DOUBLES, 8, double, u8)
{
    const double x = 1.0 / k;
    double s = 0;
    for (size_t i = 0; i < n; i++)
        s = s * x + a[i];
    return (u64)s;
}

KERNEL(kahan, DOUBLES, 8, double, u8)
{
    double s = 0, lost = 0;
    for (size_t i = 0; i < n; i++) {
        const double y = a[i] - lost, t = s + y;
        lost = (t - s) - y;
        s = t;
    }
    return (u64)s;
}

KERNEL(count_above, INTEGERS, 4, u32, u8)
{
    u64 count = 0;
    for (size_t i = 0; i < n; i++)
        count += a[i] > k << 26;
    return count;
}

KERNEL(hamming, INTEGERS, 16, u64, u8)
{
    u64 count = 0;
    for (size_t i = 0; i < n; i++) {
        u64 x = a[i] ^ b[i];
        x -= x >> 1 & 0x5555555555555555;
        x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
        count += ((x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
    }
    return count;
}

KERNEL(sum_remainders, INTEGERS, 4, u32, u8)
{
    u32 s = 0;
    for (size_t i = 0; i < n; i++)
        s += a[i] % k;
    return s;
}

KERNEL(sum_strided, DOUBLES, 56, double, u8)
{
    double s = 0;
    for (size_t i = 0; i < n; i++)
        s += a[i * k];
    return (u64)s;
}

/* ---- Maps ---- */

KERNEL(add_arrays, INTEGERS, 12, u32, u32)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] + b[i];
    return 0;
}

KERNEL(saxpy, FLOATS, 8, float, float)
{
    for (size_t i = 0; i < n; i++)
        out[i] += (float)k * a[i];
    return 0;
}

KERNEL(triad, DOUBLES, 24, double, double)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] + k * b[i];
    return 0;
}

KERNEL(divide, FLOATS, 12, float, float)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] / b[i];
    return 0;
}

KERNEL(magnitude, DOUBLES, 24, double, double)
{
    for (size_t i = 0; i < n; i++)
        out[i] = sqrt(a[i] * a[i] + b[i] * b[i]);
    return 0;
}

KERNEL(polynomial, FLOATS, 8, float, float)
{
    for (size_t i = 0; i < n; i++)
        out[i] = ((0.3f * a[i] + 0.5f) * a[i] + 1.5f) * a[i] + 2;
    return 0;
}

KERNEL(clamp, INTEGERS, 8, int32_t, int32_t)
{
    for (size_t i = 0; i < n; i++) {
        const int32_t x = a[i] < 1000 ? 1000 : a[i];
        out[i] = x > 1 << 29 ? 1 << 29 : x;
    }
    return 0;
}

KERNEL(to_floats, INTEGERS, 6, int16_t, float)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] * (1.0f / 32768);
    return 0;
}

KERNEL(complex_product, FLOATS, 24, float, float)
{
    for (size_t i = 0; i < n; i++) {
        out[2 * i] = a[2 * i] * b[2 * i] - a[2 * i + 1] * b[2 * i + 1];
        out[2 * i + 1] = a[2 * i] * b[2 * i + 1] + a[2 * i + 1] * b[2 * i];
    }
    return 0;
}

KERNEL(reverse_copy, INTEGERS, 8, u32, u32)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[n - 1 - i];
    return 0;
}

KERNEL(swap_bytes, INTEGERS, 8, u32, u32)
{
    for (size_t i = 0; i < n; i++)
        out[i] = __builtin_bswap32(a[i]);
    return 0;
}

/* ---- Stencils and scans ---- */

KERNEL(stencil3, FLOATS, 8, float, float)
{
    for (size_t i = 0; i < n; i++)
        out[i] = 0.25f * a[i] + 0.5f * a[i + 1] + 0.25f * a[i + 2];
    return 0;
}

KERNEL(stencil5, DOUBLES, 24, double, double)
{
    for (size_t i = 0; i < n; i++)
        out[i] = 0.2 * (a[i] + a[i + 1] + a[i + 2] + b[i + 1] + a[i + 65]);
    return 0;
}

KERNEL(differences, INTEGERS, 8, u32, u32)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i + 1] - a[i];
    return 0;
}

KERNEL(fir4, INTEGERS, 4, int16_t, int16_t)
{
    for (size_t i = 0; i < n; i++)
        out[i] = (int16_t)((3 * a[i] + 13 * a[i + 1] + 13 * a[i + 2] + 3 * a[i + 3]) >> 5);
    return 0;
}

KERNEL(blur_bytes, BYTES, 2, u8, u8)
{
    for (size_t i = 0; i < n; i++)
        out[i] = (u8)((a[i] + 2 * a[i + 1] + a[i + 2] + 2) >> 2);
    return 0;
}

KERNEL(prefix_sum, INTEGERS, 8, u32, u32)
{
    u32 s = 0;
    for (size_t i = 0; i < n; i++)
        out[i] = s += a[i];
    return s;
}

KERNEL(low_pass, FLOATS, 8, float, float)
{
    float y = 0;
    for (size_t i = 0; i < n; i++)
        out[i] = y += 0.1f * (a[i] - y);
    return 0;
}

KERNEL(add_with_carry, INTEGERS, 12, u32, u32)
{
    u64 carry = 0;
    for (size_t i = 0; i < n; i++) {
        carry += (u64)a[i] + b[i];
        out[i] = (u32)carry;
        carry >>= 32;
    }
    return carry;
}

/* ---- Table lookups ---- */

KERNEL(crc32, BYTES, 1, u8, u8)
{
    u32 c = ~0U;
    for (size_t i = 0; i < n; i++)
        c = table[(c ^ a[i]) & 255] ^ c >> 8;
    return c;
}

KERNEL(translate, BYTES, 2, u8, u8)
{
    for (size_t i = 0; i < n; i++)
        out[i] = b[a[i]];
    return 0;
}

KERNEL(histogram, BYTES, 1, u8, u32)
{
    for (size_t i = 0; i < n; i++)
        out[a[i]]++;
    return 0;
}

KERNEL(gather_sum, INDICES, 4, u32, u8)
{
    u64 s = 0;
    for (size_t i = 0; i < n; i++)
        s += table[a[i]];
    return s;
}

KERNEL(scatter, INDICES, 8, u32, u32)
{
    for (size_t i = 0; i < n; i++)
        out[a[i]] = b[i];
    return 0;
}

KERNEL(pearson, BYTES, 1, u8, u8)
{
    u8 h = 0;
    for (size_t i = 0; i < n; i++)
        h = b[h ^ a[i]];
    return h;
}

KERNEL(automaton, BYTES, 1, u8, u8)
{
    u32 state = 0;
    for (size_t i = 0; i < n; i++)
        state = table[state * 16 + (a[i] & 15)] & 15;
    return state;
}

KERNEL(to_hex, BYTES, 3, u8, char)
{
    for (size_t i = 0; i < n; i++) {
        out[2 * i] = "0123456789abcdef"[a[i] >> 4];
        out[2 * i + 1] = "0123456789abcdef"[a[i] & 15];
    }
    return 0;
}

KERNEL(list_sum, LIST, 16, Node, u8)
{
    u64 s = 0;
    for (const Node *node = a; node; node = node->next)
        s += node->value;
    return s;
}

/* ---- Byte loops ---- */

KERNEL(string_hash, TEXT, 1, u8, u8)
{
    u32 h = 0;
    while (*a)
        h = h * 31 + *a++;
    return h;
}

KERNEL(find_byte, TEXT, 1, u8, u8)
{
    size_t i = 0;
    while (a[i] > k)
        i++;
    return i;
}

KERNEL(count_lines, BYTES, 1, u8, u8)
{
    size_t count = 0;
    for (size_t i = 0; i < n; i++)
        count += a[i] == '\n';
    return count;
}

KERNEL(count_characters, BYTES, 1, u8, u8)
{
    u32 count = 0;
    for (size_t i = 0; i < n; i++)
        count += (a[i] & 0xc0) != 0x80;
    return count;
}

KERNEL(parse_digits, BYTES, 1, u8, u8)
{
    u64 x = 0;
    for (size_t i = 0; i < n; i++)
        x = 10 * x + (a[i] & 15);
    return x;
}

KERNEL(sum_of_differences, BYTES, 2, u8, u8)
{
    u32 s = 0;
    for (size_t i = 0; i < n; i++)
        s += (u32)__builtin_abs(a[i] - b[i]);
    return s;
}

KERNEL(to_upper, BYTES, 2, u8, u8)
{
    for (size_t i = 0; i < n; i++)
        out[i] = (u8)(a[i] - 32 * ((u8)(a[i] - 'a') < 26));
    return 0;
}

KERNEL(xor_bytes, BYTES, 3, u8, u8)
{
    for (size_t i = 0; i < n; i++)
        out[i] = a[i] ^ b[i];
    return 0;
}

KERNEL(blend, BYTES, 3, u8, u8)
{
    for (size_t i = 0; i < n; i++)
        out[i] = (u8)((a[i] * k + b[i] * (256 - k)) >> 8);
    return 0;
}

KERNEL(to_grey, BYTES, 4, u8, u8)
{
    for (size_t i = 0; i < n; i++)
        out[i] = (u8)((77 * a[3 * i] + 150 * a[3 * i + 1] + 29 * a[3 * i + 2]) >> 8);
    return 0;
}

/* NOLINTEND */
