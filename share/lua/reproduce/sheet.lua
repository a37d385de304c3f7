-- A sheet is one printed table: a title, rows of text and notes.
local sheet = {}

---@class Sheet
---@field title string
---@field headings string[]? One that starts with > is of numbers
---@field rows string[][]
---@field notes string[]
---@field chart {across: string, series: {name: string, points: number[][]}[]}?

---A table of the papers: the cells that it needs, and how to print them once they have run.
---@class Part
---@field name string As `table=` has it
---@field cells Cell[]
---@field sheets fun(): Sheet[]

---@param title string
---@param ... string The headings
---@return Sheet
function sheet.new(title, ...) return {title = title, headings = {...}, rows = {}, notes = {}} end

---@param to Sheet
---@param ... string
function sheet.row(to, ...) to.rows[#to.rows + 1] = {...} end

---Each note stands once.
---@param to Sheet
---@param format string
---@param ... any
function sheet.note(to, format, ...)
  local note = format:format(...)
  for _, other in ipairs(to.notes) do
    if other == note then
      return
    end
  end
  to.notes[#to.notes + 1] = note
end

---A column's title, with a star and a note if it is a substitute, or a note if it is missing.
---@param to Sheet
---@param column Column
---@return string
function sheet.title_of(to, column)
  if column.missing then
    local advice = column.supply and ". " .. column.supply or ""
    sheet.note(to, "%s is skipped: %s%s.", column.title, column.missing, advice)
  elseif column.substitute then
    sheet.note(to, "* A substitute for the paper's data: %s.", column.substitute)
  end
  return column.title .. (column.substitute and "*" or "")
end

---@param value number?
---@return string
function sheet.score(value) return value and ("%.1f"):format(value) or "" end

---@param spread Spread?
---@return string
function sheet.spread(spread)
  return spread and ("%.1f ± %.1f"):format(spread.mean, spread.sd) or ""
end

---@param p number
---@param difference number
---@return string p With an arrow if the difference is significant
function sheet.test(p, difference)
  local arrow = p >= 0.05 and "" or difference > 0 and "↑ " or "↓ "
  return arrow .. (p < 0.001 and "<.001" or ("%.3f"):format(p):gsub("^0", ""))
end

return sheet
