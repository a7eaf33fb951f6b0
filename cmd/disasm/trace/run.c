/* A whole run, as in uopkit-runs(5). Its blocks get their instructions and names. Every other
 * table is copied, so the result is cut off just where the input is. */
#include "cmd/disasm/input.h"
#include "fields.h"
#include "lib/demangle.h"

#include <inttypes.h>

enum { TEXT, INSTRUCTION, PREFIXES, HINTS, ERROR, SOURCE, FUNCTION, CALLERS, SYMBOL, OFFSET, OWN };

static const char *const own_names[OWN] = {"text",   "instruction", "prefixes", "hints",  "error",
                                           "source", "function",    "callers",  "symbol", "offset"};

typedef struct {
    const Request *request;
    TraceFields fields;
    /* By architecture. Hints pass from block to block in the order of their first runs. */
    Listing listings[TARGET_COUNT];
    Buf own[OWN];
} RunReader;

static Listing *listing_of_row(RunReader *reader)
{
    const char *arch = tsv_get(reader->fields.in, reader->fields.arch);

    for (size_t i = 0; i < TARGET_COUNT; i++) {
        Listing *listing = &reader->listings[i];

        if (*arch ? strcmp(arch, targets[i]->name) != 0 : targets[i] != reader->request->target)
            continue;
        if (!listing->target) {
            *listing = request_listing(reader->request, targets[i], NULL);
            listing_start(listing, (Span){0});
        }
        return listing;
    }
    fields_refuse(&reader->fields, reader->fields.arch, "x86_64, aarch64 or riscv64");
    return NULL;
}

static bool decode(RunReader *reader, Listing *listing, const Span *code)
{
    const Decoded *decoded = &listing->decoded;
    TraceFields *fields = &reader->fields;
    Buf *own = reader->own;

    if (!listing_decode(listing, &(Step){code, code->address, .size = code->size}) ||
        decoded->size < code->size)
        return fields_refuse(fields, fields->bytes, "one instruction");
    hints_take(&listing->hints, buf_text(&decoded->hints));
    buf_puts(&own[TEXT], buf_text(&decoded->text));
    buf_puts(&own[INSTRUCTION], buf_text(&decoded->instruction));
    buf_puts(&own[PREFIXES], buf_text(&decoded->prefixes));
    buf_puts(&own[HINTS], listing->hints.text);
    return true;
}

/* A compiler's copies and parts of a function are that function, as its inlined copies are. */
static size_t length_without_clone(const char *symbol)
{
    for (const char *dot = symbol; (dot = strchr(dot, '.')); dot++)
        if (dot > symbol &&
            (clone_suffix_at(dot) || word_in(dot + 1, strcspn(dot + 1, "."), "cold")))
            return (size_t)(dot - symbol);
    return strlen(symbol);
}

static void put_frames(Buf *own, const Frame *frames, size_t count, size_t symbol_length)
{
    for (size_t i = 0; i < count; i++) {
        Buf *name = &own[i == 0 ? FUNCTION : CALLERS];

        buf_puts(name, i > 1 ? " < " : "");
        if (frames[i].function)
            buf_puts(name, frames[i].function);
        else
            buf_add(name, buf_text(&own[SYMBOL]), symbol_length);
        if (frames[i].file && frames[i].line > 0)
            buf_printf(&own[i == 0 ? SOURCE : CALLERS], "%s%s:%" PRIu64, i == 0 ? "" : " at ",
                       frames[i].file, frames[i].line);
    }
}

static size_t entries_up_to(const TracedFile *file, uint64_t address)
{
    return count_below(file->entries, file->nentries, sizeof *file->entries, address + 1);
}

static Owner owner_of(const TracedFile *file, const Span *span, uint64_t address)
{
    Owner owner = binary_owner(file->binary, span, address);
    const size_t after = owner.is_gap ? entries_up_to(file, address) : 0;

    if (after > 0 && file->entries[after - 1] > owner.start)
        owner.start = file->entries[after - 1];
    return owner;
}

/* Stripped code without unwinding tables, as is usual on RISC-V, is split where direct calls lead.
 * A call runs before its callee, so the split is known by the time that the callee needs a name. */
static void note_call(TracedFile *file, uint64_t target)
{
    const Span *span = binary_span(file->binary, 0, target);
    const Owner owner = span ? owner_of(file, span, target) : (Owner){0};

    if (!owner.is_gap || owner.start == target)
        return;

    const size_t at = entries_up_to(file, target);

    PUSH(file->entries, file->nentries, target);
    memmove(file->entries + at + 1, file->entries + at, (file->nentries - 1 - at) * sizeof target);
    file->entries[at] = target;
}

/* Returns the file that holds the code, or NULL if there is none to name it by. */
static TracedFile *name_code(RunReader *reader, const Span *code)
{
    const uint64_t address = code->address - code->load_bias;
    const Span *span;
    TracedFile *file = fields_file(&reader->fields, code, &span);
    const Owner owner = span ? owner_of(file, span, address) : (Owner){0};
    Buf *own = reader->own, *symbol = &own[SYMBOL];
    const Frame *frames = &(Frame){0};
    size_t count = 1;

    buf_puts(symbol, owner.name ? owner.name : file && *file->name ? file->name : "generated");
    if (owner.is_stub)
        buf_puts(symbol, "@plt");
    else if (span && !owner.name)
        buf_printf(symbol, "+0x%" PRIx64, owner.start);
    buf_printf(&own[OFFSET], "%" PRIu64, address - owner.start);
    if (span)
        frames = binary_frames(file->binary, span, address, &count);
    put_frames(own, frames, count,
               owner.may_be_clone ? length_without_clone(buf_text(symbol)) : symbol->length);
    return span ? file : NULL;
}

static void describe_row(RunReader *reader, const char *own[OWN])
{
    const Tsv *in = reader->fields.in;
    Listing *listing = NULL;
    TracedFile *file = NULL;
    Span code;

    for (size_t i = 0; i < OWN; i++)
        buf_clear(&reader->own[i]);
    if (!in->malformed && fields_code(&reader->fields, &code) && (listing = listing_of_row(reader)))
        file = name_code(reader, &code);
    if (in->malformed) {
        buf_puts(&reader->own[ERROR], MALFORMED_ROW);
    } else if (!listing || !decode(reader, listing, &code)) {
        buf_puts(&reader->own[ERROR], buf_text(&reader->fields.fault));
        fail_at(in->at, "%s", buf_text(&reader->fields.fault));
    } else if (file && listing->decoded.flow == FLOW_CALL && listing->decoded.has_target) {
        note_call(file, listing->decoded.target);
    }
    for (size_t i = 0; i < OWN; i++)
        own[i] = buf_text(&reader->own[i]);
    if (!*own[FUNCTION])
        own[FUNCTION] = own[SYMBOL] = "unknown";
}

static void name_blocks(RunReader *reader)
{
    Tsv *in = reader->fields.in;
    const char *own[OWN];
    TsvFilter filter;

    fields_find(&reader->fields);
    tsv_filter_open(&filter, in, own_names, OWN);
    /* Half a row could pass for another instruction. */
    while (tsv_row(in) && !in->ends_mid_line) {
        describe_row(reader, own);
        tsv_filter_row(&filter, in->fields, own);
    }
    tsv_filter_close(&filter);
}

static void copy_table(Tsv *in)
{
    TsvOut out = tsv_writer(stdout);
    const bool is_events = in->ncolumns == 1 && tsv_find(in, "events") == 0 && !out.terminal;

    tsv_put_row(&out, (const char *const *)in->names, in->ncolumns);
    while (tsv_row(in)) {
        if (is_events) /* which have nothing to escape */
            fputs(in->fields[0], stdout);
        for (size_t i = 0; i < in->ncolumns && !is_events; i++)
            tsv_put(&out, in->fields[i]);
        if (!in->ends_mid_line)
            tsv_end(&out);
    }
}

void read_run(const Request *request, Tsv *in)
{
    RunReader reader = {.request = request, .fields.in = in};

    in->several = in->keeps_malformed = true;
    copy_table(in);
    while (tsv_next_table(in)) {
        putchar('\n');
        if (tsv_find(in, "address") >= 0 && tsv_find(in, "bytes") >= 0)
            name_blocks(&reader);
        else
            copy_table(in);
    }
    for (size_t i = 0; i < TARGET_COUNT; i++)
        listing_free(&reader.listings[i]);
    for (size_t i = 0; i < OWN; i++)
        buf_free(&reader.own[i]);
    fields_free(&reader.fields);
}
