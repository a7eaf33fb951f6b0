/* Loops with predictable branches, calls, switches and short inner loops. Their data fits the
 * first-level cache, and each branch follows a short pattern. */
#ifndef T_ACCURACY_KERNELS_H
#define T_ACCURACY_KERNELS_H

#define APART __attribute__((noinline))
#define KERNEL(name)                                                                               \
    {                                                                                              \
#name, name                                                                                \
    }

enum { LARGEST = 384 };

/* A kernel makes `n` trips of its outer loop, at most LARGEST. */
typedef struct {
    const char *name;
    long (*run)(long n);
} Kernel;

extern const Kernel kernels[]; /* a NULL name ends them */
void fill_data(void);

#endif
