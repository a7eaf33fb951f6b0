#include "whole.h"

/* For all the CPUs together. These keep the page of a compiler's run under 5 MB. */
enum { TABLE_ROWS = 1000, EXCERPT_ROWS = 4000, FRAMES = 4000, LEAST_ROWS = 20 };
enum { OPEN_EXCERPTS = 2 };
enum { SECTIONS_BEFORE_FLAME = 2 };

/* A bar of the causes, and below it what each means. */
static void write_causes(Rows rows)
{
    html("<div class=causes-bar aria-hidden=true>");
    for (size_t i = 0; i < rows.count; i++)
        html("<i class=%s style=\"width:%.2f%%\"></i>", causes[i].column,
             row_number(&rows.list[i], "time"));
    html("</div><dl class=\"tiles causes-key\">");
    for (size_t i = 0; i < rows.count; i++)
        html("<div><dt>%s<dd><i class=\"key %s\"></i>%s <small>%s</small></div>",
             row_text(&rows.list[i], "meaning"), causes[i].column,
             percent(row_number(&rows.list[i], "time")).text, causes[i].words);
    html("</dl>\n");
}

static void write_gains(Section section)
{
    const Rows rows = section.rows;

    html("<section id=\"%s\"><h2>%s</h2>", section.id, section.title);
    for (const Row *row = rows.list; row != rows_end(rows); row++) {
        const char *link = row_text(row, "link"), *place = row_text(row, "place");
        if (row == rows.list + section.fold)
            html("<details class=more><summary>%zu more</summary>", rows.count - section.fold);
        html("\n<div class=\"panel gain %s\"><b>%s <small>%s</small></b><p>",
             row_text(row, "class"), percent(row_number(row, "saves")).text,
             row_text(row, "cause"));
        if (*link)
            html("<a href=\"#%s\">", link);
        html("%s%s%s", row_text(row, "function"), *place ? " at " : "", place);
        html(*link ? "</a>" : "");
        html(" <code>%s</code>", row_text(row, "source_text"));
        for (const char *text = row_text(row, "advice"); *text; text += *text == '\n') {
            const int length = (int)strcspn(text, "\n");
            html("<p>%.*s", length, text);
            text += length;
        }
        html("</div>");
    }
    html(rows.count > section.fold ? "</details>" : "");
    html("<p class=note>%s</p>", rows.sheet->type->about);
    html_answer(section.answer, false);
    html("</section>\n");
}

static void write_excerpts(const Whole *whole, Map *ids, Excerpts excerpts, const char *about)
{
    if (!excerpts.count)
        return;
    const SheetType *type = excerpts.list->rows.sheet->type;
    html("<section id=\"%s\"><h2>%s</h2><p class=note>%s</p>\n",
         html_id(ids, whole->cpu, type->name), type->title, about);
    for (const Excerpt *excerpt = excerpts.list; excerpt < excerpts.list + excerpts.count;
         excerpt++) {
        html("<details class=excerpt%s><summary><b>%s</b> <code>%s</code> "
             "<small>%s</small></summary>",
             excerpt - excerpts.list < OPEN_EXCERPTS ? " open" : "",
             percent(100 * excerpt->cycles / whole->cycles).text, excerpt->title, excerpt->where);
        html_view(excerpt->rows, NULL, 0);
        html("</details>\n");
    }
    html("</section>\n");
}

static size_t part_of(size_t limit, Wholes wholes)
{
    return wholes.list->stream->all ? SIZE_MAX : LEAST_ROWS + limit / wholes.count;
}

static void write_whole(Wholes wholes, Whole *whole, Map *ids)
{
    const Excerpts assembly = annotate_assembly(whole, ids, part_of(EXCERPT_ROWS, wholes));
    const Excerpts source = annotate_source(whole, ids, part_of(EXCERPT_ROWS, wholes));
    const Section summary = section_of_whole(whole);
    const Sections sections = sections_of_whole(whole, (Room){part_of(TABLE_ROWS, wholes), 1});

    html("<div class=whole><section id=\"%s\">", whole->link);
    html_answer(summary.answer, true);
    if (summary.rows.count)
        write_causes(summary.rows);
    html("</section>\n");
    for (size_t i = 0; i < sections.count; i++) {
        Section section = sections.list[i];
        if (i == SECTIONS_BEFORE_FLAME && whole->root.costs.cycles > 0)
            html_flame_graph(whole, html_id(ids, whole->cpu, "flame"), part_of(FRAMES, wholes));
        section.id = html_id(ids, whole->cpu, section.id);
        (!i && section.rows.count ? write_gains : html_section)(section);
    }
    write_excerpts(whole, ids, source,
                   "The hot lines of each file. Your own lines have the cost of the library code "
                   "that they run, and a line's number leads to its hottest instruction.");
    write_excerpts(whole, ids, assembly,
                   "The hottest code. Instructions that seldom ran are left out.");
    html("</div>\n");
    map_free(&whole->links);
}

void html_wholes(Wholes wholes, Map *ids)
{
    for (size_t i = 0; i < wholes.count; i++)
        wholes.list[i].link = html_id(ids, wholes.list[i].cpu, "run");
    if (wholes.count > 1) {
        html_section(section_of_cpus(wholes));
        html_section(section_of_cpu_functions(wholes, part_of(TABLE_ROWS, wholes)));
    }
    for (size_t i = 0; i < wholes.count; i++)
        write_whole(wholes, &wholes.list[i], ids);
}
