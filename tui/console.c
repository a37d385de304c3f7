#include "tui/console.h"

#include "scripting/interpreter.h"
#include "scripting/line.h"
#include "scripting/typing.h"
#include "sessions/attention.h"
#include "sessions/figures/report.h"
#include "sessions/sweep.h"

#include <stdlib.h>

enum { MOMENT_US = 250000, MOST_JSON_LINES = 100 };

typedef struct {
    Console *console;
    const Command *command; /* NULL for Lua */
    Job *job;
    bool background, json;
    gint64 since;
} Pending;

struct Console {
    Desk *desk;
    Log *log;
    Capture *capture;
    Interpreter *lua;
    GQueue lines; /* entered, and not yet started */
    Pending *awaited;
    bool advancing;
};

static void watch_job(const Command *command, Job *job, bool awaited, void *console)
{
    if (!awaited)
        console_follow(console, command, job);
}

static void log_note(const char *note, void *log)
{
    log_say(log, INK_MUTED, note);
}

Console *console_new(Desk *desk, Log *log, Capture *capture)
{
    Console *console = g_new(Console, 1);
    *console = (Console){desk, log, capture, .lua = interpreter_new(desk)};
    desk->watcher = watch_job;
    desk->watcher_data = console;
    workbench_on_note(desk->workbench, log_note, log);
    return console;
}

void console_free(Console *console)
{
    g_queue_clear_full(&console->lines, g_free);
    interpreter_free(console->lua);
    g_free(console);
}

static void log_error(Console *console, const GError *error)
{
    g_autofree char *line = text_clean(error->message);
    log_say(console->log, error_is_cancellation(error) ? INK_WARNING : INK_BAD, line);
}

static void report_json(json_t *value, Figures *figures)
{
    char *line = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
    figures_say(figures, INK_TEXT, "%s", line);
    free(line);
}

static void report_json_lines(json_t *rows, Figures *figures)
{
    size_t count = json_array_size(rows);
    for (size_t i = 0; i < MIN(count, MOST_JSON_LINES); i++)
        report_json(json_array_get(rows, i), figures);
    if (count > MOST_JSON_LINES)
        figures_say(figures, INK_MUTED, "and %s more, which the same command prints in the shell",
                    digits_count(count - MOST_JSON_LINES).text);
}

static void log_value(const Pending *pending, json_t *value)
{
    const Command *command = pending->command;
    g_autoptr(Figures) figures = figures_new();
    if (!command)
        report_message(value, figures);
    else if (command->json_lines && json_is_array(value))
        report_json_lines(value, figures);
    else if (pending->json)
        report_json(value, figures);
    else if (command->report)
        command->report(value, figures);
    log_add(pending->console->log, figures, pending->background ? 1 : figures->len);
}

static void advance(Console *console);

static void finish(Job *job, void *data)
{
    g_autofree Pending *pending = data;
    Console *console = pending->console;
    capture_drain(console->capture, true);
    if (job_error(job))
        log_error(console, job_error(job));
    else
        log_value(pending, job_value(job));
    /* The Attention view is showing that answer already. */
    bool shown = console->desk->view == VIEW_ATTENTION && job_value(job) && pending->command &&
                 pending->command->report == report_explanation && !pending->json;
    if (!pending->background && !shown)
        log_hold(console->log);
    if (console->awaited == pending) {
        console->awaited = NULL;
        advance(console);
    }
}

static void follow(Console *console, const Command *command, Job *job, bool background, bool json)
{
    Pending *pending = g_new(Pending, 1);
    *pending = (Pending){console, command, job, background, json, g_get_monotonic_time()};
    if (!background && !console->awaited)
        console->awaited = pending;
    job_then(job, finish, pending);
}

void console_follow(Console *console, const Command *command, Job *job)
{
    follow(console, command, job, true, false);
}

/* In the Sweep view, a command that could take a sweep and names nothing means that one. */
static void aim_at_sweep(Request *request, const Desk *desk)
{
    const Command *command = request->command;
    const Sweep *sweep = desk->view == VIEW_SWEEP ? sweep_selected(desk->workbench) : NULL;
    if (sweep && command->takes_sweep && command->arguments->kind == ARGUMENT_RUN &&
        !request->count)
        request_add(request, g_strdup(sweep->name));
}

static Job *run_command(Console *console, const char *line, bool *json)
{
    GError *error = NULL;
    g_autoptr(Request) request = line_parse(line, console->desk->workbench, &error);
    if (!request)
        return job_ready(NULL, error);
    *json = request->json;
    aim_at_sweep(request, console->desk);
    return request_run(request, console->desk);
}

static void start(Console *console, const char *line)
{
    bool continues = console_wants_more(console);
    if (console_is_sentence(console, line)) {
        log_release(console->log);
        attention_set_sentence(console->desk->attention, line, NULL);
        return;
    }
    line = continues ? line : typing_order(line);
    const Command *command = continues ? NULL : line_command(line);
    if (!continues && !line[strspn(line, " \t")]) {
        log_release(console->log);
        return;
    }
    if (!command || !command->screen_only)
        log_echo(console->log, continues ? "  " : "› ", line);
    else if (!g_str_equal(command->name, "scroll"))
        log_release(console->log); /* a long answer would hide what the command does */
    /* The help leaves no room for an answer. */
    if (console->desk->view == VIEW_HELP && !(command && command->screen_only))
        console->desk->view = VIEW_TRAIN;
    bool json = false;
    g_autoptr(Job) job =
        command ? run_command(console, line, &json) : interpreter_run_line(console->lua, line);
    follow(console, command, job, command && (command->background || command->screen_only), json);
}

static void advance(Console *console)
{
    if (console->advancing)
        return;
    console->advancing = true;
    while (!console->awaited && console->lines.length && !console->desk->quitting) {
        g_autofree char *line = g_queue_pop_head(&console->lines);
        start(console, line);
    }
    console->advancing = false;
}

void console_enter(Console *console, const char *line)
{
    const Pending *awaited = console->awaited;
    if (awaited && g_get_monotonic_time() - awaited->since > MOMENT_US &&
        (line_command(typing_order(line)) || console_is_sentence(console, line))) {
        start(console, line);
        return;
    }
    g_queue_push_tail(&console->lines, g_strdup(line));
    advance(console);
}

void console_press(Console *console, const char *line)
{
    g_autoptr(Job) job = run_command(console, line, &(bool){false});
    if (!job_done(job))
        console_follow(console, line_command(line), job);
    else if (job_error(job))
        log_error(console, job_error(job));
}

bool console_interrupt(Console *console)
{
    Desk *desk = console->desk;
    Run *selected = workbench_selected(desk->workbench);
    Run *run = selected && selected->job ? selected : desk_live_run(desk);
    g_queue_clear_full(&console->lines, g_free);
    if (console->awaited)
        job_cancel(console->awaited->job);
    else if (console_wants_more(console))
        interpreter_discard(console->lua);
    else if (desk->scripts->len)
        job_cancel(desk->scripts->pdata[desk->scripts->len - 1]);
    else if (run)
        job_cancel(run->job);
    else if (sweep_job(desk->workbench, NULL))
        job_cancel(sweep_job(desk->workbench, NULL));
    else
        return false;
    return true;
}

const Job *console_awaited(const Console *console, const char **name)
{
    const Pending *awaited = console->awaited;
    if (!awaited || g_get_monotonic_time() - awaited->since < MOMENT_US)
        return NULL;
    *name = awaited->command ? awaited->command->name : "Lua";
    return awaited->job;
}

bool console_wants_more(const Console *console)
{
    return !console->awaited && interpreter_wants_more(console->lua);
}

bool console_is_sentence(const Console *console, const char *line)
{
    return !console_wants_more(console) && typing_is_sentence(console->desk, line);
}

bool console_is_busy(const Console *console)
{
    return console->awaited;
}
