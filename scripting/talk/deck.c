#include "scripting/talk/deck.h"

#include "scripting/interpreter.h"
#include "sessions/attention.h"
#include "sessions/fields.h"
#include "sessions/talk/cast.h"
#include "sessions/talk/guest.h"

static const char *const kind_names[] = {"title",     "text",      "train",  "curves",
                                         "confusion", "attention", "prompt", NULL};

static Slide slide_of(const Deck *deck, json_t *fields)
{
    Slide slide = {choice_at(fields, "kind", kind_names, SLIDE_TITLE), fields, g_ptr_array_new()};
    size_t i;
    json_t *name;
    json_array_foreach (json_object_get(fields, "models"), i, name)
        for (guint r = 0; r < deck->runs->len; r++)
            if (!g_strcmp0(((Run *)deck->runs->pdata[r])->name, json_string_value(name)))
                g_ptr_array_add(slide.runs, deck->runs->pdata[r]);
    return slide;
}

/* What only the models can tell. */
static bool check_slide(const Slide *slide, GError **error)
{
    if (slide->kind >= SLIDE_TRAIN && slide->kind <= SLIDE_ATTENTION && !slide->runs->len)
        return FAIL(error, "the scene has no model");
    for (guint i = 0; i < slide->runs->len; i++) {
        const Run *run = slide->runs->pdata[i];
        if (slide->kind == SLIDE_CURVES && !run->curves[CURVE_DEV_F1]->len)
            return FAIL(error, "%s has no curves; an exported model keeps none", run->name);
        if (slide->kind == SLIDE_CONFUSION && !run->scores)
            return FAIL(error, "%s has no scores", run->name);
    }
    return true;
}

/* Ends the deck's job with an error, at the line that `fields` came from unless that is NULL. */
static void fail_at(Deck *deck, json_t *fields, const char *message)
{
    job_settle(deck->job, NULL,
               g_error_new(DYMEM_ERROR, ERROR_FAILED, "%s%s%s", text_at(fields, "at"),
                           fields ? ": " : "", message));
}

/* False, having ended the deck's job, if the step has failed or is no longer wanted. */
static bool may_go_on(Deck *deck, const Job *step, json_t *fields)
{
    deck->step = NULL;
    if (job_progress(step)->cancelled || deck->desk->quitting)
        job_settle(deck->job, NULL, g_error_new(DYMEM_ERROR, ERROR_CANCELLED, "interrupted"));
    else if (job_error(step))
        fail_at(deck, fields, job_error(step)->message);
    else
        return true;
    return false;
}

static void take_step(Deck *deck, Job *step, JobThen *then)
{
    g_autoptr(Job) job = deck->step = step;
    job_then(job, then, deck);
}

static void succeed(Deck *deck)
{
    for (int i = 0; i < deck->count; i++)
        json_object_del(deck->slides[i].fields, "at"); /* a scene that only moves is the same */
    g_autofree char *name = g_filename_display_basename(deck->path);
    job_settle(deck->job,
               json_pack("{ss si sO}", "deck", name, "scenes", deck->count, "models",
                         json_object_get(deck->declared, "cast")),
               NULL);
}

/* ---- A rehearsal puts each of the deck's sentences to its models ---- */

static void rehearse(Deck *deck);

static void rehearsed(Job *step, void *data)
{
    Deck *deck = data;
    json_t *fields = deck->slides[deck->rehearsed].fields, *row;
    if (!may_go_on(deck, step, fields))
        return;
    size_t i;
    json_array_foreach (job_value(step), i, row)
        if (*text_at(row, "objection")) {
            g_autofree char *message =
                g_strdup_printf("%s: %s", text_at(row, "run"), text_at(row, "objection"));
            fail_at(deck, fields, message);
            return;
        }
    deck->spoken++;
    rehearse(deck);
}

static void rehearse(Deck *deck)
{
    for (; deck->rehearsed < deck->count; deck->rehearsed++, deck->spoken = 0) {
        const Slide *slide = &deck->slides[deck->rehearsed];
        json_t *next = json_array_get(json_object_get(slide->fields, "sentences"), deck->spoken);
        if (!next)
            continue;
        const char *aspect = json_string_value(json_object_get(next, "aspect"));
        take_step(deck,
                  workbench_explain(deck->desk->workbench, slide->runs, text_at(next, "text"),
                                    aspect, (Inquiry){0}),
                  rehearsed);
        return;
    }
    succeed(deck);
}

/* ---- Before that, the deck is read and its models are gathered ---- */

static void gathered(Job *step, void *data)
{
    Deck *deck = data;
    if (!may_go_on(deck, step, NULL))
        return;
    json_object_set(deck->declared, "cast", job_value(step));
    json_t *scenes = json_object_get(deck->declared, "scenes"), *fields;
    deck->slides = g_new(Slide, json_array_size(scenes));
    size_t i;
    json_array_foreach (scenes, i, fields) {
        g_autoptr(GError) error = NULL;
        deck->slides[deck->count++] = slide_of(deck, fields);
        if (!check_slide(&deck->slides[i], &error)) {
            fail_at(deck, fields, error->message);
            return;
        }
    }
    rehearse(deck);
}

static void declared(Job *step, void *data)
{
    Deck *deck = data;
    if (!may_go_on(deck, step, NULL))
        return;
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_path_get_dirname(deck->path);
    deck->declared = json_incref(job_value(step));
    json_t *theme = json_object_get(deck->declared, "theme");
    json_t *models = json_object_get(deck->declared, "models");
    deck->has_theme = theme != NULL;
    if (!json_array_size(json_object_get(deck->declared, "scenes")))
        fail_at(deck, NULL, "the deck has no scene; `help talk` says how to write one");
    else if (theme && !theme_parse(text_at(theme, "name"), &deck->theme, &error))
        fail_at(deck, theme, error->message);
    else
        take_step(deck, cast_gather(deck->desk->workbench, models, folder, deck->runs, deck->job),
                  gathered);
}

static void cancel(void *data)
{
    const Deck *deck = data;
    if (deck->step)
        job_cancel(deck->step);
}

Deck *deck_open(Desk *desk, const char *path)
{
    Deck *deck = g_new(Deck, 1);
    *deck = (Deck){desk, g_canonicalize_filename(path, NULL), stamp_of_file(path, true),
                   job_pending(), .runs = g_ptr_array_new()};
    job_on_cancel(deck->job, cancel, deck);
    g_autofree char *reader =
        g_build_filename(workbench_places(desk->workbench)->share, "lua/dymem/read_deck.lua", NULL);
    job_report(deck->job, "reading the deck", -1);
    take_step(deck, interpreter_run_script(desk, (char *[]){reader, deck->path, NULL}), declared);
    return deck;
}

void deck_free(Deck *deck)
{
    for (int i = 0; i < deck->count; i++)
        g_ptr_array_unref(deck->slides[i].runs);
    g_free(deck->slides);
    guests_dismiss(deck->desk->workbench, deck->runs);
    g_ptr_array_unref(deck->runs);
    json_decref(deck->declared);
    job_unref(deck->job);
    g_free(deck->path);
    g_free(deck);
}

bool slides_equal(const Slide *a, const Slide *b)
{
    bool equal = json_equal(a->fields, b->fields) && a->runs->len == b->runs->len;
    for (guint i = 0; equal && i < a->runs->len; i++)
        equal = a->runs->pdata[i] == b->runs->pdata[i];
    return equal;
}
