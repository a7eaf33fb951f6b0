/*
 * A point's bytes are a whole function: saved registers, set-up code, the snippet several times
 * over, and an epilogue. The snippet is found as the part that repeats. Its text is capstone's,
 * with our tables filling in, or bytes if neither can read the architecture.
 */
#include "cmd/disasm/input.h"
#include "lib/isa/decode/hex.h"
#include "lib/order.h"

#include <capstone/capstone.h>
#include <stdlib.h>

/* llvm-exegesis writes four repetitions; old versions wrote sixteen instructions or more. */
enum { REPETITIONS = 4, EXPANSION_LIMIT = 8 };
enum { RECENT_BITS = 11, REMEMBERED_LIMIT = 1 << 16 };

/* Those that llvm-exegesis measures, and 32-bit Arm. The first row that matches the start of a
 * triple counts. */
static const struct {
    const char *names; /* as for word_in() */
    cs_arch arch;
    unsigned mode;
    size_t unit;
} architectures[] = {
    {"x86_64* amd64", CS_ARCH_X86, CS_MODE_64, 1},
    {"i386 i486 i586 i686 x86", CS_ARCH_X86, CS_MODE_32, 1},
    {"aarch64* arm64*", CS_ARCH_ARM64, CS_MODE_ARM, 4},
    {"thumbeb*", CS_ARCH_ARM, CS_MODE_THUMB | (unsigned)CS_MODE_BIG_ENDIAN, 2},
    {"thumb*", CS_ARCH_ARM, CS_MODE_THUMB, 2},
    {"armeb*", CS_ARCH_ARM, (unsigned)CS_MODE_BIG_ENDIAN, 4},
    {"arm*", CS_ARCH_ARM, CS_MODE_ARM, 4},
    {"mips64el mipsisa64r6el", CS_ARCH_MIPS, CS_MODE_MIPS64, 4},
    {"mips64 mipsisa64r6", CS_ARCH_MIPS, CS_MODE_MIPS64 | (unsigned)CS_MODE_BIG_ENDIAN, 4},
    {"mipsel mipsisa32r6el", CS_ARCH_MIPS, CS_MODE_MIPS32, 4},
    {"mips*", CS_ARCH_MIPS, CS_MODE_MIPS32 | (unsigned)CS_MODE_BIG_ENDIAN, 4},
    {"powerpc64le ppc64le powerpcle", CS_ARCH_PPC, CS_MODE_64, 4},
    {"powerpc* ppc*", CS_ARCH_PPC, CS_MODE_64 | (unsigned)CS_MODE_BIG_ENDIAN, 4},
#if CS_API_MAJOR >= 5
    {"riscv64", CS_ARCH_RISCV, CS_MODE_RISCV64 | CS_MODE_RISCVC, 2},
    {"riscv32", CS_ARCH_RISCV, CS_MODE_RISCV32 | CS_MODE_RISCVC, 2},
#endif
};

typedef struct {
    uint8_t size, bytes[15];
} Recent;

typedef struct {
    char *triple;
    Listing listing; /* its target is NULL if we have no tables */
    csh capstone;
    cs_insn *instruction; /* NULL if capstone lacks the architecture */
    size_t unit;          /* the size of the shortest instruction */
    Map texts;            /* by an instruction's bytes */
    Arena arena;
    Recent recent[1 << RECENT_BITS];
} Printer;

typedef struct {
    Printer printer;
    Buf bytes;
    size_t *starts, count, capacity; /* of each instruction, and one past the last */
    Buf text;
} Snippet;

typedef struct {
    size_t first, count;
} Part;

static void printer_close(Printer *printer)
{
    if (printer->instruction)
        cs_free(printer->instruction, 1);
    if (printer->capstone)
        cs_close(&printer->capstone);
    listing_free(&printer->listing);
    map_free(&printer->texts);
    arena_free(&printer->arena);
    free(printer->triple);
}

static void use_triple(Printer *printer, const char *triple, const Request *request)
{
    size_t i = 0;

    if (printer->triple && strcmp(triple, printer->triple) == 0)
        return;
    printer_close(printer);
    *printer = (Printer){xstrdup(triple), request_listing(request, target_of_triple(triple), NULL),
                         .unit = 1};
    while (i < COUNT(architectures) && !word_is(word_until(triple, "-"), architectures[i].names))
        i++;
    if (i < COUNT(architectures) && cs_open(architectures[i].arch, (cs_mode)architectures[i].mode,
                                            &printer->capstone) == CS_ERR_OK) {
        if (architectures[i].arch == CS_ARCH_X86 && !request->intel)
            cs_option(printer->capstone, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
        printer->instruction = cs_malloc(printer->capstone);
        printer->unit = architectures[i].unit;
    }
}

static Step read_by_tables(Printer *printer, const uint8_t *bytes, size_t size)
{
    if (!printer->listing.target)
        return (Step){.size = MIN(printer->unit, size)};
    listing_start(&printer->listing, (Span){.bytes = bytes, .size = size});
    return listing_read(&printer->listing, 0, size);
}

static bool read_by_capstone(Printer *printer, const uint8_t *bytes, size_t size)
{
    uint64_t address = 0;

    return printer->instruction &&
           cs_disasm_iter(printer->capstone, &bytes, &size, &address, printer->instruction);
}

/* The size of the first instruction, or of the bytes to skip if there is none. Set-up code is the
 * same few instructions over and over. No instruction is the start of another, so bytes that begin
 * with a known one need no decoding. */
static size_t first_size(Printer *printer, const uint8_t *bytes, size_t size)
{
    uint64_t head = 0;

    if (size >= sizeof head)
        memcpy(&head, bytes, sizeof head);

    Recent *recent = &printer->recent[head * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RECENT_BITS)];

    if (recent->size > 0 && recent->size <= size && memcmp(recent->bytes, bytes, recent->size) == 0)
        return recent->size;

    const Step step = read_by_tables(printer, bytes, size);

    if (!step.decodes)
        return read_by_capstone(printer, bytes, size) ? printer->instruction->size : step.size;
    if (step.size <= sizeof recent->bytes) {
        memcpy(recent->bytes, bytes, step.size);
        recent->size = (uint8_t)step.size;
    }
    return step.size;
}

/*
 * Where capstone does not know an extension it may ignore the bits that are new, and print
 * another instruction. Texts agree if they differ only in a suffix and in the base of numbers.
 */
static bool texts_agree(const char *ours, const char *theirs)
{
    Word a = word_at(ours), b = word_at(theirs);

    if (strncmp(ours, theirs, MIN(a.length, b.length)) != 0 || a.length > b.length + 1 ||
        b.length > a.length + 1)
        return false;
    do {
        a = word_from(word_end(a));
        b = word_from(word_end(b));
        if (isdigit((unsigned char)*a.text) && isdigit((unsigned char)*b.text)
                ? strtoull(a.text, NULL, 0) != strtoull(b.text, NULL, 0)
                : a.length != b.length || strncmp(a.text, b.text, a.length) != 0)
            return false;
    } while (a.length > 0);
    return true;
}

static char *print(Printer *printer, const uint8_t *bytes, size_t size)
{
    const Step step = read_by_tables(printer, bytes, size);
    const cs_insn *instruction = printer->instruction;
    const char *ours = NULL;
    char theirs[sizeof instruction->mnemonic + sizeof instruction->op_str];

    if (step.decodes && step.size == size) {
        listing_decode(&printer->listing, &step);
        ours = buf_text(&printer->listing.decoded.text);
    }
    if (!read_by_capstone(printer, bytes, size) || instruction->size != size)
        return ours ? arena_strdup(&printer->arena, ours) : NULL;
    snprintf(theirs, sizeof theirs, "%s%s%s", instruction->mnemonic,
             *instruction->op_str ? " " : "", instruction->op_str);
    return arena_strdup(&printer->arena, ours && !texts_agree(ours, theirs) ? ours : theirs);
}

/* The text of exactly one instruction, valid until the next call, or NULL. */
static const char *text_of_bytes(Printer *printer, const uint8_t *bytes, size_t size)
{
    if (printer->texts.count == REMEMBERED_LIMIT) {
        map_free(&printer->texts);
        arena_reset(&printer->arena);
    }

    MapEntry *entry = map_add(&printer->texts, bytes, size);

    if (!entry->value)
        entry->value = print(printer, bytes, size);
    return entry->value;
}

static const uint8_t *bytes_of(const Snippet *snippet, size_t i)
{
    return (const uint8_t *)snippet->bytes.data + snippet->starts[i];
}

static size_t size_of(const Snippet *snippet, size_t i)
{
    return snippet->starts[i + 1] - snippet->starts[i];
}

static const char *text_of(Snippet *snippet, size_t i)
{
    return text_of_bytes(&snippet->printer, bytes_of(snippet, i), size_of(snippet, i));
}

static void cut_instructions(Snippet *snippet)
{
    const size_t size = snippet->bytes.length;

    RESERVE(snippet->starts, snippet->capacity, size + 1);
    snippet->starts[0] = snippet->count = 0;
    for (size_t at = 0; at < size; snippet->starts[++snippet->count] = at)
        at += first_size(&snippet->printer, bytes_of(snippet, snippet->count), size - at);
}

/* How many instructions before `end` each equal the one `period` earlier. */
static size_t echoes(const Snippet *snippet, size_t end, size_t period)
{
    size_t i = end;

    while (i > period && size_of(snippet, i - 1) == size_of(snippet, i - 1 - period) &&
           memcmp(bytes_of(snippet, i - 1), bytes_of(snippet, i - 1 - period),
                  size_of(snippet, i - 1)) == 0)
        i--;
    return end - i;
}

static bool ends_with(Snippet *snippet, size_t end, const char *mnemonics)
{
    const char *text = end > 1 ? text_of(snippet, end - 1) : NULL;

    return text && first_word_is(text, mnemonics);
}

static size_t before_epilogue(Snippet *snippet)
{
    static const char returns[] = "ret* bx blr jr br c.jr rts";
    size_t end = snippet->count;

    if (ends_with(snippet, end, "nop") && ends_with(snippet, end - 1, returns))
        end--; /* a delay slot */
    if (ends_with(snippet, end, returns))
        end--;
    /* As many registers are restored at the end as were saved at the start. */
    for (size_t i = 0; i + 2 < end && ends_with(snippet, end, "pop popq popl"); i++, end--) {
        const char *saving = text_of(snippet, i);

        if (!saving || !past_prefix(saving, "push"))
            break;
    }
    return end;
}

/* `length` is the number of instructions that the point lists, or 0 if it lists none. */
static Part find_repetition(Snippet *snippet, size_t length)
{
    const size_t period = length > 0 ? length : 1;

    for (size_t end = snippet->count; end > period; end--) {
        const size_t run = echoes(snippet, end, period);

        if (run >= (REPETITIONS - 1) * period)
            return (Part){end - run - period, period};
        end -= run;
    }

    /* A pseudo-instruction may have become several, and unknown bytes are many. */
    const size_t end = before_epilogue(snippet);

    for (size_t other = 1; other <= EXPANSION_LIMIT * (period + 2) && other * REPETITIONS <= end;
         other++)
        if (echoes(snippet, end, other) >= (REPETITIONS - 1) * other)
            return (Part){end - other, other};
    if (length == 0 || end < period)
        return (Part){0, end};
    return (Part){end - echoes(snippet, end, period) - period, period};
}

static void write_part(Snippet *snippet, Part part)
{
    bool in_bytes = false;

    for (size_t i = part.first; i < part.first + part.count; i++) {
        const char *text = text_of(snippet, i);

        if (i > part.first && (text || !in_bytes))
            buf_puts(&snippet->text, "; ");
        if (text)
            buf_puts(&snippet->text, text);
        for (size_t k = 0; !text && k < size_of(snippet, i); k++)
            buf_printf(&snippet->text, in_bytes || k > 0 ? ", 0x%02x" : ".byte 0x%02x",
                       bytes_of(snippet, i)[k]);
        in_bytes = !text;
    }
}

static size_t count_listed(const char *instructions)
{
    size_t count = *instructions != '\0';

    for (const char *p = instructions; (p = strchr(p, ';')); p++)
        count++;
    return count;
}

void read_points(const Request *request, Tsv *in)
{
    static const char *const own[] = {"asm"};
    const int hex = tsv_need(in, "snippet", "yaml2tsv");
    const int triples =
        request->target_given ? tsv_find(in, "triple") : tsv_need(in, "triple", "yaml2tsv");
    const int instructions = tsv_find(in, "instructions");
    unsigned long rows = 0, unread = 0;
    Snippet snippet = {0};
    TsvFilter filter;

    tsv_filter_open(&filter, in, own, COUNT(own));
    while (tsv_row(in)) {
        const char *triple = tsv_get(in, triples);
        const char *fault = hex_decode(&snippet.bytes, tsv_get(in, hex));

        buf_clear(&snippet.text);
        if (fault) {
            fail_at(in->at, "snippet: %s", fault);
        } else if (snippet.bytes.length > 0) {
            use_triple(&snippet.printer, *triple ? triple : request->target->name, request);
            unread += !snippet.printer.instruction && !snippet.printer.listing.target;
            cut_instructions(&snippet);
            write_part(&snippet,
                       find_repetition(&snippet, count_listed(tsv_get(in, instructions))));
        }
        tsv_filter_row(&filter, in->fields, (const char *[]){buf_text(&snippet.text)});
        progress(++rows, "points");
    }
    if (unread > 0)
        warn_at(NOWHERE, "%lu snippets are shown as bytes: capstone lacks their architecture",
                unread);
    tsv_filter_close(&filter);
    printer_close(&snippet.printer);
    free(snippet.starts);
    buf_free(&snippet.bytes);
    buf_free(&snippet.text);
}
