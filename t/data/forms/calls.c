/* What the loops in the .s files lack: relocations, a jump table, inlining and a static function. */
void abort(void);
extern double scale;
long long counts[8];

static inline long mix(long sum, long value)
{
    return sum * 5 + value;
}

__attribute__((noinline)) static long hidden(const char *p, long sum)
{
    for (;;) {
        switch (*p++) {
        case 0: return sum;
        case 1: sum = mix(sum, 3); break;
        case 2: sum *= 7; break;
        case 3: sum ^= 9; break;
        case 4: sum -= counts[2]++; break;
        case 5: sum <<= 2; break;
        case 6: abort();
        }
    }
}

double shown(const char *p)
{
    return (double)hidden(p, counts[1]) * 1.7 + scale;
}
