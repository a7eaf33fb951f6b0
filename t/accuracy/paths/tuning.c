/* The set on which the costs of branches and calls were tuned. */
#include "kernels.h"

#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

enum { SLACK = 32, SIZE = LARGEST + SLACK };

typedef struct Node {
    struct Node *next;
    int key, value;
} Node;

/* Not static, so that the compiler cannot know their values. */
int ints[SIZE], outs[SIZE], limit, taps, counts[16];
long divisor;
float floats[SIZE], results[SIZE], weights[8];
double matrix[3][3], points[SIZE][3];
unsigned char text[SIZE], copy[SIZE], code[SIZE];
const char *words[4];
Node nodes[SIZE];
long (*handlers[2])(long, long);

APART long plus(long a, long b)
{
    return a + b + 1;
}
APART long mixed(long a, long b)
{
    return (a ^ b) * 5;
}
APART long clamped(long x, long low, long high)
{
    return x < low ? low : x > high ? high : x;
}
APART long twice_mixed(long a, long b)
{
    return mixed(a, b) + plus(b, 3);
}
APART float cubic(float x)
{
    return ((0.5F * x + 0.25F) * x + 2) * x + 1;
}
APART long depth_sum(long depth, long x)
{
    return depth == 0 ? x : plus(depth_sum(depth - 1, x + 1), x);
}

APART long rare_division(long n)
{
    long sum = 0;
    for (long i = 0; i < n; i++)
        if (__builtin_expect(ints[i] > limit, 0))
            sum /= divisor;
        else
            sum += ints[i];
    return sum;
}

APART long alternate_arms(long n)
{
    long sum = 1;
    for (long i = 0; i < n; i++)
        if (ints[i] & 1)
            outs[i] = (int)(sum *= 3);
        else
            sum ^= sum >> 3;
    return sum;
}

APART long filter(long n)
{
    long kept = 0;
    for (long i = 0; i < n; i++)
        if (ints[i] % 4 != 0)
            outs[kept++] = ints[i];
    return kept;
}

APART long skip_blanks(long n)
{
    unsigned long hash = 0;
    for (long i = 0; i < n; i++) {
        if (text[i] == ' ')
            continue;
        hash = (hash ^ text[i]) * 1099511628211U;
    }
    return (long)hash;
}

APART long escape(long n)
{
    long length = 0;
    for (long i = 0; i < n; i++) {
        if (text[i] == ' ' || text[i] == '"')
            copy[length++ % SIZE] = '\\';
        copy[length++ % SIZE] = text[i];
    }
    return length;
}

APART long running_maximum(long n)
{
    long best = -1, changes = 0;
    for (long i = 0; i < n; i++)
        if (ints[i] + i / 8 > best) {
            best = ints[i] + i / 8;
            outs[changes++] = (int)i;
        }
    return changes;
}

APART long list_search(long n)
{
    long sum = 0;
    for (const Node *node = nodes; node != nodes + n; node = node->next)
        if (node->key == 3)
            outs[sum++] = node->value;
    return sum;
}

APART long leaf_call(long n)
{
    long sum = 0;
    for (long i = 0; i < n; i++)
        sum = plus(sum, ints[i]);
    return sum;
}

APART long clamp_call(long n)
{
    for (long i = 0; i < n; i++)
        outs[i] = (int)clamped(ints[i], 2, limit);
    return outs[0];
}

APART long nested_calls(long n)
{
    long sum = 0;
    for (long i = 0; i < n; i++)
        sum = twice_mixed(sum, ints[i]);
    return sum;
}

APART long float_call(long n)
{
    for (long i = 0; i < n; i++)
        results[i] = cubic(floats[i]);
    return n;
}

APART long pointer_call(long n)
{
    long sum = 0;
    for (long i = 0; i < n; i++)
        sum = handlers[i & 1](sum, ints[i]);
    return sum;
}

APART long recursion(long n)
{
    long sum = 0;
    for (long i = 0; i < n; i++)
        sum += depth_sum(taps - 2, i);
    return sum;
}

APART long library_exp(long n)
{
    for (long i = 0; i < n; i++)
        results[i] = expf(floats[i]);
    return n;
}

APART long library_strlen(long n)
{
    size_t sum = 0;
    for (long i = 0; i < n; i++)
        sum += strlen(words[i & 3]);
    return (long)sum;
}

APART long interpreter(long n)
{
    long a = 1, b = 2;
    for (long i = 0; i < n; i++)
        switch (code[i]) {
        case 0:
            a += b;
            break;
        case 1:
            b ^= a;
            break;
        case 2:
            a *= 7;
            break;
        case 3:
            outs[i] = (int)a;
            break;
        case 4:
            b += ints[i];
            break;
        case 5:
            a >>= 1;
            break;
        default:
            return 0;
        }
    return a + b;
}

APART long classify(long n)
{
    long inside = 0, found = 0;
    for (long i = 0; i < n; i++)
        switch (text[i]) {
        case ' ':
        case '\t':
        case '\n':
            found += inside;
            inside = 0;
            break;
        case '"':
            counts[0]++;
            break;
        default:
            inside = 1;
        }
    return found;
}

APART long upper_case(long n)
{
    for (long i = 0; i < n; i++)
        if (islower(text[i]))
            copy[i] = (unsigned char)toupper(text[i]);
    return copy[0];
}

APART long short_filter(long n)
{
    for (long i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < taps; k++)
            sum += weights[k] * floats[i + k];
        results[i] = sum;
    }
    return n;
}

APART long rotate_points(long n)
{
    double sum = 0;
    for (long i = 0; i < n; i++)
        for (int row = 0; row < taps - 2; row++) {
            double x = 0;
            for (int k = 0; k < taps - 2; k++)
                x += matrix[row][k] * points[i][k];
            sum += x;
        }
    return (long)sum;
}

APART long count_bits(long n)
{
    long bits = 0;
    for (long i = 0; i < n; i++)
        for (unsigned x = (unsigned)ints[i] | 16; x != 0; x >>= 1)
            bits += x & 1;
    return bits;
}

APART long decimal_digits(long n)
{
    for (long i = 0; i < n; i++) {
        unsigned char *digit = copy + i;
        for (unsigned x = 1000 + (unsigned)i; x != 0; x /= 10)
            *digit++ = (unsigned char)('0' + x % 10);
    }
    return copy[0];
}

APART long match_length(long n)
{
    long total = 0;
    for (long i = 0; i < n; i++) {
        int length = 0;
        while (length < taps && text[i + length] == text[i + 8 + length])
            length++;
        total += length;
    }
    return total;
}

APART long bitwise_crc(long n)
{
    uint32_t crc = 1;
    for (long i = 0; i < n; i++) {
        crc ^= text[i];
        for (int k = 0; k < taps; k++)
            crc = crc >> 1 ^ (0xedb88320U & -(crc & 1));
    }
    return crc;
}

const Kernel kernels[] = {
    KERNEL(rare_division), KERNEL(alternate_arms),  KERNEL(filter),         KERNEL(skip_blanks),
    KERNEL(escape),        KERNEL(running_maximum), KERNEL(list_search),    KERNEL(leaf_call),
    KERNEL(clamp_call),    KERNEL(nested_calls),    KERNEL(float_call),     KERNEL(pointer_call),
    KERNEL(recursion),     KERNEL(library_exp),     KERNEL(library_strlen), KERNEL(interpreter),
    KERNEL(classify),      KERNEL(upper_case),      KERNEL(short_filter),   KERNEL(rotate_points),
    KERNEL(count_bits),    KERNEL(decimal_digits),  KERNEL(match_length),   KERNEL(bitwise_crc),
    {NULL, NULL}};

void fill_data(void)
{
    static const char *const some_words[] = {"a", "path", "through", "the loop"};

    for (int i = 0; i < SIZE; i++) {
        ints[i] = i % 8;
        floats[i] = 0.5F + (float)(i % 8) / 16;
        weights[i % 8] = floats[i];
        matrix[i / 3 % 3][i % 3] = points[i][0] = points[i][1] = points[i][2] = floats[i];
        text[i] = (unsigned char)"an Item "[i % 8];
        code[i] = (unsigned char)(i % 6);
        words[i % 4] = some_words[i % 4];
        nodes[i] = (Node){nodes + i + 1, i % 4, i};
    }
    handlers[0] = plus;
    handlers[1] = mixed;
    limit = 7;
    divisor = 3;
    taps = 5;
}
