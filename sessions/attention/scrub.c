/* Moving a view back and forth through its runs' training. */
#include "sessions/attention/link.h"

#include <math.h>

/* For all the runs of a view. */
enum { MOMENTS_BYTES = 256 << 20 };

static Reel *find_reel(const Attention *attention, const Run *run)
{
    const GPtrArray *reels = attention->link->reels;
    for (guint i = 0; i < reels->len; i++)
        if (((Reel *)reels->pdata[i])->run == run)
            return reels->pdata[i];
    return NULL;
}

static bool is_scrubbed(const Attention *attention)
{
    return isfinite(attention->epoch) && !attention->brief;
}

/* Models are shown at the same point, so all wait for the slowest replay. */
static double common_epoch(const Attention *attention)
{
    double epoch = attention->epoch;
    for (guint i = 0; i < attention->link->reels->len; i++) {
        const Reel *reel = attention->link->reels->pdata[i];
        if (reel->job && reel->next.epoch <= epoch)
            epoch = reel_at(reel, epoch).epoch;
    }
    return epoch;
}

static void reel_changed(void *data)
{
    Attention *attention = data;
    attention->workbench->revision++;
    attention_renew(attention);
}

void scrub_moments(Attention *attention, Moment *moments)
{
    GPtrArray *held = attention->link->held, *reels = attention->link->reels;
    for (guint i = reels->len; i--;) {
        Reel *reel = reels->pdata[i];
        reel->wanted = false;
        if (!attention->brief && !g_ptr_array_find(held, reel->run, NULL))
            g_ptr_array_remove_index(reels, i);
    }
    for (guint i = 0; is_scrubbed(attention) && i < held->len; i++) {
        Reel *reel = find_reel(attention, held->pdata[i]);
        if (!reel)
            g_ptr_array_add(reels, reel = reel_new(held->pdata[i], reel_changed, attention));
        reel->wanted = true;
        reel->budget = MOMENTS_BYTES / held->len;
        reel_wind(reel);
    }
    for (guint i = 0; is_scrubbed(attention) && i < held->len; i++)
        moments[i] = reel_at(find_reel(attention, held->pdata[i]), common_epoch(attention));
}

Timeline attention_timeline(const Attention *attention)
{
    const GPtrArray *held = attention->link->held;
    Timeline timeline = {.among = held->len > 1, .shown = INFINITY, .rebuilt = -1};
    for (guint i = 0; i < held->len; i++) {
        Run *run = held->pdata[i];
        const Reel *reel = find_reel(attention, run);
        if (!timeline.run || run->epoch > timeline.run->epoch)
            timeline.run = run;
        timeline.busy |= reel && reel->job;
        timeline.waiting |=
            reel && reel->job && reel->wanted && reel->next.epoch <= attention->epoch;
        timeline.caveat = timeline.caveat ?: reel ? reel->caveat : NULL;
    }
    const Reel *reel = find_reel(attention, timeline.run);
    if (reel && reel->moments->len) {
        timeline.rebuilt = reel_at(reel, INFINITY).epoch;
        if (is_scrubbed(attention))
            timeline.shown = reel_at(reel, common_epoch(attention)).epoch;
    }
    return timeline;
}

/* A moment that thinning has dropped is passed over. */
static bool is_stop(const Attention *attention, const Timeline *timeline, double epoch)
{
    return epoch > timeline->rebuilt ||
           reel_at(find_reel(attention, timeline->run), epoch).epoch == epoch;
}

static double stop_before(const Attention *attention, const Timeline *timeline)
{
    double stop = 0;
    for (double epoch = 0; epoch < attention->epoch && epoch <= timeline->run->epoch;
         epoch = moment_after(epoch))
        stop = is_stop(attention, timeline, epoch) ? epoch : stop;
    return stop;
}

static double stop_after(const Attention *attention, const Timeline *timeline)
{
    double epoch = attention->epoch;
    while (epoch <= timeline->run->epoch && (epoch = moment_after(epoch)) <= timeline->run->epoch)
        if (is_stop(attention, timeline, epoch))
            return epoch;
    return INFINITY;
}

/* Playing waits for the moments, and for their answers. */
void scrub_tick(Attention *attention)
{
    if (!attention->playing || attention->brief)
        return;
    const AttentionLink *link = attention->link;
    Timeline timeline = attention_timeline(attention);
    double next = timeline.run ? stop_after(attention, &timeline) : INFINITY;
    for (guint i = 0; i < link->reels->len; i++) {
        const Reel *reel = link->reels->pdata[i];
        if (reel->job && reel->next.epoch <= next)
            return;
    }
    if (link->own.busy || link->pinned.busy)
        return;
    attention->epoch = next;
    attention->playing = isfinite(next);
    reel_changed(attention);
}

bool attention_scrub(Attention *attention, const char *where, GError **error)
{
    Timeline timeline = attention_timeline(attention);
    if (!timeline.run)
        return FAIL(error, "there is no run to go back through");
    char *end;
    double epoch = g_ascii_strtod(where, &end);
    bool play = g_str_equal(where, "play");
    if (g_str_equal(where, "back"))
        epoch = stop_before(attention, &timeline);
    else if (g_str_equal(where, "on"))
        epoch = stop_after(attention, &timeline);
    else if (g_str_equal(where, "now"))
        epoch = INFINITY;
    else if (play)
        epoch = isfinite(attention->epoch) ? attention->epoch : 0;
    else if (*end || end == where || !(epoch >= 0))
        return FAIL_USAGE(error, "%s is not an epoch, nor back, on, play or now", where);
    attention->playing = play && !attention->playing;
    attention->epoch = epoch;
    attention_refresh(attention);
    return true;
}
