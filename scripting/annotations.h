/* The commands and settings for the Lua language server: share/lua/library/commands.lua. */
#pragma once

/* With no final line feed. */
char *annotations_text(void);
