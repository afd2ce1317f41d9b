local npcraft, job = require("npcraft"), require("job")
local brain = npcraft.brain(require("brain"))

-- Empty tables come out as lists.
local function json(value)
  if type(value) == "number" then return ("%.17g"):format(value) end
  if type(value) == "string" then return '"' .. value:gsub('["\\]', "\\%0") .. '"' end
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  if #value > 0 or next(value) == nil then
    for index, item in ipairs(value) do parts[index] = json(item) end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, item in pairs(value) do parts[#parts + 1] = json(key) .. ":" .. json(item) end
  return "{" .. table.concat(parts, ",") .. "}"
end

local character, seen, faults, levels = brain:spawn(job.seed), {}, {}, {}
local number = 0
for line in io.lines("frames.lua") do
  local frame = load("return " .. line)()
  if number == job.handover then character = brain:restore(job.saved)
  elseif number % 97 == 96 then character = brain:restore(character:save()) end
  number = number + 1
  for _, event in ipairs(frame.events) do character:send(event) end
  local behaviour, effects = character:decide(frame.facts, frame.dt), {}
  for index, effect in ipairs(character:effects()) do
    effects[index] = { effect.name, effect.args, effect.kwargs }
  end
  seen[number] = { behaviour, character:state(), character:started(), character:args(), effects }
end
for _, facts in ipairs(job.bad_facts) do
  local ok, message = pcall(character.decide, character, facts, 0)
  if not ok then faults[#faults + 1] = message end
end
local difficulty = npcraft.difficulty({ "a", "b", "c" })
for index, won in ipairs(job.rounds) do levels[index] = difficulty:record(won) end
print(json({ seen, character:save(), character:seconds(), faults, levels }))
