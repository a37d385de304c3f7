--- What a deck is written with. Each call adds a model or a scene, in the order of the calls.
--- The manual's talks.md has a whole deck.
---@class dymem.talk
local talk = {}

--- A model of the deck: what `talk.model` and `talk.load` return.
---@class talk.Model
---@field name string

--- One model, or a list of them.
---@alias talk.Models talk.Model|talk.Model[]

---@alias talk.Method "attention"|"leave-one-out"|"integrated-gradients"

---@class talk.Scene
---@field [1] string The heading
---@field caption? string A line or two under the rest

---@class talk.Title
---@field [1] string The title, which is set in large letters where they fit
---@field [2]? string What goes under it
---@field caption? string For the foot, such as the speaker and the date

---@class talk.Text: talk.Scene
---@field [2] string Paragraphs and "- " items, with *emphasis* and `code`

---@class talk.Train: talk.Scene
---@field model talk.Model
---@field seconds? number How long the run is to take; 20 by default
---@field sentence? string|string[] Its attention is shown as it forms
---@field aspects? string|string[] Categories, or terms that are not in brackets

---@class talk.Curves: talk.Scene
---@field models talk.Models
---@field show? "f1"|"loss"|"both" "f1" by default

---@class talk.Confusion: talk.Scene
---@field model talk.Model

---@class talk.Attention: talk.Scene
---@field models talk.Models
---@field sentence? string|string[] With its [terms] in brackets. The speaker can type another
---@field aspects? string|string[] Categories, or terms that are not in brackets
---@field method? talk.Method|talk.Method[] Several are shown one above the other
---@field hop? integer|"last"|"all" By default all on a large screen, and otherwise the last
---@field parts? boolean Learned scores, their shares and the distance term, each on a line

---@class talk.Prompt: talk.Scene
---@field model? talk.Model The one that commands act on when they name none
---@field lines? string|string[] What Enter runs, in turn, when nothing has been typed

--- All that the deck has declared, as the program reads it.
talk.declared = { models = {}, scenes = {} }

local made = {} ---@type table<talk.Model, table>
local own_source = debug.getinfo(1, "S").source

--- The place of the call that the deck is making, such as "deck.lua:12".
---@return string
local function place()
  for level = 2, math.huge do
    local frame = debug.getinfo(level, "Sl")
    if not frame then
      break
    elseif frame.source ~= own_source and frame.currentline > 0 then
      return ("%s:%d"):format(frame.short_src, frame.currentline)
    end
  end
  return "the deck"
end

---@param format string
local function refuse(format, ...)
  error(place() .. ": " .. format:format(...), 0)
end

-- A kind of value is {what to call it, a function that gives it as data, or nil if it is wrong}.

---@alias talk.Kind [string, fun(value: any): any]

---@type talk.Kind
local TEXT = { "UTF-8 text", function(value)
  return type(value) == "string" and utf8.len(value) and value or nil
end }

---@type talk.Kind
local FLAG = { "true or false", function(value)
  if type(value) == "boolean" then return value end
end }

---@type talk.Kind
local SECONDS = { "a number from 0.1 to 3600", function(value)
  return type(value) == "number" and value >= 0.1 and value <= 3600 and value or nil
end }

---@type talk.Kind
local HOP = { 'a number from 1, "last" or "all"', function(value)
  local counted = math.type(value) == "integer" and value >= 1 and value <= 1000
  return (counted or value == "last" or value == "all") and value or nil
end }

---@type talk.Kind
local MODEL = { "what talk.model or talk.load returned", function(value)
  return made[value] and made[value].name
end }

---@param ... string
---@return talk.Kind
local function one_of(...)
  local choices = { ... }
  return { '"' .. table.concat(choices, '" or "') .. '"', function(value)
    for _, choice in ipairs(choices) do
      if choice == value then return value end
    end
  end }
end

---@param kind talk.Kind
---@param most integer
---@return talk.Kind
local function some(kind, most)
  return { ("%s, or a list of up to %d"):format(kind[1], most), function(value)
    if kind[2](value) or type(value) ~= "table" then value = { value } end
    local list, count = {}, 0
    for _ in pairs(value) do
      count = count + 1
      list[count] = kind[2](value[count])
      if not list[count] then return nil end
    end
    return count >= 1 and count <= most and list or nil
  end }
end

--- A field is {its key in the deck, its kind, `needed` or a `default`, the name it goes `as`}.
local HEADING = { 1, TEXT, needed = true, as = "heading" }
local CAPTION = { "caption", TEXT }
local ONE_MODEL = { "model", MODEL, needed = true }
local MODELS = { "models", some(MODEL, 6), needed = true }
local SENTENCE = { "sentence", some(TEXT, 12) }
local ASPECTS = { "aspects", some(TEXT, 12) }
local METHOD = one_of("attention", "leave-one-out", "integrated-gradients")

---@param call string
---@param given table
---@param fields table[]
local function refuse_strays(call, given, fields)
  local known, names = {}, {}
  for _, field in ipairs(fields) do
    known[field[1]] = true
    names[#names + 1] = type(field[1]) == "string" and field[1] or nil
  end
  for key in pairs(given) do
    if not known[key] then
      local stray = type(key) == "string" and key or "item " .. tostring(key)
      refuse("%s takes no %s; it takes %s", call, stray, table.concat(names, ", "))
    end
  end
end

--- Each of a scene's sentences with each of its aspects.
---@param scene table
---@return {text: string, aspect: string?}[]?
local function sentences_of(scene)
  if scene.aspects and not scene.sentence then refuse("aspects need a sentence") end
  local all = {}
  for _, text in ipairs(scene.sentence or {}) do
    for _, aspect in ipairs(scene.aspects or { false }) do
      all[#all + 1] = { text = text, aspect = aspect or nil }
    end
  end
  return all[1] and all
end

---@param kind string
---@param given any
---@param fields table[]
local function add_scene(kind, given, fields)
  local call, scene = "talk." .. kind, { kind = kind, at = place() }
  given = type(given) == "table" and given or { given }
  table.insert(fields, 1, HEADING)
  table.insert(fields, CAPTION)
  refuse_strays(call, given, fields)
  for _, field in ipairs(fields) do
    local key, name, value = field[1], field.as or field[1], given[field[1]]
    if value == nil then value = field.default end
    if value ~= nil then scene[name] = field[2][2](value) end
    if scene[name] == nil and (value ~= nil or field.needed) then
      local called = key == name and name or "its " .. name
      refuse("%s needs %s to be %s", call, called, field[2][1])
    end
  end
  scene.models, scene.model = scene.models or { scene.model }, nil
  scene.sentences = sentences_of(scene)
  table.insert(talk.declared.scenes, scene)
end

---@param call string
---@param name any
---@param model table
---@return talk.Model
local function add_model(call, name, model)
  if not TEXT[2](name) then
    refuse('%s needs a name first, such as "Holo"', call)
  end
  for _, other in ipairs(talk.declared.models) do
    if other.name == name then refuse("a model is named %s already, at %s", name, other.at) end
  end
  local handle = { name = name }
  model.name, model.at, made[handle] = name, place(), model
  table.insert(talk.declared.models, model)
  return handle
end

--- A model to train before the talk, unless an earlier one has left it in the workspace.
---@param name string
---@param ... table<string, string|number|boolean> Settings, as `train` takes them. Later ones win
---@return talk.Model
function talk.model(name, ...)
  local settings = {}
  for i = 1, select("#", ...) do
    local more = select(i, ...)
    if type(more) ~= "table" then refuse("talk.model takes a name, then tables of settings") end
    for key, value in pairs(more) do
      local finite = type(value) == "number" and math.abs(value) < math.huge
      if not (TEXT[2](key) and (finite or TEXT[2](value) or type(value) == "boolean")) then
        refuse("the setting %s must be text, a number, true or false", tostring(key))
      end
      settings[key] = value
    end
  end
  return add_model("talk.model", name, { settings = settings })
end

--- A model that has been trained already.
---@param name string
---@param source? string A run of the workspace, or an exported model; by default, `name`
---@return talk.Model
function talk.load(name, source)
  if source == "" or (source ~= nil and not TEXT[2](source)) then
    refuse("talk.load takes a name, then a run's name or a model's path")
  end
  return add_model("talk.load", name, { from = source or name })
end

--- The colours to give the talk in, whatever the workbench's are.
---@param name "auto"|"dark"|"light"|"safe"|"safe-dark"|"safe-light"
function talk.theme(name)
  talk.declared.theme = { name = TEXT[2](name) or "", at = place() }
end

---@param scene talk.Title|string
function talk.title(scene)
  add_scene("title", scene, { { 2, TEXT, as = "text" } })
end

---@param scene talk.Text
function talk.text(scene)
  add_scene("text", scene, { { 2, TEXT, needed = true, as = "text" } })
end

--- Trains the model again from nothing, slowed down to be watched.
---@param scene talk.Train
function talk.train(scene)
  add_scene("train", scene, { ONE_MODEL, { "seconds", SECONDS, default = 20 }, SENTENCE, ASPECTS })
  if made[scene.model].from then
    refuse("talk.train needs a model from talk.model; %s is loaded", scene.model.name)
  end
end

---@param scene talk.Curves
function talk.curves(scene)
  add_scene("curves", scene, { MODELS, { "show", one_of("f1", "loss", "both"), default = "f1" } })
end

--- The model's answers on its dev examples.
---@param scene talk.Confusion
function talk.confusion(scene)
  add_scene("confusion", scene, { ONE_MODEL })
end

--- Several models on one sentence, word by word.
---@param scene talk.Attention
function talk.attention(scene)
  add_scene("attention", scene, {
    MODELS,
    SENTENCE,
    ASPECTS,
    { "method", some(METHOD, 3), default = "attention" },
    { "hop", HOP },
    { "parts", FLAG },
  })
end

--- The workbench's prompt, for commands and Lua.
---@param scene talk.Prompt|string
function talk.prompt(scene)
  add_scene("prompt", scene, { { "model", MODEL }, { "lines", some(TEXT, 100) } })
end

return setmetatable(talk, {
  __index = function(_, name)
    refuse("there is no talk.%s; the scenes are title, text, train, curves, confusion, attention"
      .. " and prompt", tostring(name))
  end,
})
