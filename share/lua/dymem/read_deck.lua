-- The script that `dymem talk` runs: it runs the deck, and returns what that has declared.
local path = ...
local folder, name = path:match("^(.*/)(.*)$")
local library = arg[0]:match("^(.*/)dymem/")

package.preload["dymem.talk"] = assert(loadfile(library .. "dymem/talk.lua"))
package.path = folder .. "?.lua;" .. package.path
function os.exit() -- luacheck: ignore 122
  error("a deck cannot exit", 2)
end

-- Loaded by hand, since Lua would cut a long path from the front of every message.
local file <close> = io.open(path)
local text = file and file:read("a") or error(("%s:1: cannot be read"):format(name), 0)
local deck, complaint = load(text:gsub("^\u{FEFF}", ""):gsub("^#", "--"), "@" .. name)
if not deck then error(complaint, 0) end
deck()
return require("dymem.talk").declared
