/* A second set, on which no model was tuned. */
#include "kernels.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { SLACK = 32, SIZE = LARGEST + SLACK, TREE = 15, BUCKETS = 16 };

typedef struct {
    float x, y, dx, dy;
} Particle;

/* Not static, so that the compiler cannot know their values. */
int ints[SIZE], outs[SIZE], others[SIZE], tree[TREE], table[BUCKETS], width, threshold;
int starts[SIZE], columns[4 * SIZE];
double reals[SIZE], sums[SIZE], coefficients[6];
unsigned char text[4 * SIZE], bytes[4 * SIZE], operations[SIZE];
Particle particles[SIZE];
int (*comparison)(int, int);

APART uint32_t scramble(uint32_t x)
{
    x ^= x >> 16;
    x *= 0x45d9f3bU;
    return x ^ x >> 16;
}
APART int compare_ints(int a, int b)
{
    return (a > b) - (a < b);
}
APART int is_vowel(int c)
{
    return c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u';
}
APART double blend(double a, double b, double t)
{
    return a + (b - a) * t;
}
APART void push_value(int **top, int value)
{
    *(*top)++ = value;
}

APART long saturate(long n)
{
    long clipped = 0;
    for (long i = 0; i < n; i++) {
        int sum = ints[i] + others[i];
        if (sum > threshold) {
            sum = threshold;
            clipped += table[i % BUCKETS]++ & 1;
        }
        outs[i] = sum;
    }
    return clipped;
}

APART long run_lengths(long n)
{
    long runs = 0, length = 1;
    for (long i = 1; i <= n; i++)
        if (others[i] == others[i - 1]) {
            length++;
        } else {
            outs[runs++] = (int)length;
            length = 1;
        }
    return runs;
}

APART long merge(long n)
{
    long a = 0, b = 0;
    for (long i = 0; i < n; i++)
        if (2 * a + ints[a] % 2 <= 2 * b)
            outs[i] = ints[a++];
        else
            outs[i] = others[b++];
    return a;
}

APART long utf8_length(long n)
{
    const unsigned char *at = bytes;
    long sum = 0;
    for (long i = 0; i < n; i++)
        if (*at < 0x80) {
            sum += *at++;
        } else if (*at < 0xe0) {
            sum += (at[0] & 31) << 6 | (at[1] & 63);
            at += 2;
        } else {
            sum += (at[0] & 15) << 12 | (at[1] & 63) << 6 | (at[2] & 63);
            at += 3;
        }
    return sum;
}

APART long bounce(long n)
{
    long bounces = 0;
    for (const Particle *p = particles; p < particles + n; p++) {
        const float x = p->x + p->dx;
        if (x > 3)
            outs[bounces++] = (int)x;
        sums[p - particles] = x * (p->y + p->dy);
    }
    return bounces;
}

APART long fizz(long n)
{
    long sum = 0;
    for (long i = 0; i < n; i++)
        if (i % 3 == 0)
            outs[i] = 3;
        else if (i % 2 == 0)
            sum += ints[i];
    return sum;
}

APART long hash_calls(long n)
{
    uint32_t hash = 7;
    for (long i = 0; i < n; i++)
        hash = scramble(hash + (uint32_t)ints[i]);
    return hash;
}

APART long independent_hashes(long n)
{
    for (long i = 0; i < n; i++)
        outs[i] = (int)scramble((uint32_t)ints[i]);
    return n;
}

APART long count_ordered(long n)
{
    long count = 0;
    for (long i = 0; i < n; i++)
        count += comparison(ints[i], ints[i + 1]) < 0;
    return count;
}

APART long count_vowels(long n)
{
    long count = 0;
    for (long i = 0; i < n; i++)
        count += is_vowel(text[i]);
    return count;
}

APART long smooth(long n)
{
    double level = 1;
    for (long i = 0; i < n; i++)
        sums[i] = level = blend(level, reals[i], 0.25);
    return (long)level;
}

APART long fill_stack(long n)
{
    int *top = outs;
    for (long i = 0; i < n; i++)
        push_value(&top, ints[i]);
    return top - outs;
}

APART long library_log(long n)
{
    for (long i = 0; i < n; i++)
        sums[i] = log(reals[i]);
    return n;
}

APART long library_memcmp(long n)
{
    long same = 0;
    for (long i = 0; i < n; i++)
        same += memcmp(text + i % 8, text + 8, (size_t)width + 2) == 0;
    return same;
}

APART long stack_machine(long n)
{
    long stack[4] = {1, 2, 3, 4}, top = 0;
    for (long i = 0; i < n; i++)
        switch (operations[i]) {
        case 0:
            stack[++top & 3] = ints[i];
            break;
        case 1:
            stack[++top & 3] = i;
            break;
        case 2:
            top--;
            stack[top & 3] += stack[(top + 1) & 3];
            break;
        case 3:
            stack[top & 3] *= 3;
            break;
        case 4:
            outs[i] = (int)stack[top-- & 3];
            break;
        default:
            abort();
        }
    return top;
}

APART long scan_tokens(long n)
{
    long state = 0, tokens = 0;
    for (long i = 0; i < n; i++)
        switch (state) {
        case 0:
            state = text[i] == ' ' ? 0 : 1;
            break;
        case 1:
            state = text[i] == ' ' ? 2 : 1;
            break;
        default:
            outs[tokens++] = (int)i;
            state = 0;
        }
    return tokens;
}

APART long horner(long n)
{
    for (long i = 0; i < n; i++) {
        double y = 0;
        for (int k = 0; k < width; k++)
            y = y * reals[i] + coefficients[k];
        sums[i] = y;
    }
    return n;
}

APART long sparse_rows(long n)
{
    for (long i = 0; i < n; i++) {
        double sum = 0;
        for (int k = starts[i]; k < starts[i + 1]; k++)
            sum += reals[columns[k]];
        sums[i] = sum;
    }
    return n;
}

APART long tree_descent(long n)
{
    long sum = 0;
    for (long i = 0; i < n; i++) {
        int node = 0;
        while (node < TREE)
            node = 2 * node + 1 + (ints[i] > tree[node]);
        sum += node;
    }
    return sum;
}

APART long window_minimum(long n)
{
    for (long i = 0; i < n; i++) {
        int least = ints[i];
        for (int k = 1; k < width; k++)
            least = ints[i + k] < least ? ints[i + k] : least;
        outs[i] = least;
    }
    return n;
}

APART long varints(long n)
{
    unsigned char *at = text + SIZE;
    for (long i = 0; i < n; i++) {
        unsigned value = 20000 + (unsigned)ints[i];
        for (; value >= 128; value >>= 7)
            *at++ = (unsigned char)(value | 128);
        *at++ = (unsigned char)value;
    }
    return at - text;
}

APART long power(long n)
{
    unsigned long sum = 0;
    for (long i = 0; i < n; i++) {
        unsigned long base = (unsigned long)ints[i], result = 1;
        for (int exponent = threshold + 2; exponent > 0; exponent /= 2, base *= base)
            if (exponent & 1)
                result *= base;
        sum += result;
    }
    return (long)sum;
}

const Kernel kernels[] = {KERNEL(saturate),      KERNEL(run_lengths),
                          KERNEL(merge),         KERNEL(utf8_length),
                          KERNEL(bounce),        KERNEL(fizz),
                          KERNEL(hash_calls),    KERNEL(independent_hashes),
                          KERNEL(count_ordered), KERNEL(count_vowels),
                          KERNEL(smooth),        KERNEL(fill_stack),
                          KERNEL(library_log),   KERNEL(library_memcmp),
                          KERNEL(stack_machine), KERNEL(scan_tokens),
                          KERNEL(horner),        KERNEL(sparse_rows),
                          KERNEL(tree_descent),  KERNEL(window_minimum),
                          KERNEL(varints),       KERNEL(power),
                          {NULL, NULL}};

void fill_data(void)
{
    for (int i = 0; i < 4 * SIZE; i++) {
        text[i] = (unsigned char)"one path"[i % 8];
        bytes[i] = (unsigned char)"ab\xc3\xa9-\xe2\x82\xac"[i % 8];
        columns[i] = i * 7 % SIZE;
    }
    for (int i = 0; i < SIZE; i++) {
        ints[i] = i % 8;
        others[i] = i / 4 % 2 * 3;
        tree[i % TREE] = i % 7;
        starts[i] = i * 5 / 2;
        coefficients[i % 6] = reals[i] = 1.5 + i % 8 / 4.0;
        operations[i] = (unsigned char)(i % 5);
        particles[i] = (Particle){(float)(i % 4), 1, 0.5F, 0.25F};
    }
    comparison = compare_ints;
    width = 4;
    threshold = 9;
}
