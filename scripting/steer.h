/* The commands that start, steer and look after runs. */
#pragma once

#include "scripting/command.h"

Handler steer_train, steer_fork, steer_pause, steer_resume, steer_stop, steer_set;
Handler steer_rename, steer_note, steer_remove;

/* Reports a run's summary, or a group's; nothing for a run that was only unpaused. */
void steer_report_training(json_t *value, Figures *figures);

void steer_report_removal(json_t *value, Figures *figures);
