/* Ordinary C loops, all with one signature so that one driver can time them. */
#ifndef KERNELS_H
#define KERNELS_H

#include <stddef.h>
#include <stdint.h>

/* What the two inputs hold. The output starts out the same. */
typedef enum { BYTES, INTEGERS, INDICES, FLOATS, DOUBLES, TEXT, LIST } Contents;

/* `k` is 7: a number that the compiler does not know. */
typedef uint64_t Function(void *restrict out, const void *restrict first,
                          const void *restrict second, size_t n, uint32_t k);

typedef struct {
    const char *name;
    Function *function;
    Contents contents;
    size_t footprint; /* bytes of all its arrays for each element */
} Kernel;

typedef struct Node {
    const struct Node *next;
    uint64_t value;
} Node;

extern uint32_t table[256];

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

/* Defines a kernel with inputs a and b of type In and an output of type Out, and lists it in the
 * section `kernels`. */
#define KERNEL(name, contents, footprint, In, Out)                                                 \
    static inline u64 name##_body(Out *restrict out, const In *restrict a, const In *restrict b,   \
                                  size_t n, u32 k) __attribute__((always_inline));                 \
    u64 name(void *restrict out, const void *restrict a, const void *restrict b, size_t n, u32 k)  \
    {                                                                                              \
        return name##_body(out, a, b, n, k);                                                       \
    }                                                                                              \
    static const Kernel name##_entry __attribute__((used, section("kernels"), aligned(8))) = {     \
        #name, name, contents, footprint};                                                         \
    static inline u64 name##_body(Out *restrict out __attribute__((unused)),                       \
                                  const In *restrict a __attribute__((unused)),                    \
                                  const In *restrict b __attribute__((unused)),                    \
                                  size_t n __attribute__((unused)), u32 k __attribute__((unused)))

#endif
