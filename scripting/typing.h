/* What a line at the prompt is, and what it shows while it is being typed.
 *
 * Where sentences are wanted, a line is one unless it starts with a slash, with explain, pin or
 * unpin, or with a command's name that no plain word follows: `stop holo-1`, but not `stop by`. */
#pragma once

#include "scripting/command.h"

bool typing_wants_sentences(const Desk *desk);
bool typing_is_sentence(const Desk *desk, const char *line);

/* The line as a command or Lua: without its slash. */
const char *typing_order(const char *line);

/* Has the attention view follow the sentence that the line is or holds; or none, if it has none. */
void typing_preview(Desk *desk, const char *line, bool is_sentence);
