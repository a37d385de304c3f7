-- Changes to Lua's own libraries; guards.c has the rest.
local _, native = ...
local load, loadfile, xpcall, wrap = load, loadfile, xpcall, coroutine.wrap

-- Bytecode is unchecked, so only text is loaded.
function _G.load(chunk, name, _, ...) return load(chunk, name, "t", ...) end
function _G.loadfile(path, _, ...) return loadfile(path, "t", ...) end
function _G.dofile(path) return assert(loadfile(path, "t"))() end

-- The locale is the whole process's, and the hook is how Ctrl-C gets in.
_G.os.setlocale, _G.debug.sethook, _G.debug.debug = nil, nil, nil

-- An interruption is raised with the hook off, and it stays off until a pcall catches that. So no
-- message handler may run before then, nor a coroutine's __close.
function _G.xpcall(body, handler, ...)
  if type(handler) ~= "function" then native.fail("xpcall needs a function for its handler") end
  return xpcall(body, native.unless_ending(handler), ...)
end

local function rethrow(ok, ...)
  if ok then return ... end
  error((...), 0)
end

_G.coroutine.wrap = function(body)
  if type(body) ~= "function" then native.fail("coroutine.wrap needs a function") end
  return wrap(function(...) return rethrow(pcall(body, ...)) end)
end

-- Not by package.path, in which a folder's name could not have a ? or a semicolon.
table.insert(package.searchers, 2, function(name)
  local missed = {}
  for _, folder in ipairs(native.folders) do
    for _, ending in ipairs{".lua", "/init.lua"} do
      local path = folder .. "/" .. name:gsub("%.", "/") .. ending
      local file <close> = io.open(path)
      if file then
        local module, message = loadfile(path, "t")
        return module or error(message, 0), path
      end
      missed[#missed + 1] = ("no file '%s'"):format(path)
    end
  end
  return table.concat(missed, "\n\t")
end)
