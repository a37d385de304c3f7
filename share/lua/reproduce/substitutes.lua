-- The nearest that public sources come to the papers' data that is not public.
local substitutes = {}

---@alias Parts {train: dymem.Dataset, dev: dymem.Dataset, test: dymem.Dataset}

---@param text string
---@return string
local function essence(text) return (text:lower():gsub("[%s%p]", "")) end

---@param examples dymem.Dataset
---@param ... dymem.Dataset
---@return dymem.Dataset examples Without the others' texts, however cased or punctuated
local function without(examples, ...)
  local taken = {}
  for _, other in ipairs {...} do
    for _, example in ipairs(other) do
      taken[essence(example.text)] = true
    end
  end
  return examples:filter(function(example) return not taken[essence(example.text)] end)
end

---A text in two parts stays in the later one.
---@param train dymem.Dataset
---@param dev dymem.Dataset
---@param test dymem.Dataset
---@return Parts
local function apart(train, dev, test)
  return {train = without(train, dev, test), dev = without(dev, test), test = test}
end

---SemEval-2015's ENTITY#ATTRIBUTE as the one word that 2014 would have for it.
---@param category string
---@return string
local function aspect_of(category)
  local entity, attribute = category:lower():match("^(.*)#(.*)$")
  if attribute:find("^price") then
    return "price"
  elseif entity == "laptop" then
    return (attribute:gsub("^operation_", ""):gsub("_features$", ""))
  end
  return (entity:gsub("_", " "))
end

---One domain's examples of both years, on the aspects that both name.
---@param name string
---@param task string What 2014 has for aspects
---@return dymem.Dataset earlier All but the test of 2015
---@return dymem.Dataset test
local function both_years(name, task)
  ---@param source string
  ---@param part string
  ---@return dymem.Dataset
  local function read(source, part)
    local rows, old = {}, source == name
    for i, example in
      ipairs(dymem.dataset(source, {part = part, task = old and task or "category"}))
    do
      local aspect = old and example.aspect:lower() or aspect_of(example.aspect)
      rows[i] = {text = example.text, aspect = aspect, label = example.label}
    end
    return dymem.dataset(rows, {task = "category", name = "reviews"})
  end
  local old = read(name, "train") .. read(name, "test")
  local new, test = read(name .. "15", "train"), read(name .. "15", "test")
  local in_old, in_new, seen = old:counts("aspect"), new:counts("aspect"), {}
  ---The training files of 2015 largely repeat those of 2014.
  ---@param example dymem.Example
  ---@return boolean
  local function wanted(example)
    local key = example.aspect .. "\t" .. essence(example.text)
    local first = not seen[key]
    seen[key] = true
    return first and in_old[example.aspect] ~= nil and in_new[example.aspect] ~= nil
  end
  test = test:filter(wanted)
  return (old .. new):filter(wanted), test
end

---Restaurants and laptops of 2014 and 2015, tested on 2015's test files.
---@return Parts
function substitutes.reviews()
  local restaurants, restaurants_test = both_years("restaurants", "category")
  local laptops, laptops_test = both_years("laptops", "term")
  local train, dev = (restaurants .. laptops):split(0.1)
  return apart(train, dev, restaurants_test .. laptops_test)
end

---Repeats the examples of the rarer stance until the two are equal. The paper's test set has 715 of
---each, and SemEval's has 715 against and 304 in favour, so that is what must have been done.
---@param examples dymem.Dataset
---@return dymem.Dataset
local function balanced(examples)
  local counts = examples:counts()
  local rarer = counts.favor < counts.against and "favor" or "against"
  local few = examples:filter(function(example) return example.label == rarer end)
  for missing = math.abs(counts.favor - counts.against), 1, -#few do
    examples = examples .. few:slice(1, missing)
  end
  return examples
end

---SemEval-2016's tweets that take a stance.
---@return Parts
function substitutes.stance()
  ---@param part string
  ---@return dymem.Dataset
  local function read(part)
    return dymem.dataset("stance", {part = part, labels = "favor,against"})
  end
  local parts = {(read("train") .. read("dev")):split(0.1)}
  parts = apart(parts[1], parts[2], read("test"))
  return {train = balanced(parts.train), dev = parts.dev, test = balanced(parts.test)}
end

-- The paper does not give its list. This one has English's function words, without the negations.
local STOP_WORDS = [[
  a about above after again all also am an and any are as at be because been before being below
  between both but by can could did do does doing down during each few for from further had has
  have having he he's her here hers herself him himself his how i i'd i'll i'm i've if in into
  is it it's its itself just me more most my myself now of off on once only or other our ours
  ourselves out over own same she she's should so some such than that that's the their theirs
  them themselves then there there's these they they're this those through to too under until up
  very was we we're were what when where which while who whom why will with would you you'll
  you're you've your yours yourself]]
local DEBATE_WORDS = 50

---The user's tables of debates, each post cut to its first 50 words that are not stop words.
---@return Parts
function substitutes.debates()
  local stop = {}
  for word in STOP_WORDS:gmatch("%S+") do
    stop[word] = true
  end
  ---@param part string
  ---@return dymem.Dataset
  local function read(part)
    return dymem
      .dataset("debates", {part = part, task = "category"})
      :map(function(example)
        local words = {}
        for word in example.text:gmatch("[%w'\128-\255]+") do
          words[#words + 1] = not stop[word:lower()] and word or nil
        end
        example.text = table.concat(words, " ", 1, math.min(#words, DEBATE_WORDS))
      end)
      :filter(function(example) return example.text ~= "" end)
  end
  return apart(read("train"), read("dev"), read("test"))
end

---NRC published the unigrams and bigrams of the paper's hashtag corpus, but no trigrams. These come
---from other tweets, labelled by their emoticons and hashtags.
---@return string path In the workspace
function substitutes.trigrams()
  local folder = dymem.doctor().workspace .. "/datasets/"
  local path, all = folder .. "trigrams.txt", folder .. "trigrams.partial"
  local made <close> = io.open(path)
  if made then
    return path
  end
  dymem.lexicon {
    "sentiment140,emotions",
    positive = "joy",
    negative = "anger,disgust,fear,sadness",
    output = all,
  }
  local trigrams = {}
  for line in io.lines(all) do
    trigrams[#trigrams + 1] = line:match("^%S+ %S+ %S+\t.*")
  end
  local file = assert(io.open(all, "w"))
  assert(file:write(table.concat(trigrams, "\n"), "\n"))
  assert(file:close())
  assert(os.rename(all, path))
  return path
end

---SemEval's tweets, whose published parts share a few texts.
---@param name string tweets or tweets14
---@return Parts
function substitutes.tweets(name)
  local parts = apart(
    dymem.dataset("tweets"),
    dymem.dataset("tweets", {part = "dev"}),
    dymem.dataset("tweets", {part = "test"})
  )
  parts.test = dymem.dataset(name, {part = "test"})
  return parts
end

return substitutes
