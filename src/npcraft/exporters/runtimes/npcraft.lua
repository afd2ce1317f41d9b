-- Runs npcraft brains in LuaJIT and Lua 5.4. Written by `npcraft export`.
--
--   local guard = require("npcraft").brain(require("guard")):spawn(1)
--   local behaviour = guard:decide({ health = 1 }, 1 / 60)
--
-- MIT licence. Copyright (c) 2027 The npcraft maintainers.

local FORMAT = 1

-- The fixed registers. Memory is counted from 0, and 0 and 1 hold the random stream. It holds
-- floats only, since Lua 5.4's integers would wrap round where other languages do not.
local CLOCK, CALL, STARTED, EFFECT_COUNT, EVENTS_WAITING = 2, 3, 4, 5, 6
local STATE, DECISIONS, DT = 7, 8, 9

local STOP, JUMP, JUMP_IF, JUMP_UNLESS, SWITCH, COPY, ADD = 0, 1, 2, 3, 4, 5, 6
local SUBTRACT, MULTIPLY, DIVIDE, MODULO, MIN, MAX, LESS = 7, 8, 9, 10, 11, 12, 13
local LESS_EQUAL, EQUAL, NOT_EQUAL, AND, OR, FLOOR, SQRT = 14, 15, 16, 17, 18, 19, 20
local EXP, SINCE, RANDOM, ROLL, RAISE, EXPIRE, EMIT, SPEND = 21, 22, 23, 24, 25, 26, 27, 28
local AGAIN, PLAN, DENSE, RANK, SPLIT, VOTE, MOST_LAPS = 29, 30, 31, 32, 33, 34, 8

local fmod = math.fmod -- exact, which LuaJIT's % is not
local function floor(x) return math.floor(x) + 0.0 end
local function flag(holds) return holds and 1.0 or 0.0 end

-- Random numbers: L'Ecuyer's combined generator. No product passes 2^53.
local HALF, PRIME = 67108864.0, 94906249.0
local MODULUS_A, MODULUS_B = 2147483563.0, 2147483399.0

local function branch(seed, key)
  local low, high = fmod(seed, HALF), fmod(floor(seed / HALF), HALF)
  for turn = 0, 5 do
    local mixed = fmod(low + key * 7919 + turn * 15485863 + 32452843, PRIME)
    low, high = fmod(high + fmod(mixed * mixed, PRIME), HALF), low
  end
  return high * HALF + low
end

local function sow(m, seed)
  local mixed = branch(seed, 0)
  m[0], m[1] = fmod(mixed, HALF) + 1, floor(mixed / HALF) + 1
end

local function draw(m)
  m[0], m[1] = fmod(m[0] * 40014, MODULUS_A), fmod(m[1] * 40692, MODULUS_B)
  return (fmod(m[0] - m[1] + MODULUS_A - 1, MODULUS_A - 1) + 1) / MODULUS_A
end

-- math.exp differs between libraries in the last digit.
local function exp(x)
  if not (x > -700) then return 0.0 end
  if x > 700 then x = 700.0 end
  local doublings = floor(x / 0.6931471805599453 + 0.5)
  local rest, series = x - doublings * 0.6931471805599453, 1.0
  for term = 14, 1, -1 do series = 1 + series * (rest * (1 / term)) end
  return series * 2 ^ doublings
end

local function roll(m, first, count)
  local total = 0.0
  for option = 0, count - 1 do total = total + m[first + option] end
  local left = draw(m) * total
  for option = 0, count - 2 do
    left = left - m[first + option]
    if left < 0 then return option + 0.0 end
  end
  return count - 1.0
end

local function expire(m, pending, kept, count)
  local waiting = 0.0
  for event = 0, count - 1 do
    waiting = waiting + m[kept + event]
    m[pending + event], m[kept + event] = m[kept + event], 0.0
  end
  m[EVENTS_WAITING] = waiting
end

local function dense(m, first, inputs, units)
  local biases = first + inputs + inputs * units
  for unit = 0, units - 1 do
    local total = m[biases + unit]
    for row = 0, inputs - 1 do total = total + m[first + row] * m[first + inputs + row * units + unit] end
    m[biases + units + unit] = total
  end
end

-- The place of the nearest float32 among them all, counted from 2^31 for 0.
local function rank(x)
  local size = math.abs(x) < 3e38 and math.abs(x) or 3e38
  local exponent = size > 0 and math.max(floor(math.log(size) / math.log(2)), -125) or -125
  while size >= 2 ^ exponent do exponent = exponent + 1 end
  local steps = size * 2 ^ (24 - exponent) + 2 ^ 52 - 2 ^ 52 + (exponent + 125) * 8388608.0
  return 2147483648.0 + (x > 0 and steps or -steps)
end

-- Planning. A problem is a block of registers, and a state is a list of 30-bit words.
local NO_GOAL, NO_PLAN, OVER_BUDGET = -1.0, -2.0, -3.0
local band = bit and bit.band or load("return function(a, b) return a & b end")()
local function bnot(a) return -1 - a end
local function bor(a, b) return bnot(band(bnot(a), bnot(b))) end

-- The actions that could apply if none undid anything, or nil if even so the goal is not met.
local function usable_actions(start, goal, actions)
  local ones, zeros, known = {}, {}, -1
  for w, word in ipairs(start) do ones[w], zeros[w] = word, bnot(word) end
  local function could(each)
    for w, bits in ipairs(each.bits) do
      local values = each.values[w]
      if band(values, bnot(ones[w])) ~= 0 or band(bits - values, bnot(zeros[w])) ~= 0 then return false end
    end
    return true
  end
  while true do
    local usable = {}
    for _, action in ipairs(actions) do usable[#usable + 1] = could(action) and action or nil end
    if #usable == known then return could(goal) and usable or nil end
    known = #usable
    for _, action in ipairs(usable) do
      for w, made in ipairs(action.made) do
        ones[w], zeros[w] = bor(ones[w], made), bor(zeros[w], bnot(action.kept[w]) - made)
      end
    end
  end
end

-- For each atom of the goal, the least share of an action's cost that buys it.
local function wanted_atoms(goal, actions)
  local wanted = {}
  for word, bits in ipairs(goal.bits) do
    for place = 0, 29 do
      local mask = band(bits, 2 ^ place)
      local atom = { word = word, mask = mask, value = band(goal.values[word], mask), least = math.huge }
      wanted[#wanted + 1] = mask ~= 0 and atom or nil
    end
  end
  for _, action in ipairs(actions) do
    local bought = {}
    for _, atom in ipairs(wanted) do
      local changed = band(action.kept[atom.word], atom.mask) == 0
      if changed and band(action.made[atom.word], atom.mask) == atom.value then bought[#bought + 1] = atom end
    end
    for _, atom in ipairs(bought) do atom.least = math.min(atom.least, action.cost / #bought) end
  end
  return wanted
end

-- A*. Returns the node that meets the goal, or nil and why.
local function search(start, goal, helpful, budget)
  local actions = usable_actions(start, goal, helpful)
  if not actions then return nil, NO_PLAN end
  local wanted, known, waiting, count = wanted_atoms(goal, actions), {}, {}, 0
  local function reach(state, parent, action, spent)
    local key, left, met = table.concat(state, " "), 0.0, true
    if known[key] and known[key].spent <= spent then return true end
    for _, atom in ipairs(wanted) do
      if band(state[atom.word], atom.mask) ~= atom.value then left, met = left + atom.least, false end
    end
    if left == math.huge then return true end
    if count >= budget then return false end
    local node = { key = key, state = state, parent = parent, action = action, spent = spent, met = met }
    count, known[key], node.total = count + 1, node, spent + left
    local low, high = 1, #waiting + 1 -- the lowest total comes last, and of equals the newest
    while low < high do
      local middle = math.floor((low + high) / 2)
      if waiting[middle].total >= node.total then low = middle + 1 else high = middle end
    end
    table.insert(waiting, low, node)
    return true
  end
  reach(start, nil, 0, 0.0)
  while #waiting > 0 do
    local node = table.remove(waiting)
    if known[node.key] == node then
      if node.met then return node end
      for _, action in ipairs(actions) do
        local state = {}
        for w, word in ipairs(node.state) do
          if band(word, action.bits[w]) ~= action.values[w] then break end
          state[w] = bor(band(word, action.kept[w]), action.made[w])
        end
        if #state == #start and not reach(state, node, action.number, node.spent + action.cost) then
          return nil, OVER_BUDGET
        end
      end
    end
  end
  return nil, NO_PLAN
end

local function plan(m, at)
  local action_count, words, goal_count, budget, room = m[at], m[at + 1], m[at + 2], m[at + 3], m[at + 4]
  local function column(first, stride)
    local list = {}
    for word = 0, words - 1 do list[#list + 1] = band(m[first + stride * word], -1) end
    return list
  end
  local function action_row(action) return at + 8 + words + action * (1 + 4 * words) end
  local function goal_row(goal) return action_row(action_count) + goal * (1 + 2 * words + action_count) end
  local goals = {}
  for goal = 0, goal_count - 1 do
    if m[goal_row(goal)] >= 0 then goals[#goals + 1] = goal + 0.0 end
  end
  table.sort(goals, function(a, b)
    if m[goal_row(a)] == m[goal_row(b)] then return a < b end
    return m[goal_row(a)] > m[goal_row(b)]
  end)
  m[at + 5], m[at + 6] = NO_GOAL, 0.0
  for _, number in ipairs(goals) do
    local row, helpful = goal_row(number), {}
    for action = 0, action_count - 1 do
      local own = action_row(action)
      if m[own] >= 0 and m[row + 1 + 2 * words + action] ~= 0 then
        helpful[#helpful + 1] = {
          number = action + 0.0, cost = m[own], bits = column(own + 1, 4), values = column(own + 2, 4),
          kept = column(own + 3, 4), made = column(own + 4, 4),
        }
      end
    end
    local goal = { bits = column(row + 1, 2), values = column(row + 2, 2) }
    local node, why = search(column(at + 8, 1), goal, helpful, budget)
    if not node then m[at + 5] = math.min(m[at + 5], why)
    elseif node.parent then
      local steps = {}
      m[at + 5], m[at + 7] = number, node.spent
      while node.parent do
        table.insert(steps, 1, node.action)
        node = node.parent
      end
      for step = 1, math.min(#steps, room) do m[goal_row(goal_count) + step - 1] = steps[step] end
      m[at + 6] = #steps + 0.0
      return
    end
  end
end

-- One decision. An instruction is four numbers, and a jump counts the instructions that it skips.
local function run(code, m)
  m[CLOCK], m[DECISIONS], m[STARTED] = m[CLOCK] + m[DT], m[DECISIONS] + 1, 0.0
  local at, effects, laps = 1, 0, 0
  while true do
    local op, a, b, c = code[at], code[at + 1], code[at + 2], code[at + 3]
    at = at + 4
    if op == STOP then m[EFFECT_COUNT] = effects + 0.0 return
    elseif op == JUMP then at = at + 4 * a
    elseif op == JUMP_IF then if m[b] ~= 0 then at = at + 4 * a end
    elseif op == JUMP_UNLESS then if m[b] == 0 then at = at + 4 * a end
    elseif op == SWITCH then
      local case = m[a] - b
      if case >= 0 and case < c then
        at = at + 4 * math.floor(case)
        at = at + 4 * (1 + code[at + 1])
      else at = at + 4 * c end
    elseif op == COPY then m[a] = m[b]
    elseif op == ADD then m[a] = m[b] + m[c]
    elseif op == SUBTRACT then m[a] = m[b] - m[c]
    elseif op == MULTIPLY then m[a] = m[b] * m[c]
    elseif op == DIVIDE then m[a] = m[c] ~= 0 and m[b] / m[c] or 0.0
    elseif op == MODULO then m[a] = m[c] ~= 0 and m[b] - floor(m[b] / m[c]) * m[c] or 0.0
    elseif op == MIN then m[a] = m[c] < m[b] and m[c] or m[b]
    elseif op == MAX then m[a] = m[c] > m[b] and m[c] or m[b]
    elseif op == LESS then m[a] = flag(m[b] < m[c])
    elseif op == LESS_EQUAL then m[a] = flag(m[b] <= m[c])
    elseif op == EQUAL then m[a] = flag(m[b] == m[c])
    elseif op == NOT_EQUAL then m[a] = flag(m[b] ~= m[c])
    elseif op == AND then m[a] = flag(m[b] ~= 0 and m[c] ~= 0)
    elseif op == OR then m[a] = flag(m[b] ~= 0 or m[c] ~= 0)
    elseif op == FLOOR then m[a] = floor(m[b])
    elseif op == SQRT then m[a] = m[b] > 0 and math.sqrt(m[b]) or 0.0
    elseif op == EXP then m[a] = exp(m[b])
    elseif op == SINCE then m[a] = floor((m[CLOCK] - m[b]) * 1e6 + 0.5) / 1e6
    elseif op == RANDOM then m[a] = draw(m)
    elseif op == ROLL then m[a] = roll(m, b, c)
    elseif op == RAISE then
      if m[b] ~= 0 and m[c] == 0 then m[a], m[EVENTS_WAITING] = m[a] + 1, 1.0 end
      m[c] = m[b]
    elseif op == EXPIRE then expire(m, a, b, c)
    elseif op == EMIT then m[b + effects], effects = a + 0.0, effects + 1
    elseif op == SPEND then
      if m[CALL] >= 0 and m[CALL] < c then m[a + m[CALL]] = m[a + m[CALL]] + m[DT] end
    elseif op == AGAIN then
      if laps < MOST_LAPS then laps, at = laps + 1, at - 4 * a end
    elseif op == PLAN then plan(m, a)
    elseif op == DENSE then dense(m, a, b, c)
    elseif op == RANK then m[a] = rank(m[b])
    elseif op == SPLIT then if m[b] > c then at = at + 4 * a end
    elseif op == VOTE then m[a] = m[a] + (b - 2147483648.0 + c / 4294967296.0)
    else error("unknown instruction " .. op .. "; export the brain and this file again") end
  end
end

-- A finite number or a boolean as a float; nil for anything else.
local function as_number(value)
  if type(value) == "boolean" then return flag(value) end
  if type(value) == "number" and value > -math.huge and value < math.huge then return value + 0.0 end
end

-- The place of an item, counted from 0, or nil.
local function place_of(list, item)
  for index, each in ipairs(list) do
    if each == item then return index - 1.0 end
  end
end

local Character = {}
Character.__index = Character

local function read(self, value)
  local number = self.memory[value[1]]
  if value[2] == "text" then return self.data.texts[number + 1] end
  if value[2] == "flag" then return number ~= 0 end
  return number
end

local function read_all(self, values)
  local result = {}
  for key, value in pairs(values) do result[key] = read(self, value) end
  return result
end

local function current_call(self)
  return self.memory[STATE] ~= 0 and self.data.behaviours[self.memory[CALL] + 1] or { kwargs = {} }
end

-- The behaviour to do now. `dt` is the game's seconds since the last decision.
function Character:decide(facts, dt)
  if not as_number(dt) or dt < 0 then error("dt must be seconds, 0 or more, not " .. tostring(dt), 2) end
  self.memory[DT] = dt + 0.0
  for name, fact in pairs(self.data.facts) do
    local value, choices = facts[name], fact[3]
    if value == nil then error("the fact '" .. name .. "' is missing", 2) end
    local number = as_number(value)
    if #choices > 0 then number = place_of(choices, value) and place_of(self.data.texts, value) end
    if not number then
      local wanted = #choices > 0 and table.concat(choices, " or ") or "a finite number or a boolean"
      error("the fact '" .. name .. "' must be " .. wanted .. ", not " .. tostring(value), 2)
    end
    self.memory[fact[1]] = number
  end
  run(self.data.code, self.memory)
  return self:behaviour()
end

function Character:send(event)
  if event == "done" or event == "succeeded" or event == "failed" then
    return self:finish(event ~= "failed")
  end
  local register = self.data.events[event] or error("unknown event '" .. tostring(event) .. "'", 2)
  self.memory[register], self.memory[EVENTS_WAITING] = self.memory[register] + 1, 1.0
end

function Character:finish(success)
  local m, events = self.memory, self.data.events
  m[events.done], m[EVENTS_WAITING] = 1.0, 1.0
  m[events.succeeded], m[events.failed] = flag(success ~= false), flag(success == false)
end

function Character:state()
  return self.memory[STATE] ~= 0 and self.data.states[self.memory[STATE] + 1] or nil
end

function Character:behaviour() return current_call(self).name end
function Character:started() return self.memory[STARTED] ~= 0 end
function Character:args() return read_all(self, current_call(self).kwargs) end
function Character:params() return read_all(self, self.data.params) end
function Character:variables() return read_all(self, self.data.variables) end

function Character:effects()
  local effects = {}
  for place = 1, self.memory[EFFECT_COUNT] do
    local call = self.data.effects[self.memory[self.data.effect_list + place - 1] + 1]
    effects[place] = { name = call.name, args = read_all(self, call.args), kwargs = read_all(self, call.kwargs) }
  end
  return effects
end

function Character:seconds()
  local totals = {}
  for index, call in ipairs(self.data.behaviours) do
    totals[call.name] = (totals[call.name] or 0) + self.memory[self.data.spent + index - 1]
  end
  return totals
end

function Character:save()
  local values = read_all(self, self.data.saved)
  for name, value in pairs(values) do
    if type(value) == "number" and not as_number(value) then values[name] = nil end
  end
  return { format = FORMAT, state = self:state() or "", values = values }
end

local Brain = {}
Brain.__index = Brain

function Brain:spawn(seed)
  seed = seed or math.random(0, 2147483646)
  if not as_number(seed) or seed ~= floor(seed) then error("seed must be a whole number", 2) end
  seed = fmod(fmod(seed + 0.0, HALF * HALF) + HALF * HALF, HALF * HALF)
  local m = {}
  for index, value in ipairs(self.data.memory) do m[index - 1] = value + 0.0 end
  sow(m, branch(seed, 1))
  for _, register in ipairs(self.data.redrawn) do m[register] = draw(m) end
  sow(m, seed)
  return setmetatable({ data = self.data, memory = m }, Character)
end

function Brain:restore(saved)
  if type(saved) ~= "table" or saved.format ~= FORMAT or type(saved.values) ~= "table" then
    error("expected a saved character of format " .. FORMAT, 2)
  end
  local character, data = self:spawn(0), self.data
  local m, state = character.memory, place_of(data.states, saved.state) or 0
  local goes_on = data.state_calls[state + 1] >= 0
  for _, register in ipairs(data.timers) do m[register] = as_number(saved.values.clock) or 0.0 end
  for name, slot in pairs(data.saved) do
    local value = saved.values[name]
    if slot[2] == "text" then value = place_of(data.texts, value) end
    if goes_on or name:sub(1, 3) ~= "in " then m[slot[1]] = as_number(value) or m[slot[1]] end
  end
  if goes_on then m[STATE], m[CALL] = state, data.state_calls[state + 1] + 0.0 end
  m[EVENTS_WAITING] = 1.0
  return character
end

-- Moves between levels, easiest first, as the real player wins and loses. `index` counts from 1.
local Difficulty = {}
Difficulty.__index = Difficulty

function Difficulty:level() return self.levels[self.index] end

function Difficulty:record(player_won)
  self.streak = player_won and math.max(self.streak, 0) + 1 or math.min(self.streak, 0) - 1
  if self.streak >= self.wins_to_rise or self.streak <= -self.losses_to_fall then
    self.index = math.min(math.max(self.index + (player_won and 1 or -1), 1), #self.levels)
    self.streak = 0
  end
  return self:level()
end

local npcraft = {}

function npcraft.brain(data)
  if type(data) ~= "table" or data.format ~= FORMAT then
    error("expected an exported brain of format " .. FORMAT, 2)
  end
  return setmetatable({ data = data, name = data.name }, Brain)
end

function npcraft.difficulty(levels, options)
  options = options or {}
  return setmetatable({
    levels = levels,
    index = options.start or math.floor((#levels + 1) / 2),
    streak = 0,
    wins_to_rise = options.wins_to_rise or 2,
    losses_to_fall = options.losses_to_fall or 2,
  }, Difficulty)
end

return npcraft
