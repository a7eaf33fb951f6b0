/* Counts what could not be simulated, so that a long stream gives few warnings. */
#include "streams.h"

static void add_skips(Failures *failures, size_t count, const char *skips)
{
    for (size_t i = 0; i < count && failures->skipped + i < SKIPS_NAMED; i++) {
        buf_add(&failures->skips, skips, strlen(skips) + 1);
        skips += strlen(skips) + 1;
    }
    failures->skipped += count;
}

static void failures_free(Failures *failures)
{
    buf_free(&failures->first);
    buf_free(&failures->skips);
}

void failures_add(Failures *failures, const Report *report, Place at)
{
    add_skips(failures, report->skipped, report->skips);
    if (!*report->error || failures->count++)
        return;
    failures->at = at;
    buf_printf(&failures->first, "%s%s%s: %s", report->region, *report->cpu ? " on " : "",
               report->cpu, report->error);
}

void failures_join(Failures *failures, Failures *later)
{
    add_skips(failures, later->skipped, buf_text(&later->skips));
    if (!failures->count) {
        failures->at = later->at;
        buf_puts(&failures->first, buf_text(&later->first));
    }
    failures->count += later->count;
    failures_free(later);
}

void failures_warn(Failures *failures, const char *noun)
{
    const Buf *skips = &failures->skips;

    for (size_t at = 0; at < skips->length; at += strlen(skips->data + at) + 1)
        warn_at(NOWHERE, "%s", skips->data + at);
    if (failures->count == 1)
        warn_at(failures->at, "cannot simulate %s %s", noun, buf_text(&failures->first));
    else if (failures->count)
        warn_at(failures->at, "cannot simulate %s %s; %zu more failed too", noun,
                buf_text(&failures->first), failures->count - 1);
    if (failures->skipped > SKIPS_NAMED)
        warn_at(NOWHERE, "skipped %zu instructions in all", failures->skipped);
    failures_free(failures);
}
