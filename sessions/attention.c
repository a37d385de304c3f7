/* Keeping views' answers up to date, and explaining a sentence once. */
#include "sessions/attention/answers.h"
#include "sessions/attention/link.h"
#include "sessions/figures/report.h"

#include <math.h>

/* ---- The runs that are shown ---- */

GPtrArray *attention_runs(const Attention *attention)
{
    GPtrArray *runs = g_ptr_array_new();
    const GPtrArray *named = attention->draft_models->len || attention->brief
                                 ? attention->draft_models
                                 : attention->models;
    for (guint i = 0; i < named->len; i++)
        if (!((Run *)named->pdata[i])->removed)
            g_ptr_array_add(runs, named->pdata[i]);
    if (!runs->len && attention->workbench->selected)
        g_ptr_array_add(runs, attention->workbench->selected);
    return runs;
}

bool attention_shows(const Workbench *workbench, const Run *run)
{
    for (guint i = 0; i < workbench->attentions->len; i++)
        if (g_ptr_array_find(((Attention *)workbench->attentions->pdata[i])->link->held, run, NULL))
            return true;
    return false;
}

/* Takes `runs`. A held run keeps its weights in memory, and publishes them as it trains. */
static void hold(Attention *attention, GPtrArray *runs)
{
    g_autoptr(GPtrArray) before = attention->link->held;
    attention->link->held = runs;
    for (guint i = 0; i < runs->len; i++)
        workbench_load(attention->workbench, runs->pdata[i]);
    g_ptr_array_extend(before, runs, NULL, NULL);
    for (guint i = 0; i < before->len; i++)
        workbench_review(attention->workbench, before->pdata[i]);
}

/* ---- Answers ---- */

static bool is_among(json_t *rows, json_t *row)
{
    size_t i;
    json_t *other;
    json_array_foreach (rows, i, other) {
        bool same = true;
        for (const char *const *key = (const char *[]){"text", "aspect", "run", NULL}; *key; key++)
            same = same && g_str_equal(text_at(row, *key), text_at(other, *key));
        if (same && json_equal(json_object_get(row, "term") ?: json_null(),
                               json_object_get(other, "term") ?: json_null()))
            return true;
    }
    return false;
}

/* A sentence that is also a pin is shown once, in the first place. */
static void join_rows(AttentionLink *link)
{
    json_decref(link->rows);
    link->rows = json_array();
    size_t i;
    json_t *row;
    json_array_foreach (link->own.rows, i, row) {
        json_t *copy = json_copy(row);
        if (is_among(link->pinned.rows, row))
            json_object_set(copy, "pinned",
                            json_object_get(json_array_get(link->pinned.rows, 0), "pinned"));
        json_array_append_new(link->rows, copy);
    }
    json_array_foreach (link->pinned.rows, i, row)
        if (!is_among(link->own.rows, row))
            json_array_append(link->rows, row);
}

static bool is_awaited(const Stream *stream)
{
    return stream->busy && (stream->awaited || stream->wanted);
}

static void settle(AttentionLink *link)
{
    if (link->settled && (link->freed || !(is_awaited(&link->own) || is_awaited(&link->pinned))))
        job_settle(g_steal_pointer(&link->settled), json_incref(link->rows), NULL);
}

static void release(Attention *attention)
{
    AttentionLink *link = attention->link;
    if (link->own.busy || link->pinned.busy)
        return;
    json_decref(link->own.rows);
    json_decref(link->pinned.rows);
    json_decref(link->rows);
    g_ptr_array_unref(link->held);
    g_free(link);
    g_free(attention);
}

static void ask(Stream *stream, bool wanted);

static void answered(Job *job, void *data)
{
    Stream *stream = data;
    Attention *attention = stream->attention;
    stream->busy = false;
    if (attention->link->freed) {
        release(attention);
        return;
    }
    json_t *rows = json_incref(job_value(job)) ?: json_array();
    if (!json_equal(rows, stream->rows)) {
        attention->answers += stream->awaited;
        attention->workbench->revision++;
    }
    json_decref(stream->rows);
    stream->rows = rows;
    join_rows(attention->link);
    if (stream->stale)
        ask(stream, false);
    settle(attention->link);
}

static json_t *sentences_of(const Stream *stream)
{
    const Attention *attention = stream->attention;
    if (stream == &attention->link->own)
        return json_pack("[o*]", attention_asked(attention));
    json_t *pins = json_deep_copy(attention->pins);
    for (size_t i = 0; attention == attention->workbench->attention && i < json_array_size(pins);
         i++)
        json_object_set_new(json_array_get(pins, i), "pinned", json_true());
    return pins;
}

static Job *start_answers(Stream *stream)
{
    Attention *attention = stream->attention;
    const GPtrArray *runs = attention->link->held;
    g_autofree Moment *moments = g_new0(Moment, runs->len + 1);
    scrub_moments(attention, moments);
    json_auto_t *sentences = sentences_of(stream);
    bool sampled = stream == &attention->link->own && !json_array_size(sentences) &&
                   !json_array_size(attention->pins);
    if (!runs->len || !(sampled || json_array_size(sentences)))
        return job_ready(json_array(), NULL);
    json_t *samples = sampled ? json_deep_copy(((Run *)runs->pdata[0])->link->samples) : NULL;
    Inquiry inquiry = {attention->method, .parts = attention->method == METHOD_ATTENTION};
    return answers_start(attention->workbench,
                         (Asked){runs, moments, json_incref(sentences), samples,
                                 attention->brief ? (Inquiry){0} : inquiry, .lenient = true});
}

static void ask(Stream *stream, bool wanted)
{
    const Workbench *workbench = stream->attention->workbench;
    stream->stale = stream->busy;
    stream->wanted |= wanted;
    if (!workbench->watched || workbench->closing || stream->busy)
        return;
    stream->busy = true;
    stream->awaited = stream->wanted;
    stream->wanted = false;
    g_autoptr(Job) job = start_answers(stream);
    job_then(job, answered, stream);
}

void attention_reask(Attention *attention)
{
    ask(&attention->link->own, true);
}

void attention_renew(Attention *attention)
{
    ask(&attention->link->own, false);
    ask(&attention->link->pinned, false);
}

void attention_refresh(Attention *attention)
{
    if (attention->workbench->watched)
        hold(attention, attention_runs(attention));
    attention->workbench->revision++;
    ask(&attention->link->own, true);
    ask(&attention->link->pinned, true);
}

void attention_follow(Workbench *workbench, const Run *run)
{
    for (guint i = 0; i < workbench->attentions->len; i++) {
        Attention *attention = workbench->attentions->pdata[i];
        if (!run)
            attention_refresh(attention);
        else if (g_ptr_array_find(attention->link->held, run, NULL))
            attention_renew(attention);
    }
}

void attention_tick(Workbench *workbench)
{
    for (guint i = 0; i < workbench->attentions->len; i++) {
        Attention *attention = workbench->attentions->pdata[i];
        const GPtrArray *held = attention->link->held;
        bool lost = false;
        for (guint r = 0; r < held->len; r++)
            lost |= ((Run *)held->pdata[r])->removed;
        if (lost)
            attention_refresh(attention);
        scrub_tick(attention);
    }
}

json_t *attention_rows(const Attention *attention)
{
    return attention->link->rows;
}

Job *attention_settled(Attention *attention)
{
    AttentionLink *link = attention->link;
    Job *job = link->settled = link->settled ? job_ref(link->settled) : job_pending();
    settle(link);
    return job;
}

int attention_own_rows(const Attention *attention)
{
    return json_array_size(attention->link->own.rows);
}

Heat *attention_heat(const Attention *attention)
{
    HeatOptions options = attention->options;
    options.hop = options.hop == FITTING_HOPS ? EVERY_HOP : options.hop;
    return heat_new(attention->link->rows, options);
}

/* ---- Views ---- */

Attention *attention_new(Workbench *workbench)
{
    Attention *attention = g_new(Attention, 1);
    AttentionLink link = {.own = {attention, .rows = json_array()},
                          .pinned = {attention, .rows = json_array()},
                          .rows = json_array(),
                          .held = g_ptr_array_new(),
                          .reels = g_ptr_array_new_with_free_func((GDestroyNotify)reel_free)};
    *attention = (Attention){workbench,
                             .pins = json_array(),
                             .models = g_ptr_array_new(),
                             .draft_models = g_ptr_array_new(),
                             .options.hop = FITTING_HOPS,
                             .epoch = INFINITY,
                             .link = g_memdup2(&link, sizeof link)};
    g_ptr_array_add(workbench->attentions, attention);
    return attention;
}

void attention_free(Attention *attention)
{
    g_ptr_array_remove(attention->workbench->attentions, attention);
    hold(attention, g_ptr_array_new());
    g_ptr_array_unref(attention->link->reels);
    g_ptr_array_unref(attention->models);
    g_ptr_array_unref(attention->draft_models);
    json_decref(attention->sentence);
    json_decref(attention->draft);
    json_decref(attention->pins);
    attention->link->freed = true;
    settle(attention->link);
    release(attention);
}

Attention *workbench_attention(const Workbench *workbench)
{
    return workbench->attention;
}

Job *workbench_explain(Workbench *workbench, const GPtrArray *runs, const char *text,
                       const char *aspect, Inquiry inquiry)
{
    json_t *sentences = json_pack("[o]", sentence_new(text, aspect));
    return answers_start(workbench, (Asked){runs, .sentences = sentences, .inquiry = inquiry});
}
