#include "sessions/errors/browser.h"

#include "sessions/errors/inspection.h"
#include "sessions/state.h"

/* Following a live run takes at most a fifth of the time, and reorders the list once a second. */
enum { REST_PER_WORK = 4, REST_LEAST_US = G_USEC_PER_SEC };

Browser *browser_new(Workbench *workbench)
{
    Browser *browser = g_new(Browser, 1);
    *browser = (Browser){.slice = json_object(),
                         .cell = EVERY_MISTAKE,
                         .workbench = workbench,
                         .gallery = gallery_new(workbench)};
    return browser;
}

static void forget_review(Browser *browser)
{
    g_clear_pointer(&browser->review, review_free);
    g_clear_pointer(&browser->listed, g_array_unref);
    g_clear_pointer(&browser->failure, g_free);
}

static void drop_job(Browser *browser)
{
    browser->asked.run = NULL;
    if (browser->job)
        job_cancel(browser->job);
}

/* Starts afresh, and takes the three. */
static void set_scope(Browser *browser, char *file, json_t *reading, json_t *slice)
{
    drop_job(browser);
    forget_review(browser);
    g_free(browser->file);
    json_decref(browser->reading);
    json_decref(browser->slice);
    browser->editing = NULL;
    browser->file = file;
    browser->reading = reading;
    browser->slice = slice;
}

void browser_reset(Browser *browser)
{
    set_scope(browser, NULL, NULL, json_object());
}

bool browser_slice(Browser *browser, json_t *options, GError **error)
{
    json_t *slice =
        slice_changed(json_object_size(options) ? browser->slice : NULL, options, error);
    if (!slice)
        return false;
    json_decref(browser->slice);
    browser->slice = slice;
    browser->cursor = 0;
    g_clear_pointer(&browser->failure, g_free);
    return true;
}

void browser_free(Browser *browser)
{
    set_scope(browser, NULL, NULL, NULL);
    gallery_free(browser->gallery);
    g_free(browser);
}

/* ---- The list ---- */

void browser_move(Browser *browser, int by)
{
    int last = browser->listed ? (int)browser->listed->len - 1 : 0;
    browser->cursor = MAX(MIN((int64_t)browser->cursor + by, last), 0);
}

static void relist(Browser *browser)
{
    g_clear_pointer(&browser->listed, g_array_unref);
    browser->listed = browser->review ? review_list(browser->review, browser->cell) : NULL;
    browser_move(browser, 0);
}

void browser_choose(Browser *browser, ConfusionCell cell)
{
    browser->cell = cell;
    browser->cursor = 0;
    relist(browser);
}

int browser_cell_index(const Browser *browser)
{
    const GArray *cells = browser->review->cells;
    for (guint i = 0; i < cells->len; i++)
        if (cell_equal(g_array_index(cells, ConfusionCell, i), browser->cell))
            return (int)i;
    return -1;
}

const Example *browser_example(const Browser *browser)
{
    if (!browser->review || !browser->listed->len ||
        browser->moment.run != browser->workbench->selected ||
        !json_equal(browser->slice, browser->review->slice))
        return NULL;
    return cases_example(browser->review->grades->cases,
                         grade_at(browser->listed, browser->cursor)->index);
}

/* ---- Following the selected run ---- */

static Moment moment_of(Run *run)
{
    bool here = run->job && run->link->predictor;
    return (Moment){run, run->state, run->link->weights_version, here, here ? run->epoch : 0};
}

/* Takes the inspection's review, or else shows the job's error. */
static void show(Browser *browser, const Job *job, Inspection *inspection, Moment moment)
{
    forget_review(browser);
    browser->moment = moment;
    if (job_error(job)) {
        browser->failure = g_strdup(job_error(job)->message);
        return;
    }
    browser->review = g_steal_pointer(&inspection->review);
    if (MAX(browser->cell.gold, browser->cell.predicted) >=
        review_model(browser->review)->label_count)
        browser->cell = EVERY_MISTAKE;
    relist(browser);
}

static void followed(Job *job, Inspection *inspection, void *data)
{
    Browser *browser = data;
    int64_t now = g_get_monotonic_time();
    browser->rests_until = now + MAX((now - browser->started) * REST_PER_WORK, REST_LEAST_US);
    browser->job = NULL;
    browser->workbench->revision++;
    if (browser->asked.run && (job_value(job) || json_equal(browser->slice, inspection->slice)))
        show(browser, job, inspection, browser->asked);
}

static void start(Browser *browser, Moment moment, Inspection inspection)
{
    inspection.run = moment.run;
    inspection.slice = json_deep_copy(browser->slice);
    browser->asked = moment;
    browser->started = g_get_monotonic_time();
    g_autoptr(Job) job = inspection_start(inspection, followed, browser);
    browser->job = job_done(job) ? NULL : job;
}

static void start_reading(Browser *browser, Moment moment)
{
    g_autoptr(GError) error = NULL;
    Origin *origin = origin_new(moment.run, browser->file, browser->reading, &error);
    forget_review(browser);
    browser->moment = moment;
    if (origin)
        start(browser, moment, (Inspection){.origin = origin});
    else
        browser->failure = g_strdup(error->message);
}

static bool has_moved_on(const Browser *browser, Moment now)
{
    const Moment *then = &browser->moment;
    if (browser->review && (browser->cursor || browser->editing))
        return false;
    if (now.state != then->state || now.here != then->here)
        return true;
    return (now.version != then->version || (int)now.epoch != (int)then->epoch) &&
           (!now.here || now.state != RUN_TRAINING ||
            g_get_monotonic_time() >= browser->rests_until);
}

void browser_follow(Browser *browser)
{
    Run *run = browser->workbench->selected;
    if (run != browser->moment.run) {
        drop_job(browser);
        forget_review(browser);
        browser->cursor = 0;
    }
    if (!run || browser->job)
        return;
    Moment now = moment_of(run);
    const Review *review = browser->review;
    if (!review && (!browser->failure || has_moved_on(browser, now)))
        start_reading(browser, now);
    else if (review && has_moved_on(browser, now))
        start(browser, now, (Inspection){.cases = cases_ref(review->grades->cases)});
    else if (review && !json_equal(browser->slice, review->slice))
        start(browser, browser->moment, (Inspection){.grades = grades_ref(review->grades)});
}

/* ---- Opening ---- */

typedef struct {
    Browser *browser;
    char *file;
    json_t *reading;
    Moment moment;
} Opening;

static void opened(Job *job, Inspection *inspection, void *data)
{
    g_autofree Opening *opening = data;
    g_autofree char *file = opening->file;
    json_auto_t *reading = opening->reading;
    Browser *browser = opening->browser;
    if (!job_value(job) || !browser->workbench->watched)
        return;
    workbench_select(browser->workbench, inspection->run);
    set_scope(browser, g_steal_pointer(&file), json_incref(reading),
              json_incref(inspection->slice));
    browser_choose(browser, inspection->cell);
    show(browser, job, inspection, opening->moment);
}

Job *browser_open(Browser *browser, Run *run, ErrorsQuery query, GError **error)
{
    json_auto_t *slice = slice_changed(NULL, query.options, error);
    Origin *origin = slice ? origin_new(run, query.file, query.reading, error) : NULL;
    if (!origin)
        return NULL;
    Inspection inspection = {run,
                             json_incref(slice),
                             origin,
                             .heading = json_pack("{ss ss sb}", "run", run->name, "on",
                                                  query.file ?: "dev", "on_screen",
                                                  browser->workbench->watched && !query.covered),
                             .gold = g_strdup(query.gold),
                             .predicted = g_strdup(query.predicted),
                             .rows = query.rows};
    Opening opening = {browser, g_strdup(query.file), json_deep_copy(query.reading),
                       moment_of(run)};
    return inspection_start(inspection, opened, g_memdup2(&opening, sizeof opening));
}
