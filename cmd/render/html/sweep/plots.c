/* Plots of a sweep, as SVG. Values span orders of magnitude, so every axis is logarithmic. */
#include "sweep.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 620, HEIGHT = 340, LEFT = 56, RIGHT = WIDTH - 14, TOP = 10, BOTTOM = HEIGHT - 42 };
enum { LEAST_POWER = -4, MOST_POWER = 29, MOST_TICKS = 11 };

/* From 2^low to 2^high; a value beyond is drawn at the edge. */
typedef struct {
    double low, high;
    double from, to; /* in the picture */
} Axis;

typedef struct {
    Axis x, y;
} Plot;

const char *sweep_quantity(const Sweep *sweep)
{
    if (!strcmp(sweep->mode, "inverse_throughput"))
        return "inverse throughput";
    return !strcmp(sweep->mode, "uops") ? "micro-ops" : sweep->mode;
}

const char *sweep_unit(const Sweep *sweep)
{
    return has_word("latency inverse_throughput", sweep->mode) ? " in cycles" : "";
}

static Axis make_axis(Sample values, double from, double to)
{
    const double low = fmin(fmax(floor(log2(values.min * 0.95)), LEAST_POWER), MOST_POWER - 2);
    return (Axis){low, fmin(fmax(ceil(log2(values.max * 1.05)), low + 2), MOST_POWER), from, to};
}

static double place(const Axis *axis, double value)
{
    const double power = fmin(fmax(log2(value), axis->low), axis->high);
    return axis->from + (axis->to - axis->from) * (power - axis->low) / (axis->high - axis->low);
}

static void draw_ticks(const Axis *axis, bool across, double least)
{
    const int stride = (int)ceil((axis->high - axis->low) / MOST_TICKS);
    char label[NUMBER_SIZE];

    for (int power = (int)axis->low; power <= (int)axis->high; power++) {
        const double value = ldexp(1, power), at = place(axis, value);
        if (power % stride || value < least)
            continue;
        const int thousands = power > 10 ? power / 10 : 0;
        snprintf(label, sizeof label, "%s%s%.0f%s", power == LEAST_POWER ? "≤" : "",
                 power < 0 ? "1/" : "", ldexp(1, abs(power) - 10 * thousands),
                 (const char *[]){"", "Ki", "Mi"}[thousands]);
        if (across)
            html("<path class=grid d=\"M%.0f.5 %dV%d\"/><text x=%.0f y=%d>%s</text>", at, TOP,
                 BOTTOM, at, BOTTOM + 17, label);
        else
            html("<path class=grid d=\"M%d %.0f.5H%d\"/><text class=end x=%d y=%.0f>%s</text>",
                 LEFT, at, RIGHT, LEFT - 8, at + 4, label);
    }
}

static void begin_plot(const char *title, const char *across, const char *quantity,
                       const char *unit, const char *up)
{
    html("<figure class=panel><h4>%s</h4><svg class=plot viewBox=\"0 0 %d %d\" role=group "
         "aria-label=\"%s\"><text x=%d y=%d>%s %s%s</text>"
         "<text transform=\"translate(11 %d) rotate(-90)\">%s</text>",
         title, WIDTH, HEIGHT, title, (LEFT + RIGHT) / 2, HEIGHT - 5, across, quantity, unit,
         (TOP + BOTTOM) / 2, up);
}

/* The upright axis has no ticks below `least`. */
static Plot draw_axes(Sample across, Sample up, double least)
{
    const Plot plot = {make_axis(across, LEFT, RIGHT), make_axis(up, BOTTOM, TOP)};

    draw_ticks(&plot.x, true, 0);
    draw_ticks(&plot.y, false, least);
    return plot;
}

static void draw_mark(bool agrees, double x, double y)
{
    if (agrees)
        html("<circle cx=%.0f cy=%.0f r=4 /></a>", x, y);
    else
        html("<path d=\"M%.0f %.0fl5 5-5 5-5-5z\"/></a>", x, y - 5);
}

/* The tables hold the same links, so the keyboard need not stop at each mark. */
static void begin_mark(const char *id)
{
    if (id)
        html("\n<a class=card href=\"#%s\" tabindex=-1><title>", id);
    else
        html("\n<a><title>");
}

static void draw_rows(const Sweep *sweep, const Plot *plot, Verdict verdict)
{
    html("<g class=%s>", (const char *[]){"differ", "aside", "agree"}[verdict]);
    for (size_t i = sweep->classes.count; i--;) {
        const PointSet *class = &sweep->classes.list[i];
        for (size_t j = class->rows.count; j--;) {
            const PointSet *row = &class->rows.list[j];
            const double expected = row->lead->expected;
            if (row->lead->verdict != verdict || isnan(row->values.mean + expected))
                continue;
            begin_mark(class->id);
            html("%s: %s, model %s</title>", class->lead->label, range_of(row).text,
                 fixed(expected).text);
            draw_mark(verdict == VERDICT_OK, place(&plot->x, expected),
                      place(&plot->y, row->values.mean));
        }
    }
    html("</g>");
}

void html_model_plot(const Sweep *sweep)
{
    Sample values = {0};

    for (size_t i = 0; i < sweep->all.count; i++) {
        const SweepPoint *point = sweep->all.points[i];
        if (point->card) {
            sample_include(&values, point->value);
            sample_include(&values, point->expected);
        }
    }
    begin_plot("Measured against modelled", "modelled", sweep_quantity(sweep), sweep_unit(sweep),
               "measured");
    const Plot plot = draw_axes(values, values, 0);
    html("<path class=equal d=\"M%d %dL%d %d\"/>", LEFT, BOTTOM, RIGHT, TOP);
    for (Verdict verdict = VERDICT_OK + 1; verdict--;)
        draw_rows(sweep, &plot, verdict);
    html("</svg><figcaption><span class=differ>◆</span> mismatch, ");
    if (sweep->standing[VERDICT_SET_ASIDE].count)
        html("<span class=aside>◇</span> set aside, ");
    html("<span class=agree>○</span> ok. Above the line, the hardware %s than the model. A mark "
         "leads to its class, or lists all that lie there.</figcaption></figure>\n",
         sweep->by_port ? "has more micro-ops" : "is slower");
}

static void draw_cluster(const PointSet *cluster, const Plot *plot)
{
    const double height = place(&plot->y, (double)cluster->count);

    begin_mark(cluster->id);
    html("cluster %s: %s", set_field(cluster, P_CLUSTER), counted(cluster->count, "snippet").text);
    html(" at %.2f [%.2f;%.2f]</title><path d=\"M%.0f %.0fH%.0f\"/><circle cx=%.0f cy=%.0f r=3 "
         "/></a>",
         cluster->values.mean, cluster->values.min, cluster->values.max,
         place(&plot->x, cluster->values.min), height, place(&plot->x, cluster->values.max),
         place(&plot->x, cluster->values.mean), height);
}

static void draw_noise(const PointSets *noise, const Plot *plot)
{
    bool drawn[WIDTH] = {false};

    html("<path class=noise d=\"M0 0");
    for (size_t i = 0; i < noise->count; i++) {
        const long at = lround(place(&plot->x, noise->list[i].values.mean));
        if (!drawn[at] && !isnan(noise->list[i].values.mean))
            html("M%ld.5 %dv-10", at, BOTTOM);
        drawn[at] = true;
    }
    html("\"/>");
}

void html_cluster_plot(const Sweep *sweep)
{
    Sample values = {0}, sizes = {0};

    for (size_t i = 0; i < sweep->all.count; i++)
        if (sweep->all.points[i]->verdict != VERDICT_FAILED)
            sample_include(&values, sweep->all.points[i]->value);
    sample_include(&sizes, 1);
    for (size_t i = 0; i < sweep->clusters.count; i++)
        sample_include(&sizes, (double)sweep->clusters.list[i].count);
    begin_plot("Clusters", "measured", sweep_quantity(sweep), sweep_unit(sweep), "snippets");
    const Plot plot = draw_axes(values, sizes, 1);
    draw_noise(&sweep->unclustered, &plot);
    html("<g class=clusters>");
    for (size_t i = 0; i < sweep->clusters.count; i++)
        if (!isnan(sweep->clusters.list[i].values.mean))
            draw_cluster(&sweep->clusters.list[i], &plot);
    html("</g></svg><figcaption><span class=clusters>●</span> a cluster's mean, on a line from its "
         "least to its greatest value; <span class=noise>|</span> noise.</figcaption></figure>\n");
}

void html_probe_plot(const PointSet *probe)
{
    Sample amounts = {0}, cycles = probe->values;

    for (SweepPoint **point = probe->points; point < probe->points + probe->count; point++) {
        sample_include(&amounts, fmax(number_of((*point)->field[P_AMOUNT]), 1));
        sample_include(&cycles, (*point)->expected);
    }
    begin_plot(set_field(probe, P_PROBE), "amount", "", "", "cycles");
    const Plot plot = draw_axes(amounts, cycles, 0);
    html("<polyline class=equal points=\"");
    for (SweepPoint **point = probe->points; point < probe->points + probe->count; point++)
        if (!isnan((*point)->expected))
            html("%.0f,%.0f ", place(&plot.x, number_of((*point)->field[P_AMOUNT])),
                 place(&plot.y, (*point)->expected));
    html("\"/>");
    for (SweepPoint **point = probe->points; point < probe->points + probe->count; point++) {
        const bool agrees = (*point)->verdict != VERDICT_MISMATCH;
        if (isnan((*point)->value))
            continue;
        html("\n<a class=%s><title>%s: %s</title>", agrees ? "agree" : "differ",
             (*point)->field[P_AMOUNT], fixed((*point)->value).text);
        draw_mark(agrees, place(&plot.x, number_of((*point)->field[P_AMOUNT])),
                  place(&plot.y, (*point)->value));
    }
    html("</svg></figure>\n");
}
