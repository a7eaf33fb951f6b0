/* The rows of a patch file, as people type them and as spreadsheets save them. */
#ifndef LIB_PATCH_FILE_H
#define LIB_PATCH_FILE_H

#include "lib/lines.h"

enum { PATCH_KIND, PATCH_NAME, PATCH_FIELD, PATCH_VALUE, PATCH_CPU, PATCH_WHEN, PATCH_COLUMNS };

typedef struct {
    Lines lines;              /* lines.at is the place of the current row */
    char *row[PATCH_COLUMNS]; /* writable, and valid until the next row; "" where there is none */
    size_t at[PATCH_COLUMNS]; /* where the header has each */
    size_t ncolumns;          /* of the header; 0 before it */
} PatchFile;

/* Any fault is fatal, so that nothing runs on half a patch. The path is not copied. */
void patch_file_open(PatchFile *file, const char *path);
/* False at the end, where it closes the file. */
bool patch_file_row(PatchFile *file);

/* Whether a file has a row of the kind `core` before any other. No fault is fatal, so that a folder
 * of cores may hold other tables. */
bool patch_file_is_core(const char *path);

#endif
