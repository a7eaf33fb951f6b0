/* The stacks as a flame graph, callers on top. The frames are siblings in the page, each followed
 * by its callees, and the style places them by their start, width and depth. */
#include "whole.h"

typedef struct {
    double point; /* the cycles in a percent */
    double least_share;
    Arena names;
} Flame;

static bool is_drawn(const Flame *flame, const Frame *frame)
{
    return frame && frame->costs.cycles >= flame->least_share * flame->point;
}

/* Returns how many frames there are from this one down, and raises `deepest`. */
static size_t count_frames(const Flame *flame, const Frame *frame, size_t depth, size_t *deepest)
{
    size_t count = 1;

    *deepest = MAX(*deepest, depth);
    for (const Frame *callee = frame->child; is_drawn(flame, callee); callee = callee->next)
        count += count_frames(flame, callee, depth + 1, deepest);
    return count;
}

static void draw_frame(Flame *flame, const Frame *frame, double start, size_t depth)
{
    const char *name = depth ? short_name(&flame->names, frame->function) : "all";
    const double share = frame->costs.cycles / flame->point;
    const Cause *cause = main_cause(frame->costs);

    html("\n<button class=%s style=\"--x:%.3f;--w:%.3f;--d:%zu\"%s title=\"%s: %s, mostly "
         "%s\">%s</button>",
         cause->column, start, share, depth, depth ? " tabindex=-1" : "", name, percent(share).text,
         cause->words, name);
    arena_reset(&flame->names);
    for (const Frame *callee = frame->child; is_drawn(flame, callee); callee = callee->next) {
        draw_frame(flame, callee, start, depth + 1);
        start += callee->costs.cycles / flame->point;
    }
}

void html_flame_graph(const Whole *whole, const char *id, size_t frame_limit)
{
    Flame flame = {.point = whole->root.costs.cycles / 100, .least_share = 0.05};
    size_t deepest = 0;

    while (count_frames(&flame, &whole->root, 0, &deepest) > frame_limit)
        flame.least_share *= 1.5, deepest = 0;
    html("<section id=\"%s\"><h2>Flame graph</h2><form class=flame-search hidden>"
         "<input type=search name=words placeholder=\"Find a function\" "
         "aria-label=\"Find a function\" autocomplete=off>"
         "<input type=hidden name=zoom autocomplete=off><output></output></form>"
         "<div class=\"panel flame\">"
         "<div style=\"--rows:%zu\" role=group aria-label=\"Flame graph\">",
         id, deepest + 1);
    draw_frame(&flame, &whole->root, 0, 0);
    html("</div></div><p class=\"note legend\">");
    for (const Cause *cause = causes; cause < causes + CAUSE_COUNT; cause++)
        html("<span><i class=\"key %s\"></i>%s</span>", cause->column, cause->words);
    html("</p><p class=note>A function stands above those that it calls, is as wide as its cycles "
         "with theirs, and has the colour of their main cause. A click or Enter zooms in, Escape "
         "zooms out, and the arrow keys move. Frames under %s%% are left out.</p></section>\n",
         real(flame.least_share, 2).text);
    arena_free(&flame.names);
}
