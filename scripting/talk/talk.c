#include "scripting/talk/talk.h"

#include "sessions/fields.h"
#include "sessions/talk/cast.h"
#include "sessions/talk/guest.h"
#include "sessions/talk/watch.h"

/* ---- Scenes ---- */

Run *const *talk_runs(const Talk *talk)
{
    return talk->replay ? &talk->replay : (Run *const *)talk_slide(talk)->runs->pdata;
}

const char *talk_offer(const Talk *talk)
{
    json_t *lines = json_object_get(talk_slide(talk)->fields, "lines");
    return json_string_value(json_array_get(lines, talk->lines_run));
}

void talk_take_offer(Talk *talk)
{
    talk->lines_run++;
}

static void complain(Talk *talk, const GError *error)
{
    g_free(talk->complaint);
    talk->complaint = error && !error_is_cancellation(error) ? g_strdup(error->message) : NULL;
    talk->desk->revision++;
}

static void show_models(Talk *talk)
{
    exhibit_show(&talk->exhibit, talk_runs(talk), talk_slide(talk)->runs->len);
}

/* Typing and commands act on the attention that is in sight. */
static void aim_desk(Talk *talk)
{
    Desk *desk = talk->desk;
    bool own = !talk->away && talk->exhibit.count;
    desk->attention = own ? talk->exhibit.views[0] : workbench_attention(desk->workbench);
}

/* So that a command needs no name to act on what the audience has just seen. */
static void select_model(Talk *talk)
{
    Workbench *workbench = talk->desk->workbench;
    const GPtrArray *runs = talk_slide(talk)->runs;
    if (!runs->len && !workbench_selected(workbench))
        runs = talk->deck->runs;
    Run *run = runs->len ? runs->pdata[0] : NULL;
    if (run && workbench_find(workbench, run->name, NULL) == run)
        workbench_select(workbench, run);
}

/* The model that was prepared takes its place: it is the same, and it stays. */
static void replay_ended(G_GNUC_UNUSED Job *job, void *data)
{
    Talk *talk = ((Desk *)data)->talk;
    if (!talk || !talk->replay || talk->replay->job)
        return;
    talk->replay = NULL;
    show_models(talk);
}

static void stop_replay(Talk *talk)
{
    Run *replay = g_steal_pointer(&talk->replay);
    if (replay)
        job_cancel(replay->job);
}

static void start_replay(Talk *talk, const Slide *slide)
{
    g_autoptr(GError) error = NULL;
    talk->replay = cast_replay(talk->desk->workbench, slide->runs->pdata[0],
                               number_at(slide->fields, "seconds"), &error);
    if (talk->replay)
        job_then(talk->replay->job, replay_ended, talk->desk);
    else
        complain(talk, error);
}

void talk_go(Talk *talk, int scene)
{
    stop_replay(talk);
    talk->at = scene;
    talk->takes++;
    talk->lines_run = 0;
    talk->blank = false;
    if (talk_slide(talk)->kind == SLIDE_TRAIN)
        start_replay(talk, talk_slide(talk));
    if (talk_slide(talk)->kind == SLIDE_PROMPT)
        select_model(talk);
    exhibit_clear(&talk->exhibit);
    talk->exhibit = exhibit_new(talk->desk->workbench, talk_slide(talk));
    show_models(talk);
    aim_desk(talk);
}

void talk_leave(Talk *talk)
{
    talk->away = true;
    aim_desk(talk);
    select_model(talk);
}

void talk_return(Talk *talk)
{
    talk->away = talk->blank = false;
    aim_desk(talk);
}

/* ---- Decks ---- */

/* The nearest scene with the heading and the kind of this one; or else the one in its place. */
static int scene_in(const Deck *deck, const Talk *talk)
{
    const Slide *now = talk_slide(talk);
    int best = -1;
    for (int i = 0; i < deck->count; i++)
        if (deck->slides[i].kind == now->kind &&
            g_str_equal(text_at(deck->slides[i].fields, "heading"),
                        text_at(now->fields, "heading")) &&
            (best < 0 || abs(i - talk->at) < abs(best - talk->at)))
            best = i;
    return best >= 0 ? best : MIN(talk->at, deck->count - 1);
}

/* Either deck may be NULL. A theme that the speaker has chosen since outlasts a reload. */
static void change_theme(Desk *desk, const Deck *before, const Deck *after)
{
    bool had = before && before->has_theme, has = after && after->has_theme;
    if (has && (!had || before->theme != after->theme))
        desk->theme = after->theme;
    else if (had && !has)
        desk->theme = theme_recall(workbench_folder(desk->workbench));
}

/* Takes the deck. A scene that is as it was goes on undisturbed, unless it is to start `afresh`. */
static void install(Talk *talk, Deck *deck, int scene, bool afresh)
{
    Desk *desk = talk->desk;
    Deck *before = talk->deck;
    afresh = afresh || !slides_equal(talk_slide(talk), &deck->slides[scene]);
    talk->deck = deck;
    talk->at = scene;
    change_theme(desk, before, deck);
    guests_seat(desk->workbench, deck->runs);
    complain(talk, NULL);
    if (afresh && desk->has_screen)
        talk_go(talk, scene);
    g_clear_pointer(&before, deck_free);
}

static void reopened(Job *job, void *data)
{
    Deck *deck = data;
    Talk *talk = deck->desk->talk;
    if (talk && talk->next == deck) {
        talk->next = NULL;
        if (job_value(job)) {
            install(talk, deck, scene_in(deck, talk), false);
            return;
        }
        complain(talk, job_error(job));
    }
    deck_free(deck);
}

static void stop_watching(Talk *talk)
{
    Job *watch = g_steal_pointer(&talk->watch);
    Deck *next = g_steal_pointer(&talk->next);
    if (watch)
        job_cancel(watch);
    if (next)
        job_cancel(next->job);
}

static void saved(Job *job, void *desk);

static void start_watching(Talk *talk, const Deck *deck)
{
    g_autoptr(Job) job = talk->watch = watch_file(talk->desk->workbench, deck->path, deck->stamp);
    job_then(job, saved, talk->desk);
}

/* The newest save wins, which is also the way out of a deck that never ends. */
static void saved(Job *job, void *desk)
{
    Talk *talk = ((Desk *)desk)->talk;
    if (!talk || talk->watch != job)
        return;
    talk->watch = NULL;
    if (job_error(job))
        return;
    stop_watching(talk);
    Deck *deck = talk->next = deck_open(desk, talk->deck->path);
    talk->desk->revision++;
    start_watching(talk, deck);
    job_then(deck->job, reopened, deck);
}

/* ---- Start and end ---- */

static void begin(Deck *deck, int scene)
{
    Desk *desk = deck->desk;
    if (!desk->talk) {
        desk->talk = g_new(Talk, 1);
        *desk->talk = (Talk){desk, .is_program = !desk->has_screen,
                             .selected = workbench_selected(desk->workbench)};
    }
    stop_watching(desk->talk);
    talk_return(desk->talk);
    install(desk->talk, deck, MIN(scene, deck->count) - 1, true);
    start_watching(desk->talk, deck);
}

typedef struct {
    Deck *deck;
    int scene;
} Opening;

static void opened(Job *job, void *data)
{
    g_autofree Opening *opening = data;
    if (job_value(job)) /* only now, when this deck's models count as used */
        guests_prune(opening->deck->desk->workbench);
    if (job_value(job) && opening->scene)
        begin(opening->deck, opening->scene);
    else
        deck_free(opening->deck);
}

Job *talk_open(Desk *desk, const char *path, int scene)
{
    Deck *deck = deck_open(desk, path);
    Job *job = job_ref(deck->job);
    job_then(job, opened, g_memdup2(&(Opening){deck, scene}, sizeof(Opening)));
    return job;
}

void talk_close(Desk *desk)
{
    g_autofree Talk *talk = g_steal_pointer(&desk->talk);
    if (!talk)
        return;
    stop_watching(talk);
    stop_replay(talk);
    exhibit_clear(&talk->exhibit);
    aim_desk(talk);
    if (talk->selected && !talk->selected->removed)
        workbench_select(desk->workbench, talk->selected);
    guests_seat(desk->workbench, NULL);
    change_theme(desk, talk->deck, NULL);
    deck_free(talk->deck);
    g_free(talk->complaint);
    desk->quitting |= talk->is_program;
}
