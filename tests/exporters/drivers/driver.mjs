import { readFileSync } from "node:fs";
import { Brain, Difficulty } from "./npcraft.mjs";

const read = (name) => JSON.parse(readFileSync(name, "utf8"));
const job = read("job.json"), brain = new Brain(read("brain.json"));
let character = brain.spawn(job.seed);
const seen = job.frames.map(({ facts, events, dt }, number) => {
  if (number === job.handover) character = brain.restore(job.saved);
  else if (number % 97 === 96) character = brain.restore(JSON.parse(JSON.stringify(character.save())));
  for (const event of events) character.send(event);
  const behaviour = character.decide(facts, dt);
  const effects = character.effects.map(({ name, args, kwargs }) => [name, args, kwargs]);
  return [behaviour, character.state, character.started, character.args, effects];
});
const faults = [];
for (const facts of job.bad_facts) {
  try { character.decide(facts, 0); } catch (error) { faults.push(error.message); }
}
const difficulty = new Difficulty(["a", "b", "c"]);
const levels = job.rounds.map((won) => difficulty.record(won));
console.log(JSON.stringify([seen, character.save(), character.seconds, faults, levels]));
