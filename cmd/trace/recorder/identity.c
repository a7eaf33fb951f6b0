/* The leaves are those of Intel's SDM, volume 2, and of AMD's APM, volume 3. */
#include "identity.h"

#include "lib/isa/extensions.h"
#include "lib/isa/table.h"
#include "lib/model/model.h"
#include "lib/text.h"

#include <cpuid.h>
#include <stdlib.h>

#define EXTENDED 0x80000000U

enum { EAX, EBX, ECX, EDX };
enum { BASIC, STRUCTURED, STRUCTURED_1, XSAVE, AMD };
enum { LAST_LEAF = 13, LINE_SIZE = 64, WAYS = 8 };

static const uint32_t leaves[FEATURE_LEAVES][2] = {
    {1, 0}, {7, 0}, {7, 1}, {13, 1}, {EXTENDED + 1, 0}};

typedef struct {
    const char *extension; /* LLVM's name for it, or for one that came with it */
    uint8_t leaf, reg, bit;
} Feature;

static const Feature features[] = {
    {"sse3", BASIC, ECX, 0},
    {"pclmul", BASIC, ECX, 1},
    {"ssse3", BASIC, ECX, 9},
    {"fma", BASIC, ECX, 12},
    {"cx16", BASIC, ECX, 13},
    {"sse4.1", BASIC, ECX, 19},
    {"sse4.2", BASIC, ECX, 20},
    {"movbe", BASIC, ECX, 22},
    {"popcnt", BASIC, ECX, 23},
    {"pclmul", BASIC, ECX, 25}, /* AES */
    {"xsave", BASIC, ECX, 26},
    {"xsave", BASIC, ECX, 27},
    {"avx", BASIC, ECX, 28},
    {"f16c", BASIC, ECX, 29},
    {"rdrnd", BASIC, ECX, 30},
    {"fsgsbase", STRUCTURED, EBX, 0},
    {"bmi", STRUCTURED, EBX, 3},
    {"avx2", STRUCTURED, EBX, 5},
    {"bmi2", STRUCTURED, EBX, 8},
    {"avx512f", STRUCTURED, EBX, 16},
    {"avx512dq", STRUCTURED, EBX, 17},
    {"rdseed", STRUCTURED, EBX, 18},
    {"adx", STRUCTURED, EBX, 19},
    {"avx512ifma", STRUCTURED, EBX, 21},
    {"clflushopt", STRUCTURED, EBX, 23},
    {"clwb", STRUCTURED, EBX, 24},
    {"avx512cd", STRUCTURED, EBX, 28},
    {"sha", STRUCTURED, EBX, 29},
    {"avx512bw", STRUCTURED, EBX, 30},
    {"avx512vl", STRUCTURED, EBX, 31},
    {"avx512vbmi", STRUCTURED, ECX, 1},
    {"avx512vbmi2", STRUCTURED, ECX, 6},
    {"gfni", STRUCTURED, ECX, 8},
    {"vaes", STRUCTURED, ECX, 9},
    {"vpclmulqdq", STRUCTURED, ECX, 10},
    {"avx512vnni", STRUCTURED, ECX, 11},
    {"avx512bitalg", STRUCTURED, ECX, 12},
    {"avx512vpopcntdq", STRUCTURED, ECX, 14},
    {"rdpid", STRUCTURED, ECX, 22},
    {"movdiri", STRUCTURED, ECX, 27},
    {"movdir64b", STRUCTURED, ECX, 28},
    {"avx512vp2intersect", STRUCTURED, EDX, 8},
    {"serialize", STRUCTURED, EDX, 14},
    {"amx-bf16", STRUCTURED, EDX, 22},
    {"avx512fp16", STRUCTURED, EDX, 23},
    {"amx-tile", STRUCTURED, EDX, 24},
    {"amx-int8", STRUCTURED, EDX, 25},
    {"sha512", STRUCTURED_1, EAX, 0},
    {"avxvnni", STRUCTURED_1, EAX, 4},
    {"avx512bf16", STRUCTURED_1, EAX, 5},
    {"avxifma", STRUCTURED_1, EAX, 23},
    {"avxvnniint8", STRUCTURED_1, EDX, 4},
    {"xsaveopt", XSAVE, EAX, 0},
    {"xsavec", XSAVE, EAX, 1},
    {"sse4.2", AMD, EDX, 27}, /* RDTSCP */
    {"lzcnt", AMD, ECX, 5},
    {"sse4a", AMD, ECX, 6},
    {"xop", AMD, ECX, 11},
    {"fma4", AMD, ECX, 16},
    {"tbm", AMD, ECX, 21},
};

static void ask_host(uint32_t leaf, uint32_t subleaf, uint32_t r[4])
{
    memset(r, 0, 4 * sizeof *r);
    __get_cpuid_count(leaf, subleaf, &r[EAX], &r[EBX], &r[ECX], &r[EDX]);
}

static bool is_intel(const Cpuid *cpuid)
{
    return strcmp(cpuid->vendor, "GenuineIntel") == 0;
}

/* A name that stands for no one chip, such as x86-64-v3, has the extensions of its model. */
static void find_features(Cpuid *cpuid, const Model *model)
{
    Extensions *extensions = extensions_open(model->isa, model->hardware);
    uint32_t host[FEATURE_LEAVES][4];
    SCOPED(buf_free) Buf lacking = {0};

    if (!extensions_are_listed(extensions)) {
        extensions_close(extensions);
        extensions = extensions_open(model->isa, model->name);
    }
    for (size_t i = 0; i < FEATURE_LEAVES; i++)
        ask_host(leaves[i][0], leaves[i][1], host[i]);
    for (const Feature *f = features; f < features + COUNT(features); f++) {
        if (!extensions_include(extensions, f->extension))
            continue;
        cpuid->features[f->leaf][f->reg] |= host[f->leaf][f->reg] & 1U << f->bit;
        /* These are the ones that libraries choose by. */
        if (!(host[f->leaf][f->reg] >> f->bit & 1) && extensions_are_listed(extensions) &&
            has_word("avx avx2 fma bmi2 sha vaes gfni avx512f amx-tile", f->extension))
            buf_printf(&lacking, " %s", f->extension);
    }
    /* ERMS and FSRM only say that `rep movsb` is fast, and any host can run that. */
    cpuid->features[STRUCTURED][EBX] |=
        (uint32_t)extensions_include(extensions, is_intel(cpuid) ? "f16c" : "vaes") << 9;
    cpuid->features[STRUCTURED][EDX] |= (uint32_t)extensions_include(extensions, "vaes") << 4;
    if (lacking.length > 0)
        warn_at(NOWHERE, "the program may choose other routines on %s, as this host lacks%s",
                model->cpu, buf_text(&lacking));
    extensions_close(extensions);
}

static unsigned first_number(const char *rule, const char *name)
{
    const char *found = strstr(rule, name);

    return found ? (unsigned)strtoul(found + strlen(name), NULL, 10) : 0;
}

/* The rule by which a machine is known to have this CPU, or NULL. */
static const char *rule_for(const Table *hosts, const char *cpu, Arena *arena)
{
    char *fields[2];

    for (Cursor rows = table_scan(hosts, ""); cursor_next(&rows, arena, fields, COUNT(fields));)
        if (has_word(fields[0], cpu))
            return fields[1];
    return NULL;
}

static void find_identity(Cpuid *cpuid, const Model *model)
{
    static const char vendor_is[] = "vendor_id=";
    Arena arena = {0};
    Table hosts;

    table_open(&hosts, ".", "hosts", "cpu\tcpuinfo");

    const char *rule = rule_for(&hosts, model->hardware, &arena);

    rule = rule ? rule : rule_for(&hosts, model->name, &arena);
    if (!rule || !past_prefix(rule, vendor_is))
        rule = "vendor_id=GenuineIntel;cpu family=6";

    const unsigned family = first_number(rule, "family="), number = first_number(rule, "model=");
    const unsigned base = family < 15 ? family : 15;

    strncpy(cpuid->vendor, rule + strlen(vendor_is), sizeof cpuid->vendor - 1);
    snprintf(cpuid->brand, sizeof cpuid->brand, "%s", model->hardware);
    cpuid->signature = (family - base) << 20 | number >> 4 << 16 | base << 8 | (number & 15) << 4;
    table_close(&hosts);
    arena_free(&arena);
}

Cpuid cpuid_of(const char *cpu)
{
    Buf why = {0};
    Model *model = model_open_core(cpu, "x86_64", true, &why);

    if (!model)
        die("%s", buf_text(&why));

    const int *params = model->params;
    Cpuid cpuid = {
        /* What all of x86-64 has. */
        .features = {[BASIC][EDX] = 0x078bfbff, [AMD] = {[ECX] = 0x101, [EDX] = 0x20100800}},
        .cache_sizes = {(uint32_t)params[PARAM_L1_SIZE], (uint32_t)params[PARAM_L2_SIZE],
                        (uint32_t)params[PARAM_L3_SIZE]}};

    find_identity(&cpuid, model);
    find_features(&cpuid, model);
    model_close(model);
    return cpuid;
}

/* Intel's list: data and instructions at the first level, and then the others. */
static void describe_cache(const Cpuid *cpuid, uint32_t number, uint32_t r[4])
{
    const uint32_t level = number > 0 ? number : 1;

    if (level > CACHE_LEVELS || cpuid->cache_sizes[level - 1] == 0)
        return;
    r[EAX] = 0x100 | level << 5 | (number < 2 ? number + 1 : 3);
    r[EBX] = (WAYS - 1) << 22 | (LINE_SIZE - 1);
    r[ECX] = cpuid->cache_sizes[level - 1] * (1024 / LINE_SIZE / WAYS) - 1;
}

/* Leaf 13 gives the size of what XSAVE writes, so that must be the host's. */
static void fill_leaf(const Cpuid *cpuid, uint32_t leaf, uint32_t subleaf, uint32_t r[4])
{
    enum { EIGHT_WAYS = 6 << 12, ONE_LINE = 1 << 8 | LINE_SIZE };
    const uint32_t *sizes = cpuid->cache_sizes;

    if (leaf == 0 || leaf == EXTENDED) {
        r[EAX] = leaf == 0 ? LAST_LEAF : EXTENDED + 8;
        memcpy(&r[EBX], cpuid->vendor, 4);
        memcpy(&r[EDX], cpuid->vendor + 4, 4);
        memcpy(&r[ECX], cpuid->vendor + 8, 4);
    } else if (leaf == 1) {
        r[EAX] = cpuid->signature;
        r[EBX] = 1 << 16 | LINE_SIZE / 8 << 8;
    } else if (leaf == 2 && is_intel(cpuid)) {
        r[EAX] = 0xff01; /* see leaf 4 */
    } else if (leaf == 4 && is_intel(cpuid)) {
        describe_cache(cpuid, subleaf, r);
    } else if (leaf == 7 && subleaf == 0) {
        r[EAX] = 1;
    } else if (leaf == 13) {
        ask_host(leaf, subleaf, r);
        r[EAX] = subleaf == 1 ? 0 : r[EAX];
    } else if (leaf >= EXTENDED + 2 && leaf <= EXTENDED + 4) {
        memcpy(r, cpuid->brand + (size_t)(leaf - EXTENDED - 2) * 16, 16);
    } else if (leaf == EXTENDED + 5 && !is_intel(cpuid)) {
        r[ECX] = r[EDX] = sizes[0] << 24 | WAYS << 16 | ONE_LINE;
    } else if (leaf == EXTENDED + 6) {
        r[ECX] = sizes[1] << 16 | EIGHT_WAYS | ONE_LINE;
        r[EDX] = is_intel(cpuid) ? 0 : sizes[2] / 512 << 18 | EIGHT_WAYS | ONE_LINE;
    } else if (leaf == EXTENDED + 8) {
        r[EAX] = 48 << 8 | 48; /* bits in an address */
    }
}

void cpuid_answer(const Cpuid *cpuid, uint64_t registers[REGISTER_COUNT])
{
    static const Gpr results[4] = {RAX, RBX, RCX, RDX};
    const uint32_t leaf = (uint32_t)registers[RAX];
    const uint32_t subleaf = leaf == 4 || leaf == 7 || leaf == 13 ? (uint32_t)registers[RCX] : 0;
    uint32_t r[4] = {0};

    fill_leaf(cpuid, leaf, subleaf, r);
    for (size_t i = 0; i < COUNT(r); i++) {
        for (size_t j = 0; j < FEATURE_LEAVES; j++)
            r[i] |= leaves[j][0] == leaf && leaves[j][1] == subleaf ? cpuid->features[j][i] : 0;
        registers[results[i]] = r[i];
    }
}
