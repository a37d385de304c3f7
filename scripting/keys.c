#include "scripting/keys.h"

#include "scripting/commands/areas.h"
#include "scripting/init.h"

const Binding general_keys[] = {
    {"F1", "view help", .help = "Open or close the help", .hint = "help"},
    {"Tab", NULL, .help = "Complete a command, setting, value, run or path", .hint = "complete"},
    {"F2", "view next", .help = "Next view", .hint = "next view"},
    {"Shift-Tab", "view previous", .help = "Previous view"},
    {"Alt-1", "view train", .help = "Curves, confusion and attention"},
    {"Alt-2", "view attention", .help = "Attention at every hop"},
    {"Alt-3", "view errors", .help = "The examples in a confusion cell"},
    {"Alt-4", "view runs", .help = "The list of runs"},
    {"Alt-5", "view sweep", .help = "A sweep's trials"},
    {"Alt-6", "view log", .help = "The whole log"},
    {"Esc", "view train", .help = "Back to the first view"},
    {"F3", "hop", .help = "Next hop in the attention panel", .hint = "hop"},
    {"F4", "pin", .help = "Pin the sentence last explained"},
    {"F5", "pause", .help = "Pause the selected run"},
    {"F6", "resume", .help = "Resume it"},
    {"F7", "pick previous", .help = "Select the previous run"},
    {"F8", "pick next", .help = "Select the next run"},
    {"F9", "mark", .help = "Overlay the selected run's curves, or stop doing so"},
    {"Alt-o", "sort next", .help = "Order the runs by the next column"},
    {"Shift-Left", "chart cursor=left", .help = "Move the charts' cursor back"},
    {"Shift-Right", "chart cursor=right", .help = "Move it on"},
    {"Shift-Up", "chart zoom=in", .help = "Zoom in on the cursor"},
    {"Shift-Down", "chart zoom=out", .help = "Zoom out"},
    {"Alt-s", "chart smooth=next", .help = "Next strength of smoothing"},
    {"Alt-g", "chart scale=next", .help = "Log scale for the loss, or linear"},
    {"Alt-0", "chart", .help = "Put the charts back as they were"},
    {"PgUp", "scroll up", .help = "Scroll up"},
    {"PgDn", "scroll down", .help = "Scroll down"},
    {"Ctrl-R", NULL, .help = "Search the history; readline's other keys work too"},
    {"Ctrl-L", NULL, .help = "Repaint the screen"},
    {"Ctrl-Z", NULL, .help = "Suspend to the shell"},
    {"Ctrl-C", NULL, .help = "Clear the line, or else stop a command, a script or the run",
     .hint = "stop"},
    {"Ctrl-D", NULL, .help = "Quit, on an empty line", .hint = "quit"},
    {0},
};

const Binding *keys_of_view(View view)
{
    static const Binding none[] = {{0}};
    static const Binding *const tables[VIEW_COUNT] = {
        [VIEW_ATTENTION] = attention_keys,
        [VIEW_ERRORS] = errors_keys,
        [VIEW_SWEEP] = sweeps_keys,
    };
    return tables[view] ?: none;
}

const char *keys_find(const Binding *table, const char *key, bool typing)
{
    for (const Binding *binding = table; binding->key; binding++)
        if (g_str_equal(binding->key, key) && !(typing && binding->idle))
            return binding->line;
    return NULL;
}

const char *keys_line(const Desk *desk, const char *key, bool typing)
{
    const char *line = keys_find(init_keys(), key, typing);
    line = line ?: keys_find(keys_of_view(desk->view), key, typing);
    return line ?: keys_find(general_keys, key, typing);
}
