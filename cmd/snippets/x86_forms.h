/* x86-64's forms: the decoder's tables, turned round. */
#ifndef SNIPPETS_X86_FORMS_H
#define SNIPPETS_X86_FORMS_H

#include "lib/isa/decode/x86/x86.h"
#include "target.h"

/* Form.encoding: a row of encodings.tsv. */
typedef struct {
    X86Key key;
    uint32_t context;
    const X86Form *row;
    X86From from[FIELD_LIMIT]; /* where each field goes; X86_FROM_MEM for a base register */
} X86Encoding;

void x86_list_encodings(Machine *machine);
bool x86_find_form(Form *form);
bool x86_vary(Form *form);
void x86_encode(const Form *form, const unsigned values[], unsigned place, Buf *code);

#endif
