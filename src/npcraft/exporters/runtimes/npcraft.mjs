// Runs npcraft brains in JavaScript. Written by `npcraft export`.
//
//   const guard = new Brain(data).spawn(1);
//   const behaviour = guard.decide({ health: 1 }, 1 / 60);
//
// MIT licence. Copyright (c) 2027 The npcraft maintainers.

const FORMAT = 1;

// The fixed registers. 0 and 1 hold the random stream.
const CLOCK = 2, CALL = 3, STARTED = 4, EFFECT_COUNT = 5, EVENTS_WAITING = 6;
const STATE = 7, DECISIONS = 8, DT = 9;

const STOP = 0, JUMP = 1, JUMP_IF = 2, JUMP_UNLESS = 3, SWITCH = 4, COPY = 5, ADD = 6;
const SUBTRACT = 7, MULTIPLY = 8, DIVIDE = 9, MODULO = 10, MIN = 11, MAX = 12, LESS = 13;
const LESS_EQUAL = 14, EQUAL = 15, NOT_EQUAL = 16, AND = 17, OR = 18, FLOOR = 19, SQRT = 20;
const EXP = 21, SINCE = 22, RANDOM = 23, ROLL = 24, RAISE = 25, EXPIRE = 26, EMIT = 27, SPEND = 28;
const AGAIN = 29, PLAN = 30, DENSE = 31, RANK = 32, SPLIT = 33, VOTE = 34, MOST_LAPS = 8;

// Random numbers: L'Ecuyer's combined generator. No product passes 2^53.
const HALF = 67108864, SEEDS = HALF * HALF, PRIME = 94906249;
const MODULUS_A = 2147483563, MODULUS_B = 2147483399;

function branch(seed, key) {
  let low = seed % HALF;
  let high = Math.floor(seed / HALF) % HALF;
  for (let turn = 0; turn < 6; turn++) {
    const mixed = (low + key * 7919 + turn * 15485863 + 32452843) % PRIME;
    [low, high] = [(high + ((mixed * mixed) % PRIME)) % HALF, low];
  }
  return high * HALF + low;
}

function sow(memory, seed) {
  const mixed = branch(seed, 0);
  memory[0] = (mixed % HALF) + 1;
  memory[1] = Math.floor(mixed / HALF) + 1;
}

function draw(memory) {
  const a = (memory[0] = (memory[0] * 40014) % MODULUS_A);
  const b = (memory[1] = (memory[1] * 40692) % MODULUS_B);
  return (((a - b + MODULUS_A - 1) % (MODULUS_A - 1)) + 1) / MODULUS_A;
}

// Math.exp differs between engines in the last digit.
function exp(x) {
  if (!(x > -700)) return 0;
  x = Math.min(x, 700);
  const doublings = Math.floor(x / 0.6931471805599453 + 0.5);
  const rest = x - doublings * 0.6931471805599453;
  let series = 1;
  for (let term = 14; term > 0; term--) series = 1 + series * (rest * (1 / term));
  for (let left = Math.abs(doublings), factor = doublings < 0 ? 0.5 : 2; left; left >>= 1) {
    if (left & 1) series *= factor;
    factor *= factor;
  }
  return series;
}

function roll(memory, first, count) {
  let total = 0;
  for (let option = 0; option < count; option++) total += memory[first + option];
  let left = draw(memory) * total;
  for (let option = 0; option < count - 1; option++) {
    left -= memory[first + option];
    if (left < 0) return option;
  }
  return count - 1;
}

function expire(memory, pending, kept, count) {
  let waiting = 0;
  for (let event = 0; event < count; event++) {
    waiting += memory[pending + event] = memory[kept + event];
    memory[kept + event] = 0;
  }
  memory[EVENTS_WAITING] = waiting;
}

function dense(m, first, inputs, units) {
  const biases = first + inputs + inputs * units;
  for (let unit = 0; unit < units; unit++) {
    let total = m[biases + unit];
    for (let row = 0; row < inputs; row++) total += m[first + row] * m[first + inputs + row * units + unit];
    m[biases + units + unit] = total;
  }
}

const single = new Float32Array(1), singleBits = new Uint32Array(single.buffer);

function rank(x) {
  single[0] = Math.abs(x) < 3e38 ? Math.abs(x) : 3e38;
  return 2147483648 + (x > 0 ? singleBits[0] : -singleBits[0]);
}

// Planning. A problem is a block of registers, and a state is a list of 30-bit words.
const NO_GOAL = -1, NO_PLAN = -2, OVER_BUDGET = -3;
const upTo = (count) => Array.from({ length: count }, (_, index) => index);

function plan(m, at) {
  const [actionCount, wordCount, goalCount, budget, room] = m.subarray(at, at + 5);
  const column = (first, stride) => upTo(wordCount).map((word) => m[first + stride * word]);
  const start = column(at + 8, 1), actionsAt = at + 8 + wordCount;
  const actions = upTo(actionCount).map((number) => {
    const row = actionsAt + number * (1 + 4 * wordCount);
    const [bits, values, kept, made] = [1, 2, 3, 4].map((part) => column(row + part, 4));
    return { number, cost: m[row], bits, values, kept, made };
  });
  const goalRow = (goal) => actionsAt + actionCount * (1 + 4 * wordCount) + goal * (1 + 2 * wordCount + actionCount);
  const goals = upTo(goalCount).filter((goal) => m[goalRow(goal)] >= 0);
  [m[at + 5], m[at + 6]] = [NO_GOAL, 0];
  for (const number of goals.sort((a, b) => m[goalRow(b)] - m[goalRow(a)])) {
    const row = goalRow(number), goal = { bits: column(row + 1, 2), values: column(row + 2, 2) };
    const helpful = actions.filter((each) => each.cost >= 0 && m[row + 1 + 2 * wordCount + each.number]);
    const end = search(start, goal, helpful, budget);
    if (end < 0) m[at + 5] = Math.min(m[at + 5], end);
    else if (end.parent) {
      const steps = [];
      for (let node = end; node.parent; node = node.parent) steps.unshift(node.action);
      m.set(steps.slice(0, room), goalRow(goalCount));
      m.set([number, steps.length, end.spent], at + 5);
      return;
    }
  }
}

// The actions that could apply if none undid anything, or null if even so the goal is not met.
function usableActions(start, goal, actions) {
  const ones = [...start], zeros = start.map((word) => ~word);
  const could = ({ bits, values }) => bits.every((b, w) => !(values[w] & ~ones[w] || b & ~values[w] & ~zeros[w]));
  for (let usable = [], known = -1; ; known = usable.length) {
    usable = actions.filter(could);
    if (usable.length === known) return could(goal) ? usable : null;
    for (const { kept, made } of usable) {
      made.forEach((bits, w) => ([ones[w], zeros[w]] = [ones[w] | bits, zeros[w] | (~kept[w] & ~bits)]));
    }
  }
}

// For each atom of the goal, the least share of an action's cost that buys it.
function wantedAtoms(goal, actions) {
  const bought = actions.map(({ kept, made }) => goal.bits.map((b, w) => ~kept[w] & b & ~(made[w] ^ goal.values[w])));
  const counts = bought.map((words) => words.map((word) => word.toString(2)).join("").split("1").length - 1);
  return goal.bits.flatMap((bits, word) =>
    upTo(30).map((place) => bits & (1 << place)).filter(Boolean).map((bit) => {
      const shares = actions.map(({ cost }, a) => (bought[a][word] & bit ? cost / counts[a] : Infinity));
      return { word, bit, value: goal.values[word] & bit, least: Math.min(...shares) };
    }),
  );
}

// A*. Returns the node that meets the goal, or why there is none.
function search(start, goal, helpful, budget) {
  const actions = usableActions(start, goal, helpful);
  if (!actions) return NO_PLAN;
  const wanted = wantedAtoms(goal, actions), known = new Map(), waiting = [];
  let count = 0;
  const reach = (state, parent, action, spent) => {
    const key = state.join(), before = known.get(key);
    if (before && before.spent <= spent) return true;
    const unmet = wanted.filter(({ word, bit, value }) => (state[word] & bit) !== value);
    const left = unmet.reduce((sum, { least }) => sum + least, 0), total = spent + left;
    if (left === Infinity) return true;
    if (count++ >= budget) return false;
    const node = { key, state, parent, action, spent, total, met: !unmet.length };
    let [low, high] = [0, waiting.length]; // the lowest total comes last, and of equals the newest
    while (low < high) {
      const middle = (low + high) >> 1;
      [low, high] = waiting[middle].total >= total ? [middle + 1, high] : [low, middle];
    }
    waiting.splice(low, 0, node);
    return known.set(key, node);
  };
  reach(start, null, 0, 0);
  for (let node; (node = waiting.pop()); ) {
    if (known.get(node.key) !== node) continue;
    if (node.met) return node;
    for (const { number, cost, bits, values, kept, made } of actions) {
      if (!node.state.every((word, w) => (word & bits[w]) === values[w])) continue;
      const state = node.state.map((word, w) => (word & kept[w]) | made[w]);
      if (!reach(state, node, number, node.spent + cost)) return OVER_BUDGET;
    }
  }
  return NO_PLAN;
}

// One decision. An instruction is four numbers, and a jump counts the instructions that it skips.
function run(code, m) {
  m[CLOCK] += m[DT];
  m[DECISIONS] += 1;
  m[STARTED] = 0;
  let effects = 0, laps = 0;
  for (let at = 0; ; ) {
    const op = code[at], a = code[at + 1], b = code[at + 2], c = code[at + 3];
    at += 4;
    switch (op) {
      case STOP: m[EFFECT_COUNT] = effects; return;
      case JUMP: at += 4 * a; break;
      case JUMP_IF: if (m[b] !== 0) at += 4 * a; break;
      case JUMP_UNLESS: if (m[b] === 0) at += 4 * a; break;
      case SWITCH:
        if (m[a] - b >= 0 && m[a] - b < c) {
          at += 4 * Math.floor(m[a] - b);
          at += 4 * (1 + code[at + 1]);
        } else at += 4 * c;
        break;
      case COPY: m[a] = m[b]; break;
      case ADD: m[a] = m[b] + m[c]; break;
      case SUBTRACT: m[a] = m[b] - m[c]; break;
      case MULTIPLY: m[a] = m[b] * m[c]; break;
      case DIVIDE: m[a] = m[c] !== 0 ? m[b] / m[c] : 0; break;
      case MODULO: m[a] = m[c] !== 0 ? m[b] - Math.floor(m[b] / m[c]) * m[c] : 0; break;
      case MIN: m[a] = m[c] < m[b] ? m[c] : m[b]; break;
      case MAX: m[a] = m[c] > m[b] ? m[c] : m[b]; break;
      case LESS: m[a] = m[b] < m[c] ? 1 : 0; break;
      case LESS_EQUAL: m[a] = m[b] <= m[c] ? 1 : 0; break;
      case EQUAL: m[a] = m[b] === m[c] ? 1 : 0; break;
      case NOT_EQUAL: m[a] = m[b] !== m[c] ? 1 : 0; break;
      case AND: m[a] = m[b] !== 0 && m[c] !== 0 ? 1 : 0; break;
      case OR: m[a] = m[b] !== 0 || m[c] !== 0 ? 1 : 0; break;
      case FLOOR: m[a] = Math.floor(m[b]); break;
      case SQRT: m[a] = m[b] > 0 ? Math.sqrt(m[b]) : 0; break;
      case EXP: m[a] = exp(m[b]); break;
      case SINCE: m[a] = Math.floor((m[CLOCK] - m[b]) * 1e6 + 0.5) / 1e6; break;
      case RANDOM: m[a] = draw(m); break;
      case ROLL: m[a] = roll(m, b, c); break;
      case RAISE:
        if (m[b] !== 0 && m[c] === 0) {
          m[a] += 1;
          m[EVENTS_WAITING] = 1;
        }
        m[c] = m[b];
        break;
      case EXPIRE: expire(m, a, b, c); break;
      case EMIT: m[b + effects++] = a; break;
      case SPEND: if (m[CALL] >= 0 && m[CALL] < c) m[a + m[CALL]] += m[DT]; break;
      case AGAIN: if (laps++ < MOST_LAPS) at -= 4 * a; break;
      case PLAN: plan(m, a); break;
      case DENSE: dense(m, a, b, c); break;
      case RANK: m[a] = rank(m[b]); break;
      case SPLIT: if (m[b] > c) at += 4 * a; break;
      case VOTE: m[a] += b - 2147483648 + c / 4294967296; break;
      default: throw new Error(`unknown instruction ${op}; export the brain and this file again`);
    }
  }
}

const isNumber = (value) => typeof value === "boolean" || Number.isFinite(value);

export class Character {
  #data;
  #code;
  #facts;
  #memory;

  // Use Brain.spawn or Brain.restore.
  constructor(brain, seed, saved) {
    this.#data = brain.data;
    this.#code = brain.code;
    this.#facts = brain.facts;
    const memory = (this.#memory = Float64Array.from(brain.data.memory));
    sow(memory, branch(seed, 1));
    for (const register of brain.data.redrawn) memory[register] = draw(memory);
    sow(memory, seed);
    if (saved !== undefined) this.#restore(saved);
  }

  // The behaviour to do now. `dt` is the game's seconds since the last decision.
  decide(facts, dt) {
    const memory = this.#memory;
    if (!Number.isFinite(dt) || dt < 0) throw new RangeError(`dt must be seconds, 0 or more, not ${dt}`);
    memory[DT] = dt;
    for (const [name, [register, , choices]] of this.#facts) {
      const value = facts[name];
      if (value === undefined) throw new TypeError(`the fact '${name}' is missing`);
      if (choices.length ? !choices.includes(value) : !isNumber(value)) {
        const wanted = choices.join(" or ") || "a finite number or a boolean";
        throw new RangeError(`the fact '${name}' must be ${wanted}, not ${value}`);
      }
      memory[register] = choices.length ? this.#data.texts.indexOf(value) : Number(value);
    }
    run(this.#code, memory);
    return this.behaviour;
  }

  send(event) {
    if (["done", "succeeded", "failed"].includes(event)) return this.finish(event !== "failed");
    if (!Object.hasOwn(this.#data.events, event)) throw new RangeError(`unknown event '${event}'`);
    this.#memory[this.#data.events[event]] += 1;
    this.#memory[EVENTS_WAITING] = 1;
  }

  finish(success = true) {
    const { done, succeeded, failed } = this.#data.events;
    this.#memory[done] = this.#memory[EVENTS_WAITING] = 1;
    this.#memory[succeeded] = success ? 1 : 0;
    this.#memory[failed] = success ? 0 : 1;
  }

  get state() { return this.#data.states[this.#memory[STATE]] || null; }
  get behaviour() { return this.#call?.name ?? null; }
  get started() { return this.#memory[STARTED] !== 0; }
  get args() { return this.#readAll(this.#call?.kwargs ?? {}); }
  get params() { return this.#readAll(this.#data.params); }
  get variables() { return this.#readAll(this.#data.variables); }

  get effects() {
    return Array.from({ length: this.#memory[EFFECT_COUNT] }, (_, place) => {
      const { name, args, kwargs } = this.#data.effects[this.#memory[this.#data.effect_list + place]];
      return { name, args: args.map((value) => this.#read(value)), kwargs: this.#readAll(kwargs) };
    });
  }

  get seconds() {
    const totals = new Map();
    this.#data.behaviours.forEach(({ name }, call) => {
      totals.set(name, (totals.get(name) ?? 0) + this.#memory[this.#data.spent + call]);
    });
    return Object.fromEntries(totals);
  }

  save() {
    const values = Object.entries(this.#readAll(this.#data.saved));
    const kept = values.filter(([, value]) => typeof value === "string" || isNumber(value));
    return { format: FORMAT, state: this.state ?? "", values: Object.fromEntries(kept) };
  }

  #restore(saved) {
    if (saved?.format !== FORMAT || !saved.values) {
      throw new TypeError(`expected a saved character of format ${FORMAT}`);
    }
    const data = this.#data, memory = this.#memory;
    const state = Math.max(0, data.states.indexOf(saved.state));
    const goesOn = data.state_calls[state] >= 0;
    for (const register of data.timers) memory[register] = saved.values.clock ?? 0;
    for (const [name, [register, type]] of Object.entries(data.saved)) {
      let value = goesOn || !name.startsWith("in ") ? saved.values[name] : undefined;
      if (type === "text") value = data.texts.includes(value) ? data.texts.indexOf(value) : undefined;
      if (isNumber(value)) memory[register] = Number(value);
    }
    if (goesOn) [memory[STATE], memory[CALL]] = [state, data.state_calls[state]];
    memory[EVENTS_WAITING] = 1;
  }

  get #call() { return this.#memory[STATE] ? this.#data.behaviours[this.#memory[CALL]] : undefined; }

  #read([register, type]) {
    const number = this.#memory[register];
    return type === "text" ? this.#data.texts[number] : type === "flag" ? number !== 0 : number;
  }

  #readAll(values) {
    return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, this.#read(value)]));
  }
}

export class Brain {
  constructor(data) {
    if (data?.format !== FORMAT) throw new TypeError(`expected an exported brain of format ${FORMAT}`);
    this.data = data;
    this.name = data.name;
    this.code = Uint32Array.from(data.code);
    this.facts = Object.entries(data.facts);
  }

  spawn(seed = Math.floor(Math.random() * SEEDS)) {
    if (!Number.isSafeInteger(seed)) throw new RangeError(`seed must be a whole number, not ${seed}`);
    return new Character(this, ((seed % SEEDS) + SEEDS) % SEEDS);
  }

  restore(saved) {
    return new Character(this, 0, saved ?? null);
  }
}

// Moves between levels, easiest first, as the real player wins and loses.
export class Difficulty {
  constructor(levels, { start = (levels.length - 1) >> 1, winsToRise = 2, lossesToFall = 2 } = {}) {
    Object.assign(this, { levels, index: start, streak: 0, winsToRise, lossesToFall });
  }

  get level() { return this.levels[this.index]; }

  record(playerWon) {
    this.streak = playerWon ? Math.max(this.streak, 0) + 1 : Math.min(this.streak, 0) - 1;
    if (this.streak >= this.winsToRise || this.streak <= -this.lossesToFall) {
      this.index = Math.min(Math.max(this.index + (playerWon ? 1 : -1), 0), this.levels.length - 1);
      this.streak = 0;
    }
    return this.level;
  }
}
