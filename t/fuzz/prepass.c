/* The assembly pre-pass and the markers, on any text, for each target. No assembler runs. */
// seeds: t/cases/*.s t/data/disasm/*.s contrib/examples/*.s
#include "harness.h"

#include "cmd/disasm/assembly/markers.h"
#include "cmd/disasm/assembly/prepass.h"

static void read_markers(const Assembly *assembly)
{
    Listing listing = {.target = assembly->target};
    Markers markers = {0};

    hints_reset(&listing.hints);
    for (size_t i = 0; i < assembly->count; i++)
        if (assembly->statements[i].kind == COMMENT)
            markers_read_comment(&markers, &listing, assembly->statements[i].text, NOWHERE);
    markers_free(&markers);
    listing_free(&listing);
}

/* Messages find the user's line by counting, so each statement must stay one line. */
static void check_lines(const Assembly *assembly)
{
    char *text = NULL;
    size_t size = 0, lines = 0;
    FILE *out = open_memstream(&text, &size);

    prepass_write(assembly, NULL, out);
    fclose(out);
    for (size_t i = 0; i < size; i++)
        lines += text[i] == '\n';
    if (lines != PREAMBLE_LINES + assembly->count + 1)
        abort();
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const Target *const targets[] = {&target_x86_64, &target_aarch64, &target_riscv64};
    Buf text = {0};

    buf_add(&text, data, size);
    for (size_t i = 0; i < COUNT(targets); i++) {
        Assembly assembly = {.file = "fuzz", .target = targets[i]};

        assembly_split(&assembly, buf_text(&text));
        prepass_classify(&assembly);
        prepass_link(&assembly);
        check_lines(&assembly);
        read_markers(&assembly);
        assembly_free(&assembly);
    }
    buf_free(&text);
    return 0;
}
