#include "stream.h"

#include <errno.h>
#include <stdlib.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

/* The text of each number of up to three digits, with its length in the last byte. */
static char short_numbers[1 << 3 * DIGIT_BITS][4];

static void write_out(Stream *stream, const char *text, size_t size)
{
    if (stream->error == 0 && fwrite(text, 1, size, stdout) != size)
        stream->error = errno;
}

static void write_tables(Stream *stream)
{
    fflush(stream->tables.file);
    write_out(stream, stream->text, stream->text_size);
    rewind(stream->tables.file);
}

static void start_table(Stream *stream, const char *const header[], size_t count)
{
    putc('\n', stream->tables.file);
    tsv_put_row(&stream->tables, header, count);
}

void stream_begin(Stream *stream, const Options *options, const char *arch)
{
    static const char *const header[] = {"recording", "arch", "as_cpu", "counted"};
    SCOPED(buf_free) Buf words = {0};

    for (size_t i = 0; i < COUNT(short_numbers); i++)
        short_numbers[i][3] = (char)(events_put(short_numbers[i], i) - short_numbers[i]);
    *stream = (Stream){.arch = arch};
    stream->next = stream->row = xcalloc(STREAM_ROW_SIZE + STREAM_EVENT_SIZE, 1);
    stream->tables.file = open_memstream(&stream->text, &stream->text_size);
    if (!stream->tables.file)
        die("out of memory");
    for (char *const *word = options->command; *word; word++)
        buf_printf(&words, "%s%s", word == options->command ? "" : " ", *word);
    tsv_put_row(&stream->tables, header, COUNT(header));
    tsv_put(&stream->tables, buf_text(&words));
    tsv_put(&stream->tables, arch);
    tsv_put(&stream->tables, options->cpu ? options->cpu : "");
    tsv_put(&stream->tables, options->function ? options->function : "");
    tsv_end(&stream->tables);
}

void put_address_and_bytes(TsvOut *out, uint64_t address, const uint8_t *bytes, size_t size)
{
    tsv_put_unsigned(out, address);
    tsv_put(out, "");
    for (size_t i = 0; i < 2 * size; i++)
        putc_unlocked("0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15], out -> file);
}

void put_file_and_address(TsvOut *out, const char *file, uint64_t file_address)
{
    tsv_put(out, file ? file : "");
    if (file)
        tsv_put_unsigned(out, file_address);
    else
        tsv_put(out, "");
}

uint64_t stream_add_block(Stream *stream)
{
    static const char *const header[] = {"block", "address",      "bytes",   "arch",
                                         "file",  "file_address", "accesses"};

    if (stream->in_events || stream->nblocks == 0)
        start_table(stream, header, COUNT(header));
    stream->in_events = false;
    return stream->nblocks++;
}

void stream_add_access(Stream *stream, char action, unsigned width, bool is_list, bool is_string)
{
    buf_printf(&stream->accesses, "%s%c%u", stream->accesses.length > 0 ? " " : "", action, width);
    if (is_list || is_string)
        buf_putc(&stream->accesses, is_list ? '*' : '+');
}

void stream_add_instruction(Stream *stream, uint64_t address, const uint8_t *bytes, size_t size,
                            const char *file, uint64_t file_address)
{
    TsvOut *out = &stream->tables;

    tsv_put_unsigned(out, stream->nblocks - 1);
    put_address_and_bytes(out, address, bytes, size);
    tsv_put(out, stream->arch);
    put_file_and_address(out, file, file_address);
    tsv_put(out, buf_text(&stream->accesses));
    tsv_end(out);
    buf_clear(&stream->accesses);
}

/* As events_put(), but mostly without a branch on the length, which is hard to predict. It may
 * write past the end that it returns. */
static inline char *put_quickly(char *next, uint64_t number)
{
    if (__builtin_expect(number < COUNT(short_numbers), 1)) {
        const char length = short_numbers[number][3];

        memcpy(next, short_numbers[number], sizeof *short_numbers);
        return next + length;
    }
    if (number >> 6 * DIGIT_BITS)
        return events_put(next, number);

    const char *high = short_numbers[number >> 3 * DIGIT_BITS];

    memcpy(next, high, sizeof *short_numbers);
    next += high[3];
    next[-1] += LEADING_DIGIT - LAST_DIGIT;
    next[0] = (char)(LEADING_DIGIT + (number >> 2 * DIGIT_BITS & DIGIT_MASK));
    next[1] = (char)(LEADING_DIGIT + (number >> DIGIT_BITS & DIGIT_MASK));
    next[2] = (char)(LAST_DIGIT + (number & DIGIT_MASK));
    return next + 3;
}

#ifdef __x86_64__
/* Spells eight at a time, and leaves the last few. Returns how many it took. */
__attribute__((target("avx512bw,avx512vbmi,avx512vbmi2,popcnt"))) static size_t
put_with_avx512(Stream *stream, const uint64_t differences[], size_t count)
{
    const uint64_t each_byte = UINT64_MAX / UINT8_MAX;
    /* Each lane gets the eight digits of a number, the highest in its lowest byte. */
    const __m512i shifts = _mm512_set1_epi64(0x00050a0f14191e23);
    const __m512i zeros =
        _mm512_set1_epi64((int64_t)((uint64_t)LAST_DIGIT << 56 | LEADING_DIGIT * each_byte >> 8));
    char *next = stream->next;
    size_t done = 0;

    for (; count - done >= 8; done += 8) {
        const __m512i plain = _mm512_loadu_si512(differences + done);
        const __m512i folded = _mm512_slli_epi64(plain, 1) ^ _mm512_srai_epi64(plain, 63);

        if (_mm512_cmpge_epu64_mask(folded, _mm512_set1_epi64(INT64_C(1) << 8 * DIGIT_BITS))) {
            for (size_t i = done; i < done + 8; i++)
                next = put_quickly(next, fold_sign(differences[i]));
            continue;
        }

        const __m512i digits =
            _mm512_multishift_epi64_epi8(shifts, folded) & _mm512_set1_epi8(DIGIT_MASK);
        const uint64_t needed = _mm512_test_epi8_mask(digits, digits) | each_byte << 7;
        const uint64_t kept = needed | ~(needed - each_byte); /* from the first of those on */
        const __m512i text = _mm512_add_epi8(digits, zeros);

        _mm512_storeu_si512(next, _mm512_mask_compress_epi8(text, kept, text));
        next += __builtin_popcountll(kept);
    }
    stream->next = next;
    return done;
}
#endif

void stream_put_differences(Stream *stream, const uint64_t differences[], size_t count)
{
    size_t done = 0;

    if (stream->next - stream->row >= STREAM_ROW_SIZE)
        stream_flush(stream);
#ifdef __x86_64__
    if (count >= 8 && __builtin_cpu_supports("avx512vbmi2"))
        done = put_with_avx512(stream, differences, count);
#endif

    char *next = stream->next;

    for (size_t i = done; i < count; i++)
        next = put_quickly(next, fold_sign(differences[i]));
    stream->next = next;
}

void stream_flush(Stream *stream)
{
    if (stream->next == stream->row)
        return;
    if (!stream->in_events)
        start_table(stream, (const char *const[]){"events"}, 1);
    stream->in_events = true;
    write_tables(stream);
    *stream->next++ = '\n';
    write_out(stream, stream->row, (size_t)(stream->next - stream->row));
    stream->next = stream->row;
}

void stream_end(Stream *stream, const char *ending)
{
    stream_flush(stream);
    start_table(stream, (const char *const[]){"ended"}, 1);
    tsv_put_row(&stream->tables, &ending, 1);
    write_tables(stream);
    fclose(stream->tables.file);
    free(stream->text);
    free(stream->row);
    buf_free(&stream->accesses);
    errno = stream->error;
}
