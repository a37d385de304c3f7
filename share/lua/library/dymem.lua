---@meta
-- What `dymem` has beside its commands, for the Lua language server. commands.lua has the rest.

dymem = {}

---@type string
dymem.version = ""

---@alias dymem.Source string|dymem.Dataset # A file, a name in the catalogue, or a data set
---@alias dymem.Word string|number|dymem.Run|dymem.Dataset|(string|dymem.Run)[]
---@alias dymem.OnEpoch fun(at: dymem.Epoch): dymem.Settings|"finish"|false|nil

---@class dymem.Options
---@field [integer] dymem.Word|nil # The command's arguments
---@field wait? boolean # With false, it returns at once; see dymem.wait

---@class dymem.Scores
---@field f1 number
---@field precision number
---@field recall number
---@field accuracy number
---@field loss number
---@field ece? number # The expected calibration error, from 0 to 1
---@field opposite? {accuracy: number, examples: integer} # On texts with opposite labels
---@field examples integer
---@field labels string[]
---@field confusion integer[][] # Rows are gold labels
---@field mean number # Of a group's F1
---@field deviation number # Of a group's F1

---@class dymem.Prediction
---@field row integer
---@field text string
---@field aspect? string
---@field label? string
---@field probabilities table<string, number>
---@field problem? string

---@class dymem.Explanation
---@field aspect? string
---@field label string
---@field probabilities table<string, number>
---@field words string[]
---@field attention number[][] # A weight for each word, at each hop

--- A run, a group or an exported model. Its fields are as they were when it was returned.
---@class dymem.Run
---@field run string
---@field group? string
---@field runs dymem.Run[] # Of a group
---@field state string
---@field settings dymem.Settings
---@field epochs integer
---@field best_epoch number
---@field epoch_s number
---@field seconds number
---@field measure string
---@field examples {train: integer, dev: integer, test: integer}
---@field dev dymem.Scores
---@field test? dymem.Scores
---@field changes? {epoch: number, step: integer, settings: dymem.Settings}[]
---@field error? string
local Run = {}

---@class dymem.Epoch: dymem.Run
---@field epoch integer
---@field train dymem.Scores # On this epoch's batches
---@field best dymem.Scores # On dev, at best_epoch

--- Waits for its end.
---@return dymem.Run
function Run:wait() end

--- How it is just now.
---@return {run: string, state: string, live: boolean, epoch: number, best_epoch: number?, dev: dymem.Scores?, settings: dymem.Settings}
function Run:status() end

---@return table<"train_loss"|"dev_loss"|"train_f1"|"dev_f1", {epoch: number, value: number}[]>
function Run:curves() end

--- Deletes it from the workspace.
function Run:remove() end

--- Waits for runs, groups, or anything that was begun with wait = false, and returns their results.
---@param ... any
---@return any ...
function dymem.wait(...) end

--- A handle for a run of the workspace, or for an exported model.
---@param name string
---@return dymem.Run
function dymem.model(name) end

--- Seconds, on a clock that never goes back.
---@return number
function dymem.clock() end

--- Waits, and lets callbacks run meanwhile.
---@param seconds number
function dymem.sleep(seconds) end

---@class dymem.Example
---@field text string
---@field aspect? string
---@field label? string|number
---@field from? integer # In code points, from 0
---@field to? integer # One past the term

---@class dymem.Dataset: {[integer]: dymem.Example}
---@field task "term"|"category"|"message"
---@field name? string
---@field skipped? table<string, integer>
---@operator concat(dymem.Dataset): dymem.Dataset
local Dataset = {}

--- Reads a file or a catalogue's data set, or makes one from a list of examples.
---@param source string|dymem.Example[]|table
---@param options? {part: "train"|"dev"|"test"|nil, name: string?, [string]: any}
---@return dymem.Dataset
function dymem.dataset(source, options) end

---@param wanted fun(example: dymem.Example, index: integer): any
---@return dymem.Dataset
function Dataset:filter(wanted) end

--- `change` is given a copy of each example, and changes it or returns another.
---@param change fun(example: dymem.Example, index: integer): dymem.Example?
---@return dymem.Dataset
function Dataset:map(change) end

---@param ... dymem.Dataset
---@return dymem.Dataset
function Dataset:concat(...) end

---@param first integer
---@param last? integer
---@return dymem.Dataset
function Dataset:slice(first, last) end

--- Holds out a share of the texts, stratified by label.
---@param share number
---@param seed? integer|{seed: integer}
---@return dymem.Dataset kept
---@return dymem.Dataset held
function Dataset:split(share, seed) end

---@param count integer
---@param seed? integer|{seed: integer}
---@return {train: dymem.Dataset, dev: dymem.Dataset}[]
function Dataset:folds(count, seed) end

--- How many examples have each value of a field; by default, each label.
---@param field? string
---@return table<any, integer>
function Dataset:counts(field) end

---@param path string # It ends in .csv, .tsv, .jsonl or .examples
function Dataset:save(path) end

--- The file in the workspace that commands are given for it.
---@return string
function Dataset:path() end

--- For a sweep's space: a range of whole numbers.
---@param from integer
---@param to integer
---@return table
function dymem.int(from, to) end

--- For a sweep's space: a range of numbers, evenly spread.
---@param from number
---@param to number
---@return table
function dymem.float(from, to) end

--- For a sweep's space: a range of numbers, spread by ratio.
---@param from number
---@param to number
---@return table
function dymem.log(from, to) end

--- In init.lua: settings for train, sweep and tune.
---@param settings dymem.Settings
function dymem.defaults(settings) end

--- In init.lua: binds a key, such as "F11", "Alt-x" or "Ctrl-G", to a command line or a function.
---@param key string
---@param action string|fun(): any
---@param help? string
function dymem.key(key, action, help) end

--- In init.lua: adds a command.
---@param usage string # Such as "best [FILTER]"
---@param help string
---@param options table<string, string> # The help of each
---@param run fun(words: string[], options: table<string, string>): any
---@overload fun(usage: string, help: string, run: fun(words: string[]): any)
function dymem.command(usage, help, options, run) end
