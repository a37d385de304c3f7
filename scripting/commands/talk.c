/* Commands that give a talk. */
#include "scripting/commands/areas.h"

#include "scripting/talk/talk.h"
#include "sessions/fields.h"

#include <errno.h>
#include <unistd.h>

static bool check_deck(const char *path, GError **error)
{
    if (access(path, R_OK) != 0)
        return FAIL(error, "cannot read %s: %s", path, g_strerror(errno));
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           FAIL(error, "%s is not a deck's file", path);
}

static Job *handle_talk(const Call *call, GError **error)
{
    Talk *talk = call->desk->talk;
    bool check = call_flag(call, "check");
    const char *first = call_option(call, "scene");
    if (talk && !call->words[0] && !check && !first) {
        talk_return(talk);
        return done_if(true);
    }
    g_autofree char *bundled =
        g_build_filename(workbench_places(call->workbench)->share, "lua", "talk.lua", NULL);
    const char *path = call->words[0] ?: talk ? talk->deck->path : bundled;
    int scene = word_number(first ?: "1", G_MAXINT);
    if (!check_deck(path, error))
        return NULL;
    if (!scene)
        return (void)FAIL_USAGE(error, "scene must be a number from 1"), NULL;
    if (!check && !call->desk->has_screen && !call->desk->can_open_screen) {
        (void)FAIL_USAGE(error, "a talk needs a terminal; check=true tries the deck without one");
        return NULL;
    }
    return talk_open(call->desk, path, check ? 0 : scene);
}

static void report_talk(json_t *value, Figures *figures)
{
    json_t *models = json_object_get(value, "models"), *model;
    int scenes = (int)number_at(value, "scenes");
    if (!scenes)
        return;
    figures_say(figures, INK_TEXT, "%s is ready: %d scene%s", text_at(value, "deck"), scenes,
                scenes > 1 ? "s" : "");
    size_t i;
    json_array_foreach (models, i, model)
        figures_say(figures, INK_MUTED, "%s: dev F1 %.1f, %s", text_at(model, "name"),
                    number_at(model, "f1"),
                    json_is_true(json_object_get(model, "trained")) ? "trained just now"
                                                                    : "trained before");
}

/* A step past either end does nothing: it does not even start the scene again. */
static bool move(Talk *talk, const char *where, GError **error)
{
    int count = talk->deck->count, scene = talk->at + 1;
    int step = word_step(where);
    if (g_str_equal(where, "last"))
        scene = count;
    else if (!step && !g_str_equal(where, "again") && !(scene = word_number(where, count)))
        return FAIL_USAGE(error, "the talk has scenes 1 to %d; see help scene", count);
    talk_return(talk);
    if (scene + step >= 1 && scene + step <= count)
        talk_go(talk, scene + step - 1);
    return true;
}

static Job *handle_scene(const Call *call, GError **error)
{
    Talk *talk = call->desk->talk;
    const char *word = call->words[0] ?: "";
    if (!talk) {
        (void)FAIL(error, "no talk is being given; `talk` starts one");
        return NULL;
    }
    int scene = talk->at + 1;
    if (g_str_equal(word, "end")) {
        talk_close(call->desk);
        return job_ready(json_integer(scene), NULL);
    }
    if (!*word)
        talk_return(talk);
    else if (g_str_equal(word, "leave"))
        talk_leave(talk);
    else if (g_str_equal(word, "blank"))
        talk->blank = !talk->blank;
    else if (!move(talk, word, error))
        return NULL;
    return job_ready(json_integer(talk->at + 1), NULL);
}

// clang-format off
const Command talk_commands[] = {
    {"talk", {{ARGUMENT_FILE, "DECK", .optional = true}},
     {{"scene", .help = "The number of the scene to start at"},
      {"check", .flag = true, .help = "Only read the deck and get its models ready; it needs no terminal"}},
     .summary = "Present a deck of scenes",
     .details = "With no deck, it gives a five-minute talk on the demo corpus, whose source, "
                "share/lua/talk.lua, is a deck to copy; or it returns to the talk that is being "
                "given. Arrows or a clicker step through it. Ctrl-T goes to the workbench and "
                "back, and Ctrl-Q twice ends it. The deck reloads when it is saved. See talks.md.",
     .example = "talk slides.lua scene=4",
     .handler = handle_talk, .report = report_talk},
    {"scene", {{ARGUMENT_WORD, "WHERE", .optional = true}},
     .summary = "Move about in a talk",
     .details = "WHERE is a scene's number, next, previous, last, again, blank, leave (for the "
                "workbench) or end. Alone, it returns to the scene that was left.",
     .example = "scene 3",
     .handler = handle_scene, .screen_only = true},
    {0},
};

const Binding talk_keys[] = {
    {"PgDn", "scene next", .help = "Next scene"},
    {"PgUp", "scene previous", .help = "Previous scene"},
    {"Right", "scene next", .help = "Next scene, unless a line is being typed", .idle = true},
    {"Down", "scene next", .help = "The same", .idle = true},
    {"Left", "scene previous", .help = "Previous scene, unless a line is being typed", .idle = true},
    {"Up", "scene previous", .help = "The same", .idle = true},
    {"Home", "scene 1", .help = "First scene", .idle = true},
    {"End", "scene last", .help = "Last scene", .idle = true},
    {".", "scene blank", .help = "Blank the screen, until the next key", .idle = true},
    {"Ctrl-T", "scene leave", .help = "To the workbench, and back", .hint = "back to the talk"},
    {"Ctrl-Q", NULL, .help = "Twice, end the talk", .hint = "end it"},
    {0},
};
// clang-format on
