/* Kept apart because <term.h> makes macros of words such as `columns`. */
#pragma once

/* The name under which terminfo best describes the terminal on `descriptor`. Free it. */
char *terminfo_name(int descriptor);
