#include "sweep.h"

#include <math.h>

typedef struct {
    Sample measured, expected;
    bool differs;
} Counter;

/* Takes in a list of key=value, or of the keys that differ. */
static void add_list(Map *counters, const SweepPoint *point, PointField field)
{
    OWNED char *copy = xstrdup(point->field[field]);
    char *rest = copy;

    for (char *word; (word = next_word(&rest, " "));) {
        char *value = strrchr(word, '=');
        if (value)
            *value++ = '\0';
        Counter *counter = map_object(counters, TEXT_KEY(word), sizeof *counter);
        const double number = value ? number_of(value) : NAN;
        if (field == P_DIFFERS)
            counter->differs = true;
        else if (!isnan(number))
            sample_include(field == P_MEASUREMENTS ? &counter->measured : &counter->expected,
                           number);
    }
}

/* Of the many sets of ports that blockers tell apart, an opcode needs few. */
static bool is_idle(const MapEntry *key)
{
    const Counter *counter = key->value;
    return past_prefix(key->key, "only:") && counter->measured.max == 0 &&
           counter->expected.max == 0;
}

static void write_means(const Map *keys, const char *title, bool measured)
{
    html("<tr><th>%s", title);
    for (size_t i = 0; i < keys->count; i++) {
        const Counter *counter = keys->entries[i].value;
        const Sample *sample = measured ? &counter->measured : &counter->expected;
        if (is_idle(&keys->entries[i]))
            continue;
        html("<td>");
        if (sample->count > 0)
            html(measured && counter->differs ? "<mark>%.2f</mark>" : "%.2f", sample->mean);
        if (measured && sample->count > 1)
            html("<small>[%.2f;%.2f]</small>", sample->min, sample->max);
    }
}

void html_counters(const PointSet *set)
{
    SCOPED(map_free) Map counters = {0};

    for (size_t i = 0; i < set->count; i++) {
        add_list(&counters, set->points[i], P_MEASUREMENTS);
        add_list(&counters, set->points[i], P_EXPECTED_MEASUREMENTS);
        add_list(&counters, set->points[i], P_DIFFERS);
    }
    html("<div class=counters><table><tr><th>");
    for (size_t i = 0; i < counters.count; i++) {
        const MapEntry *key = &counters.entries[i];
        if (((const Counter *)key->value)->differs)
            html("<th><mark>✕ %s</mark>", key->key);
        else if (!is_idle(key))
            html("<th>%s", key->key);
    }
    write_means(&counters, "measured", true);
    if (*set_field(set, P_EXPECTED_MEASUREMENTS))
        write_means(&counters, "model", false);
    html("</table></div>");
}
