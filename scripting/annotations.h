/* The commands and settings as the Lua language server reads them: share/lua/library/commands.lua.
 */
#pragma once

/* With no final line feed. */
char *annotations_text(void);
