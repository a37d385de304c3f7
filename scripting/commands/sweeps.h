/* What `resume` shares with the commands that start sweeps. */
#pragma once

// clang-format off
#define SWEEP_JOBS {"jobs", .help = "How many of a sweep's trials run at once in a worker; by default one a core"}
#define SWEEP_EFFORT \
    {"trials", .help = "The most trials that a sweep makes in all"}, \
    {"time", .help = "The most time that a sweep takes in all, finals included, such as 90s, 5m or 2h"}, \
    SWEEP_JOBS, \
    {"detach", true, .help = "Leave the sweep to a process that outlives the terminal"}
// clang-format on
