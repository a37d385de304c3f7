/* What `resume` shares with the commands that start sweeps. */
#pragma once

// clang-format off
#define SWEEP_JOBS {"jobs", .help = "How many of a sweep's trials run at once in a worker; by default one a core"}
#define SWEEP_EFFORT \
    {"trials", .help = "The most trials that a sweep makes in all"}, \
    {"time", .help = "The most time that a sweep takes in all, finals included, such as 90s, 5m or 2h"}, \
    SWEEP_JOBS, \
    {"detach", true, .help = "Leave the sweep to a process that outlives the terminal"}, \
    {"backend", .help = "local, or slurm to submit the workers as a job array; resume goes back to Slurm by default"}, \
    {"workers", .help = "On Slurm, how many workers; by default 4"}, \
    {"partition", .help = "On Slurm, the partition"}, \
    {"walltime", .help = "On Slurm, each worker's time limit, such as 90m, 4h or 1-12:00:00"}, \
    {"gpus", .help = "On Slurm, each worker's GPU, such as 1 or a100:1"}, \
    {"cpus", .help = "On Slurm, each worker's CPUs"}, \
    {"memory", .help = "On Slurm, each worker's memory, such as 8G"}, \
    {"account", .help = "On Slurm, the account to charge"}, \
    {"sbatch", .help = "On Slurm, other long options for sbatch; in Lua, also a list of them", .table = true}
// clang-format on
