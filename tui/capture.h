/* While the workbench has the screen, stdin is empty and stdout and stderr lead to the log. So
 * nothing that a script or its children do, from print to os.execute, can spoil the screen. */
#pragma once

#include "tui/log.h"

typedef struct Capture Capture;

Capture *capture_start(Log *log, GError **error);

/* Points the three descriptors back where they were. What is unread is lost. */
void capture_end(Capture *capture);

int capture_descriptor(const Capture *capture); /* to poll */

/* Logs the whole lines that are waiting; with `all`, an unfinished one too. */
void capture_drain(Capture *capture, bool all);
