#include "tui/shell.h"

#include "sessions/sweep.h"
#include "tui/draw/draw.h"
#include "tui/printer.h"
#include "tui/screen.h"
#include "tui/signals.h"

#include <signal.h>
#include <unistd.h>

enum { BAR_PERIOD_MS = 100 };

typedef struct {
    Desk *desk;
    Look look; /* of stderr */
    bool draws_bar, bar_shown;
    int interrupted; /* by this signal */
    gint64 next_bar;
    int unawaited; /* jobs that scripts began with wait=false, and that are not done */
    int status;
} Shell;

static void clear_bar(Shell *shell)
{
    if (shell->bar_shown)
        fputs("\r\033[K", stderr);
    shell->bar_shown = false;
}

static void draw_bar(Shell *shell, const char *name, const Job *job)
{
    const Run *run = desk_live_run(shell->desk);
    job = sweep_job(shell->desk->workbench, &name) ?: job;
    int width, height;
    if (g_get_monotonic_time() < shell->next_bar || (!run && !job_progress(job)->stage))
        return;
    shell->next_bar = g_get_monotonic_time() + BAR_PERIOD_MS * 1000;
    if (!look_size(STDERR_FILENO, &width, &height))
        return;
    g_autoptr(Grid) grid = look_grid(&shell->look, width - 1, 1);
    if (run)
        draw_run_progress(canvas_of(grid), run);
    else
        draw_job_progress(canvas_of(grid), name, job);
    g_autoptr(GString) line = g_string_new("\r\033[K");
    print_row(line, &shell->look, grid, 0);
    fputs(line->str, stderr);
    shell->bar_shown = true;
}

static void show_note(const char *note, void *shell)
{
    clear_bar(shell);
    print_note("", note);
}

int shell_fail(const GError *error)
{
    print_note("dymem: ", error->message);
    return g_error_matches(error, DYMEM_ERROR, ERROR_USAGE) ? 2 : 1;
}

/* A script is about to go on, and may print. */
static void after_awaited(G_GNUC_UNUSED Job *job, void *shell)
{
    clear_bar(shell);
}

static void after_unawaited(Job *job, void *data)
{
    Shell *shell = data;
    clear_bar(shell);
    shell->unawaited--;
    if (job_error(job) && !error_is_cancellation(job_error(job)))
        shell->status = MIN(shell_fail(job_error(job)), 1);
}

static void watch_job(G_GNUC_UNUSED const Command *command, Job *job, bool awaited, void *shell)
{
    ((Shell *)shell)->unawaited += !awaited;
    job_then(job, awaited ? after_awaited : after_unawaited, shell);
}

/* Waits for the job and for whatever it started. After a failure or a signal, it waits only for
 * runs to be saved. */
static void await(Shell *shell, const char *name, Job *job, int signals)
{
    Desk *desk = shell->desk;
    for (bool stopping = false;;) {
        shell->interrupted = signals_take() ?: shell->interrupted;
        if (!stopping &&
            (shell->interrupted || desk->quitting || (job_done(job) && job_error(job)))) {
            stopping = desk->quitting = true;
            job_cancel(job);
            desk_stop(desk);
        }
        Run *run = desk_live_run(desk);
        bool scripts_done = job_done(job) && !desk->scripts->len;
        if (!run && (stopping || (scripts_done && !shell->unawaited)))
            break;
        if (run && run->paused_here && scripts_done) /* the script that might resume it is over */
            job_cancel(run->job);
        if (shell->draws_bar)
            draw_bar(shell, name, job);
        loop_turn(workbench_loop(desk->workbench), &(struct pollfd){signals, POLLIN, 0}, 1,
                  shell->draws_bar ? BAR_PERIOD_MS : -1);
    }
    clear_bar(shell);
}

static void add_chart(Figures *figures, Chart *chart)
{
    if (chart_is_empty(chart)) {
        chart_free(chart);
        return;
    }
    figures_say(figures, INK_TEXT, "%s", "");
    figures_add(figures, (Figure){FIGURE_CHART, .chart = chart});
}

void shell_print(const Request *request, json_t *value, Run *run, ThemeChoice theme)
{
    const Command *command = request->command;
    if (command->json_lines && json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value) && !ferror(stdout); i++)
            print_json(stdout, json_array_get(value, i));
    } else if (request->json) {
        if (!json_is_null(value))
            print_json(stdout, value);
    } else if (command->report) {
        g_autoptr(Figures) figures = figures_new();
        command->report(value, figures);
        if (run) {
            add_chart(figures, chart_of_runs(CHART_LOSS, &run, 1, (Lens){0}, NULL));
            add_chart(figures, chart_of_runs(CHART_SCORE, &run, 1, (Lens){0}, NULL));
        }
        print_figures(stdout, theme, figures);
    }
}

int shell_run(Desk *desk, const Request *request)
{
    const Command *command = request->command;
    Shell shell = {desk, look_of_stream(STDERR_FILENO, desk->theme),
                   .draws_bar = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb"),
                   .next_bar = g_get_monotonic_time() + BAR_PERIOD_MS * 1000};
    if (command->streams && !json_object_get(request->options, "output") && isatty(STDOUT_FILENO))
        shell.draws_bar = false; /* it would cut into the rows */
    Look look = look_of_stream(STDOUT_FILENO, desk->theme);
    desk->terminal = look_facts(&look, STDOUT_FILENO);
    desk->watcher = watch_job;
    desk->watcher_data = &shell;
    workbench_on_note(desk->workbench, show_note, &shell);
    int signals = signals_catch((const int[]){SIGINT, SIGTERM, SIGHUP, SIGPIPE, 0});

    g_autoptr(Job) job = request_run(request, desk);
    await(&shell, command->name, job, signals);
    const GError *error = job_done(job) ? job_error(job) : NULL;
    if (desk->talk && !error && !desk->quitting)
        return screen_run(desk);
    if (job_done(job) && !error)
        shell_print(request, job_value(job),
                    command->with_curves ? workbench_selected(desk->workbench) : NULL, desk->theme);
    if (error && !error_is_cancellation(error)) {
        shell.status = shell_fail(error);
    } else if (shell.interrupted) {
        if (shell.interrupted != SIGPIPE)
            print_note("dymem: ", "interrupted");
        shell.status = 1;
    }
    int status = desk->exit_status ?: shell.status;
    if (!desk_close(desk))
        _exit(status ?: 1); /* exit() would wait for the stream that a stuck script holds */
    return status;
}
