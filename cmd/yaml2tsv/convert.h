/* Turns the documents of YAML files into rows, and reports those that cannot be read. */
#ifndef YAML2TSV_CONVERT_H
#define YAML2TSV_CONVERT_H

#include "lib/tsv.h"
#include "result.h"
#include "shape.h"
#include "split.h"

/* Start from {.out = tsv_writer(file)}. */
typedef struct {
    TsvOut out;
    bool names_files;              /* in a last column */
    unsigned long documents, rows; /* so far, over all files */
    Document document;
    Shapes shapes;
    Events events;
    Result result;
} Converter;

/* The header comes with the first row, so that input with no result gives no table. */
void convert_file(Converter *converter, Lines *lines);
void converter_free(Converter *converter);

#endif
