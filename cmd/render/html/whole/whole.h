/* The page of a whole run. */
#ifndef RENDER_HTML_WHOLE_H
#define RENDER_HTML_WHOLE_H

#include "cmd/render/html/page/html.h"
#include "cmd/render/report/whole/whole.h"

/* Some consecutive lines of source, or instructions. */
typedef struct {
    const char *title, *where;
    double cycles;
    Rows rows;
} Excerpt;

typedef struct {
    Excerpt *list; /* the costliest first */
    size_t count;
} Excerpts;

/* assembly.c and source.c. Each adds to the whole's `links` the places and functions that it shows,
 * and the source, if it is made second, leads to the assembly. */
Excerpts annotate_assembly(Whole *whole, Map *ids, size_t row_limit);
Excerpts annotate_source(Whole *whole, Map *ids, size_t row_limit);

/* flame.c: the narrowest frames are left out, so that at most `frame_limit` remain. */
void html_flame_graph(const Whole *whole, const char *id, size_t frame_limit);

/* sections.c */
void html_wholes(Wholes wholes, Map *ids);

#endif
