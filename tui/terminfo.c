#include "tui/terminfo.h"

#include "tui/look.h"

#include <ncurses.h>
#include <term.h>

/* newterm() would say so too, but it leaks when it fails. */
static bool is_known(const char *name, int descriptor)
{
    int why;
    return name && setupterm(name, descriptor, &why) == OK && del_curterm(cur_term) == OK;
}

char *terminfo_name(int descriptor)
{
    g_autofree char *direct = look_direct_terminal();
    if (is_known(direct, descriptor))
        return g_steal_pointer(&direct);
    /* A new terminal's name is often unknown at the far end of SSH; all of them speak xterm. */
    const char *given = g_getenv("TERM");
    return g_strdup(is_known(given, descriptor) ? given : "xterm-256color");
}
