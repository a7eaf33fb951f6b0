#include "timer.h"

bool trial_repeat(const Trial *trial, size_t times)
{
    const Poke *const end = trial->pokes + trial->npokes;
    bool ordinary = true;

    while (times--) {
        for (const Poke *poke = trial->pokes; poke < end; poke++)
            memcpy(memory_at(poke->address), poke->bytes, poke->width);
        ordinary &= host_run(&trial->registers, trial->code);
    }
    for (const Poke *poke = trial->pokes; poke < end; poke++)
        memcpy(memory_at(poke->address), poke->hidden, poke->width);
    return ordinary;
}

const uint8_t *write_counted_loop(unsigned slot, Bytes body, size_t count)
{
    const size_t size = 2 * (size_t)LINE + count * body.size;
    uint8_t *const code = code_open(slot, size), *const top = code + LINE;
    uint8_t *at = code_put(top, body.bytes, body.size, count);

    code_jump(code + host.entry.size, top);
    at = code_put(at, host.count_down.bytes, host.count_down.size, 1);
    host_set_target(at - host.branch_size, host.branch_size, top);
    code_exit(at);
    code_seal(code, size);
    return code;
}
