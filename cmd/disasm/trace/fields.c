#include "fields.h"

#include "lib/isa/decode/hex.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/auxv.h>

enum { PAGE = 4096 };

void fields_find(TraceFields *fields)
{
    fields->address = tsv_need(fields->in, "address", "trace");
    fields->bytes = tsv_need(fields->in, "bytes", "trace");
    fields->arch = tsv_find(fields->in, "arch");
    fields->file = tsv_find(fields->in, "file");
    fields->file_address = tsv_find(fields->in, "file_address");
}

void fields_free(TraceFields *fields)
{
    for (size_t i = 0; i < fields->files.count; i++) {
        TracedFile *file = fields->files.entries[i].value;

        binary_close(file->binary);
        free(file->entries);
    }
    map_free(&fields->files);
    arena_free(&fields->arena);
    buf_free(&fields->code);
    buf_free(&fields->fault);
}

bool fields_refuse(TraceFields *fields, int column, const char *expected)
{
    buf_format(&fields->fault, "%s must be %s, not \"%.40s\"", fields->in->names[column], expected,
               tsv_get(fields->in, column));
    return false;
}

bool fields_whole(TraceFields *fields, int column, uint64_t *number)
{
    const char *text = tsv_get(fields->in, column);

    errno = 0;
    *number = strtoull(text, NULL, 10);
    return (errno == 0 && !text[strspn(text, DIGITS)] && (*text || column != fields->address)) ||
           fields_refuse(fields, column, "a whole decimal number");
}

bool fields_code(TraceFields *fields, Span *code)
{
    Buf *bytes = &fields->code;
    uint64_t address, file_address;

    if (!fields_whole(fields, fields->address, &address) ||
        !fields_whole(fields, fields->file_address, &file_address))
        return false;
    if (hex_decode(bytes, tsv_get(fields->in, fields->bytes)) || bytes->length == 0 ||
        address + bytes->length < address)
        return fields_refuse(fields, fields->bytes, "an instruction in hex");
    *code = (Span){(const uint8_t *)bytes->data, address, bytes->length, .alignment = PAGE,
                   .load_bias = *tsv_get(fields->in, fields->file) ? address - file_address : 0};
    return true;
}

/* The kernel maps one vDSO into every process, so ours serves for a trace from this machine. */
static Binary *open_vdso(Arena *arena)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);
    const char *fault;

    if (!header)
        return NULL;

    const size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;

    return binary_of((Contents){arena_copy(arena, header, size), size}, "[vdso]", &fault);
}

/* proc(5) adds a word to the path of a file that has been unlinked, or replaced by a copy. */
static TracedFile *file_named(TraceFields *fields, const char *path)
{
    static const char mark[] = " (deleted)";
    const size_t extra = has_suffix(path, mark) && strcmp(path, mark) != 0 ? strlen(mark) : 0;
    MapEntry *entry = map_add(&fields->files, path, strlen(path) - extra);

    if (!entry->value) {
        TracedFile *file = entry->value = arena_alloc(&fields->arena, 1, sizeof *file);
        const char *slash = strrchr(entry->key, '/');

        file->path = entry->key;
        file->name = slash ? slash + 1 : file->path;
        file->binary =
            strcmp(path, "[vdso]") == 0 ? open_vdso(&fields->arena) : binary_open(file->path);
    }
    return entry->value;
}

TracedFile *fields_file(TraceFields *fields, const Span *code, const Span **span)
{
    const char *path = tsv_get(fields->in, fields->file);
    const uint64_t address = code->address - code->load_bias;
    TracedFile *file = *path ? file_named(fields, path) : NULL;
    const Span *found = file && file->binary ? binary_span(file->binary, 0, address) : NULL;
    const bool is_same = found && code->size <= found->size - (address - found->address) &&
                         memcmp(span_at(found, address), code->bytes, code->size) == 0;

    if (file && !is_same && !file->has_warned) {
        warn_at(fields->in->at, "%s %s, so its code has no names or source lines", file->path,
                file->binary ? "has changed" : "cannot be read");
        file->has_warned = true;
    }
    *span = is_same ? found : NULL;
    return file;
}
