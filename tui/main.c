/* dymem: with no command the workbench, and otherwise that command. */
#include "engine/cuda/cuda.h"
#include "scripting/complete.h"
#include "scripting/help.h"
#include "scripting/init.h"
#include "scripting/line.h"
#include "sessions/exported.h"
#include "sessions/workspace.h"
#include "tui/printer.h"
#include "tui/screen.h"
#include "tui/shell.h"

#include <errno.h>
#include <locale.h>
#include <malloc.h>
#include <unistd.h>

/* Only the character set follows the locale: numbers are read and written one way everywhere. */
static void choose_character_set(void)
{
    /* Containers and SSH sessions often name a locale that is not installed. */
    if (!setlocale(LC_CTYPE, ""))
        setlocale(LC_CTYPE, "C.UTF-8");
}

/* For the scripts in share/completion/. */
static int print_completions(const char *line)
{
    g_auto(GStrv) values = complete_shell_line(line);
    for (char **value = values; *value; value++)
        puts(*value);
    return 0;
}

/* Help needs no workspace, so it works where none can be made. */
static int print_help(const Request *request, const char *folder)
{
    g_autoptr(GError) error = NULL;
    json_auto_t *help = help_on(request->words[0], &error);
    if (!help)
        return shell_fail(error);
    g_autoptr(Workspace) workspace = workspace_new(folder);
    shell_print(request, help, NULL, theme_recall(workspace->folder));
    return 0;
}

/* Nor does an exported model, unless a run is to be started from it. */
static bool only_asks_a_file(const Request *request)
{
    return request && request->command->takes_model && !request->command->background &&
           exported_is_path(request->words[0]);
}

static int run(char *const *arguments)
{
    g_autoptr(GError) error = NULL;
    g_auto(Invocation) invocation = {0};
    init_load();
    if (init_complaint())
        print_note("dymem: ", init_complaint());
    if (!g_strcmp0(arguments[0], "--complete") && arguments[1])
        return print_completions(arguments[1]);
    if (!invocation_parse(&invocation, arguments, &error))
        return shell_fail(error);
    const Request *request = invocation.request;
    if (invocation.version) {
        puts("dymem " DYMEM_VERSION);
        return 0;
    }
    if (request && g_str_equal(request->command->name, "help"))
        return print_help(request, invocation.workspace);
    bool on_terminal = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    if (!request && !on_terminal) {
        print_note("dymem: ", "the workbench needs a terminal; dymem help lists the commands");
        return 2;
    }
    Desk *desk =
        desk_open(only_asks_a_file(request) ? workbench_visit(invocation.workspace)
                                            : workbench_open(invocation.workspace, &error));
    if (!desk)
        return shell_fail(error);
    init_attach(desk);
    desk->can_open_screen = on_terminal;
    if (request)
        invocation.request->stream = STDOUT_FILENO;
    return request ? shell_run(desk, request) : screen_run(desk);
}

/* As with `| head`. The write that failed may be long past, so errno cannot tell. */
static bool reader_has_left(void)
{
    struct pollfd output = {STDOUT_FILENO, POLLOUT, 0};
    return poll(&output, 1, 0) > 0 && output.revents & POLLERR;
}

int main(int count, char **arguments)
{
    choose_character_set();
    cuda_prepare_process();
    mallopt(M_MXFAST, 0); /* fast bins make freeing a large JSON value twice as slow */
    int status = run(arguments + (count > 0));
    init_unload();
    errno = 0;
    if (!fflush(stdout) && !ferror(stdout))
        return status;
    if (!reader_has_left())
        print_note("dymem: cannot write the output: ", g_strerror(errno ?: EIO));
    return status ?: 1;
}
