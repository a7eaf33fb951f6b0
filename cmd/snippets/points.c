#include "points.h"

#include "lib/isa/decode/hex.h"

enum { REPETITIONS = 4 }; /* as llvm-exegesis writes them */

#define POINT_COLUMNS(X)                                                                           \
    X(COLUMN_ID, "id")                                                                             \
    X(COLUMN_MODE, "mode")                                                                         \
    X(COLUMN_CPU, "cpu")                                                                           \
    X(COLUMN_TRIPLE, "triple")                                                                     \
    X(COLUMN_OPCODE, "opcode")                                                                     \
    X(COLUMN_INSTRUCTIONS, "instructions")                                                         \
    X(COLUMN_CONFIG, "config")                                                                     \
    X(COLUMN_VALUE, "value")                                                                       \
    X(COLUMN_SNIPPET_VALUE, "snippet_value")                                                       \
    X(COLUMN_MEASUREMENTS, "measurements")                                                         \
    X(COLUMN_ERROR, "error")                                                                       \
    X(COLUMN_INFO, "info")                                                                         \
    X(COLUMN_SNIPPET, "snippet")                                                                   \
    X(COLUMN_MIN_INSTRUCTIONS, "min_instructions")                                                 \
    X(COLUMN_REGISTER_VALUES, "register_values")                                                   \
    X(COLUMN_VALIDATION_COUNTERS, "validation_counters")                                           \
    X(COLUMN_EXTRA, "extra")                                                                       \
    X(COLUMN_FROM, "from")                                                                         \
    X(COLUMN_TO, "to")                                                                             \
    X(COLUMN_CASE, "case")                                                                         \
    X(COLUMN_COPIES, "copies")                                                                     \
    X(COLUMN_HELPERS, "helpers")                                                                   \
    X(COLUMN_BREAKERS, "breakers")                                                                 \
    X(COLUMN_HELPER_LATENCY, "helper_latency")                                                     \
    X(COLUMN_DEPENDS_ON_DATA, "depends_on_data")                                                   \
    X(COLUMN_PROBE, "probe")                                                                       \
    X(COLUMN_AMOUNT, "amount")                                                                     \
    X(COLUMN_SETUP, "setup")                                                                       \
    /* The rest are written only for uops. */                                                      \
    X(COLUMN_BLOCKED, "blocked")                                                                   \
    X(COLUMN_BLOCKER, "blocker")                                                                   \
    X(COLUMN_BLOCKERS, "blockers")

#define AS_COLUMN(constant, name) constant,
enum { POINT_COLUMNS(AS_COLUMN) COLUMN_COUNT };

void points_open(PointWriter *writer, Machine *machine, bool blocks)
{
#define AS_NAME(constant, name) name,
    static const char *const columns[] = {POINT_COLUMNS(AS_NAME)};

    *writer = (PointWriter){machine, tsv_writer(stdout),
                            .ncolumns = blocks ? COLUMN_COUNT : COLUMN_BLOCKED};
    tsv_put_row(&writer->out, columns, writer->ncolumns);
}

/* Fills in the id, the CPU and the triple. NULL is an empty field. */
static void put_point(PointWriter *writer, const char *row[COLUMN_COUNT])
{
    row[COLUMN_CPU] = writer->machine->model->cpu;
    row[COLUMN_TRIPLE] = writer->machine->target->triple;
    tsv_put_int(&writer->out, (int64_t)++writer->count);
    for (size_t i = COLUMN_ID + 1; i < writer->ncolumns; i++)
        tsv_put(&writer->out, row[i] ? row[i] : "");
    tsv_end(&writer->out);
}

static void add_word(Buf *list, const char *word, size_t length, bool once)
{
    for (const char *at = buf_text(list); once && *at; at += strcspn(at, " "), at += *at == ' ')
        if (strcspn(at, " ") == length && strncmp(at, word, length) == 0)
            return;
    buf_printf(list, "%s%.*s", list->length ? " " : "", (int)length, word);
}

/* Returns the number of copies of the opcode, or 0 if one of them is not what it should be. */
static int name_parts(PointWriter *writer, const Benchmark *benchmark)
{
    const Decoded *decoded = &writer->machine->reader.decoded;
    const char *opcode = benchmark->form->decoded->name;
    int copies = 0;

    buf_clear(&writer->instructions);
    for (size_t i = 0; i < COUNT(writer->lists); i++)
        buf_clear(&writer->lists[i]);
    for (size_t i = 0, at = 0; i < benchmark->nparts; at = benchmark->ends[i++]) {
        const size_t size = benchmark->ends[i] - at;
        const PartKind kind = benchmark->kinds[i];

        if (!machine_decode(writer->machine, benchmark->body.data + at, size) ||
            decoded->size != size)
            return 0;
        const char *instruction = buf_text(&decoded->instruction);
        const size_t length = strcspn(instruction, " ");

        if (kind != PART_SUBJECT)
            add_word(&writer->lists[kind], instruction, length, kind != PART_HELPER);
        else if (length != strlen(opcode) || strncmp(instruction, opcode, length) != 0)
            return 0;
        copies += kind == PART_SUBJECT;
        buf_puts(&writer->instructions, i > 0 ? "; " : "");
        if (kind == PART_SUBJECT)
            buf_puts(&writer->instructions, benchmark->form->opcode->name);
        buf_puts(&writer->instructions, instruction + (kind == PART_SUBJECT ? length : 0));
    }
    return copies;
}

static const char *function_of(PointWriter *writer, const Benchmark *benchmark)
{
    Buf *code = &writer->code, *text = &writer->text;

    buf_clear(code);
    buf_add(code, benchmark->setup.data, benchmark->setup.length);
    writer->machine->target->separate(code);
    for (int i = 0; i < REPETITIONS; i++)
        buf_add(code, benchmark->body.data, benchmark->body.length);
    writer->machine->target->end(benchmark->form, code);
    RESERVE(text->data, text->capacity, 2 * code->length + 1);
    hex_encode(text->data, (const uint8_t *)code->data, code->length);
    return text->data;
}

void points_write(PointWriter *writer, const Benchmark *benchmark)
{
    static const char *const varieties[VARIETIES] = {"", "indexed", "hard", "easy"};
    const char *special =
        benchmark->special ? benchmark->special : varieties[benchmark->form->variety];
    const int copies = name_parts(writer, benchmark);
    char pair[128] = "", copies_text[16], latency[16] = "", blockers[16] = "";

    if (copies == 0)
        return;
    snprintf(copies_text, sizeof copies_text, "%d", copies);
    if (benchmark->helper_latency != UNKNOWN_LATENCY)
        snprintf(latency, sizeof latency, "%d", benchmark->helper_latency);
    if (benchmark->from)
        snprintf(pair, sizeof pair, *special ? "%s -> %s (%s)" : "%s -> %s%s", benchmark->from,
                 benchmark->to, special);
    else
        snprintf(pair, sizeof pair, "%s", benchmark->blocker ? benchmark->blocked : special);
    if (benchmark->nblockers)
        snprintf(blockers, sizeof blockers, "%u", benchmark->nblockers);

    const char *row[COLUMN_COUNT] = {
        [COLUMN_MODE] = benchmark->blocked ? "uops"
                        : benchmark->from  ? "latency"
                                           : "inverse_throughput",
        [COLUMN_OPCODE] = benchmark->form->opcode->name,
        [COLUMN_INSTRUCTIONS] = buf_text(&writer->instructions),
        [COLUMN_CONFIG] = pair,
        [COLUMN_INFO] = pair,
        [COLUMN_SNIPPET] = function_of(writer, benchmark),
        [COLUMN_FROM] = benchmark->from,
        [COLUMN_TO] = benchmark->to,
        [COLUMN_CASE] = special,
        [COLUMN_COPIES] = copies_text,
        [COLUMN_HELPERS] = buf_text(&writer->lists[PART_HELPER]),
        [COLUMN_BREAKERS] = buf_text(&writer->lists[PART_BREAKER]),
        [COLUMN_HELPER_LATENCY] = latency,
        [COLUMN_DEPENDS_ON_DATA] = benchmark->form->depends_on_data ? "1" : "",
        [COLUMN_BLOCKED] = benchmark->blocked,
        [COLUMN_BLOCKER] = benchmark->blocker ? benchmark->blocker->opcode->name : "",
        [COLUMN_BLOCKERS] = blockers,
    };
    put_point(writer, row);
}

static bool can_run(Machine *machine, const Buf *code)
{
    const Decoded *decoded = &machine->reader.decoded;

    for (size_t at = 0; at < code->length; at += decoded->size) {
        if (!machine_decode(machine, code->data + at, code->length - at))
            return false;
        const char *name = buf_text(&decoded->instruction);
        const Opcode *opcode = isa_find_opcode_n(machine->model->isa, name, strcspn(name, " "));

        if (!opcode || extensions_missing(machine->extensions, opcode))
            return false;
    }
    return true;
}

void write_probes(PointWriter *writer)
{
    enum { PROBE, AMOUNT, COPIES, SETUP, SNIPPET, NFIELDS };
    SCOPED(arena_free) Arena arena = {0};
    SCOPED(table_close) Table table;
    char *fields[NFIELDS];

    table_open(&table, "probes", writer->machine->target->arch,
               "probe\tamount\tcopies\tsetup\tsnippet");
    for (Cursor row = table_scan(&table, ""); cursor_next(&row, &arena, fields, NFIELDS);) {
        if (hex_decode(&writer->code, fields[SNIPPET]))
            die_at(cursor_place(&row), "the snippet is not hex");
        if (can_run(writer->machine, &writer->code))
            put_point(writer, (const char *[COLUMN_COUNT]){[COLUMN_MODE] = "structure",
                                                           [COLUMN_SNIPPET] = fields[SNIPPET],
                                                           [COLUMN_COPIES] = fields[COPIES],
                                                           [COLUMN_PROBE] = fields[PROBE],
                                                           [COLUMN_AMOUNT] = fields[AMOUNT],
                                                           [COLUMN_SETUP] = fields[SETUP]});
    }
}

void points_close(PointWriter *writer)
{
    buf_free(&writer->instructions);
    for (size_t i = 0; i < COUNT(writer->lists); i++)
        buf_free(&writer->lists[i]);
    buf_free(&writer->code);
    buf_free(&writer->text);
}
