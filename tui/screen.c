/* One loop reads keys, signals and scripts' output, and draws a frame when something has changed:
 * at once for a key, and otherwise no more often than the eye needs. With nothing to do it sleeps.
 */
#include "tui/screen.h"

#include "scripting/init.h"
#include "scripting/keys.h"
#include "scripting/talk/talk.h"
#include "scripting/typing.h"
#include "scripting/views.h"
#include "sessions/attention.h"
#include "sessions/digits.h"
#include "tui/input.h"
#include "tui/layout.h"
#include "tui/pace.h"
#include "tui/shell.h"
#include "tui/signals.h"
#include "tui/stage.h"
#include "tui/terminal.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

enum { PROGRESS_MS = 100 };

typedef struct {
    Desk *desk;
    Terminal *terminal;
    Capture *capture;
    Scene scene;
    Stage stage;
    int signals;
    GString *typed; /* bytes that do not yet make an event */
    gint64 typed_at, drawn_at;
    int rest_ms;      /* from that frame to the next */
    uint64_t drawn;   /* the revision on screen */
    char *previewed;  /* the prompt's line, when the attention view was last told of it */
    uint64_t answers; /* how many of that view's were in by the last frame */
    bool urgent;      /* the user has done something since */
} Screen;

static gint64 now_ms(void)
{
    return g_get_monotonic_time() / 1000;
}

static uint64_t revision(const Screen *screen)
{
    return workbench_revision(screen->desk->workbench) + log_revision(screen->scene.log) +
           screen->desk->revision;
}

static void note_terminal(Screen *screen)
{
    json_decref(screen->desk->terminal);
    screen->desk->terminal =
        look_facts(terminal_look(screen->terminal), terminal_input(screen->terminal));
}

/* Keeps the attention view in step with the prompt, and with what there is room to show. */
static void follow_prompt(Screen *screen)
{
    Desk *desk = screen->desk;
    const Console *console = screen->scene.console;
    Attention *own = workbench_attention(desk->workbench);
    if (own->brief != (desk->view != VIEW_ATTENTION)) {
        own->brief = !own->brief;
        attention_refresh(own);
    }
    g_autofree char *wanted = g_steal_pointer(&desk->line_to_edit);
    if (wanted)
        prompt_replace(wanted);
    const char *line = prompt_state().line;
    bool sentence = console_is_sentence(console, line);
    if (sentence == screen->scene.sentence && !g_strcmp0(line, screen->previewed))
        return;
    screen->scene.sentence = sentence;
    if (!*line && console_is_busy(console)) /* an explain keeps its preview until it has answered */
        return;
    g_free(screen->previewed);
    screen->previewed = g_strdup(line);
    bool drafting = desk->attention->draft;
    typing_preview(desk, line, sentence);
    if (desk->attention->draft && !drafting) /* a new sentence comes at the top */
        screen->scene.scroll = 0;
}

/* Whether the user is waiting for the next frame: after a key, and again for its heat map. */
static bool is_awaited(const Screen *screen)
{
    return screen->urgent || screen->answers != screen->desk->attention->answers;
}

static void draw(Screen *screen)
{
    follow_prompt(screen);
    bool awaited = is_awaited(screen);
    screen->answers = screen->desk->attention->answers;
    if (terminal_set_theme(screen->terminal, screen->desk->theme))
        note_terminal(screen);
    Grid *grid = terminal_grid(screen->terminal);
    int x, y;
    if (talk_is_showing(screen->desk->talk))
        stage_draw(&screen->stage, canvas_of(grid), &screen->scene, &x, &y);
    else
        layout_draw(canvas_of(grid), &screen->scene, &x, &y);
    screen->rest_ms = pace_rest_ms(awaited ? NULL : terminal_shown(screen->terminal), grid);
    terminal_show(screen->terminal, grid, x, y);
    screen->drawn = revision(screen);
    screen->drawn_at = now_ms();
    screen->urgent = false;
}

/* When the next frame is due; G_MAXINT64 if none is. Jobs' progress has to be looked at. */
static gint64 next_frame(const Screen *screen)
{
    const Run *run = workbench_selected(screen->desk->workbench);
    if (is_awaited(screen))
        return 0;
    if (revision(screen) != screen->drawn)
        return screen->drawn_at + screen->rest_ms;
    if (console_is_busy(screen->scene.console) || (run && run->state == RUN_PREPARING))
        return screen->drawn_at + MAX(PROGRESS_MS, screen->rest_ms);
    return G_MAXINT64;
}

static void enter_line(const char *line, void *data)
{
    Screen *screen = data;
    if (line)
        console_enter(screen->scene.console, line);
    else if (!screen->desk->talk)
        screen->desk->quitting = true;
}

static void give(Screen *screen, const char *line)
{
    if (!g_str_has_prefix(line, "scroll"))
        log_release(screen->scene.log);
    follow_prompt(screen); /* the key may have come with the last of a sentence */
    console_press(screen->scene.console, line);
    follow_prompt(screen);
}

/* False if the key is readline's. */
static bool press(Screen *screen, const char *key)
{
    Console *console = screen->scene.console;
    if (g_str_equal(key, "Ctrl-Z")) {
        terminal_suspend(screen->terminal);
    } else if (g_str_equal(key, "Ctrl-L")) {
        terminal_repaint(screen->terminal);
    } else if (g_str_equal(key, "Ctrl-C")) {
        if (!prompt_cancel() && !console_interrupt(console))
            log_say(screen->scene.log, INK_MUTED, "nothing is running; Ctrl-D quits");
    } else if (g_str_equal(key, "Esc") && prompt_wants_escape()) {
        return false;
    } else {
        const char *line = keys_line(screen->desk, key, *prompt_state().line);
        if (!line)
            return false;
        give(screen, line);
    }
    return true;
}

static void point(Screen *screen, const Event *event)
{
    g_autofree char *line = targets_line(screen->scene.targets, event);
    if (line)
        give(screen, line);
}

static void handle_input(Screen *screen, bool overdue)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    Event event = {.bytes = bytes};
    while (!screen->desk->quitting && input_take(screen->typed, overdue, &event)) {
        if (stage_take(&screen->stage, &screen->scene, &event)) {
            follow_prompt(screen);
        } else if (event.kind == EVENT_BACKGROUND) {
            terminal_set_light(screen->terminal, event.light);
            note_terminal(screen);
        } else if (event.kind == EVENT_MOUSE) {
            point(screen, &event);
        } else if (event.kind == EVENT_PASTE) {
            prompt_paste(bytes->str);
        } else if (!event.name || !press(screen, event.name)) {
            prompt_type(bytes->str, bytes->len);
        }
        screen->urgent = true;
    }
}

static void read_input(Screen *screen)
{
    char bytes[4096];
    ssize_t count = read(terminal_input(screen->terminal), bytes, sizeof bytes);
    if (count <= 0) {
        screen->desk->quitting |= !count || (errno != EINTR && errno != EAGAIN);
        return;
    }
    g_string_append_len(screen->typed, bytes, count);
    screen->typed_at = now_ms();
    handle_input(screen, false);
}

static void handle_signals(Screen *screen)
{
    for (int number; (number = signals_take()); screen->urgent = true) {
        if (number == SIGTSTP)
            terminal_suspend(screen->terminal);
        else if (number == SIGWINCH || number == SIGCONT)
            terminal_repaint(screen->terminal);
        else if (number != SIGPIPE)
            screen->desk->quitting = true;
        note_terminal(screen);
    }
}

static void turn(Screen *screen)
{
    enum { KEYS, SIGNALS, OUTPUT };
    struct pollfd watched[] = {[KEYS] = {terminal_input(screen->terminal), POLLIN, 0},
                               [SIGNALS] = {screen->signals, POLLIN, 0},
                               [OUTPUT] = {capture_descriptor(screen->capture), POLLIN, 0}};
    gint64 overdue =
        screen->typed->len ? screen->typed_at + input_patience(screen->typed) : G_MAXINT64;
    gint64 wake = MIN(next_frame(screen), overdue);
    loop_turn(workbench_loop(screen->desk->workbench), watched, G_N_ELEMENTS(watched),
              wake == G_MAXINT64 ? -1 : MAX(wake - now_ms(), 0));
    if (watched[SIGNALS].revents)
        handle_signals(screen);
    if (watched[OUTPUT].revents)
        capture_drain(screen->capture, false);
    if (watched[KEYS].revents)
        read_input(screen);
    else if (now_ms() >= overdue)
        handle_input(screen, true);
    if (now_ms() >= next_frame(screen))
        draw(screen);
}

static void greet(Screen *screen)
{
    Workbench *workbench = screen->desk->workbench;
    GError *error = NULL;
    if (init_complaint()) {
        g_autofree char *line = text_clean(init_complaint());
        log_say(screen->scene.log, INK_BAD, line);
    }
    guint count = workbench_runs(workbench)->len;
    if (count) {
        g_autofree char *line = g_strdup_printf("%s run%s in %s", digits_count(count).text,
                                                count > 1 ? "s" : "", workbench_folder(workbench));
        log_say(screen->scene.log, INK_MUTED, line);
        return;
    }
    log_say(screen->scene.log, INK_TEXT,
            "Welcome. As the demo trains, try: explain Lovely [staff], but a bland [soup]");
    g_autoptr(Job) job = run_job(workbench_demo(workbench, &error)) ?: job_ready(NULL, error);
    console_follow(screen->scene.console, command_find("train", NULL), job);
}

/* Scripts may be blocked on their output, so that is read until they have ended. */
static void wind_down(Screen *screen)
{
    desk_stop(screen->desk);
    for (gint64 until = now_ms() + 1000; screen->desk->scripts->len && now_ms() < until;) {
        capture_drain(screen->capture, false);
        loop_turn(workbench_loop(screen->desk->workbench), NULL, 0, 10);
    }
}

static int run(Screen *screen)
{
    Desk *desk = screen->desk;
    Console *console = screen->scene.console =
        console_new(desk, screen->scene.log, screen->capture);
    desk->has_screen = true;
    terminal_set_last_words(capture_descriptor(screen->capture));
    note_terminal(screen);
    workbench_watch(desk->workbench);
    views_restore(desk);
    prompt_open(desk->workbench, enter_line, screen);
    if (desk->talk)
        talk_go(desk->talk, desk->talk->at);
    draw(screen);
    if (!desk->talk)
        greet(screen);
    while (!desk->quitting)
        turn(screen);
    prompt_close();
    talk_close(desk);
    wind_down(screen);
    views_save(desk);
    int status = desk->exit_status;
    bool closed = desk_close(desk);
    terminal_close(screen->terminal);
    if (!closed)
        _exit(status); /* exit() would wait for the stream that a stuck script holds */
    capture_end(screen->capture);
    console_free(console);
    return status;
}

int screen_run(Desk *desk)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) typed = g_string_new(NULL);
    g_autoptr(GArray) targets = targets_new();
    g_autoptr(Outlines) outlines = outlines_new();
    Screen screen = {desk,
                     .scene = {desk, .log = log_new(), .targets = targets, .outlines = outlines},
                     .typed = typed};
    /* Before ncurses starts, which takes the signals that nobody has. */
    screen.signals = signals_catch(
        (const int[]){SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGWINCH, SIGTSTP, SIGCONT, 0});
    screen.terminal = terminal_open(desk->theme, &error);
    screen.capture = screen.terminal ? capture_start(screen.scene.log, &error) : NULL;
    int status = screen.capture ? run(&screen) : 0;
    if (error) {
        g_clear_pointer(&screen.terminal, terminal_close);
        desk_close(desk);
        status = shell_fail(error);
    }
    log_free(screen.scene.log);
    g_free(screen.previewed);
    return status;
}
