// Starting, stopping and following runs.

import { attempt, box, button, count, element, field, fileSelect, heading, hint, latestOnly, repeat, select, setPicture, toggle } from "./dom.js";
import { link } from "./link.js";
import { enter } from "./lobby.js";

const address = (run) => `#train/${encodeURIComponent(run)}`;

export async function showTraining(host, signal, run) {
  const files = await link.ask("files");
  const runs = files.run.map((name) => element("a", { href: address(name), ariaCurrent: name === run ? "page" : null }, element("strong", {}, name)));
  host.className = "beside-list";
  host.append(element("aside", {}, element("a", { href: "#train", className: "add" }, "+ New run"), box("room-list", ...runs)));
  host.append(run ? follow(run, signal) : form(files));
}

function form(files) {
  const [brain, against] = ["recruit", "veteran"].map((name) => fileSelect(files, "brain", name));
  const scenario = fileSelect(files, "scenario", "skirmish");
  const method = select([["", "Best for the brain"], ["bayes", "Bayesian search"], ["cma", "CMA-ES"], ["ga", "Genetic algorithm"], ["es", "Evolution strategies"], ["random", "Random search"]]);
  const battles = element("input", { type: "number", min: 100, step: 100, value: 200000 });
  let from_random = false;
  const start = async () => {
    const names = { brain: brain.value, against: against.value, scenario: scenario.value, method: method.value || null };
    location.hash = address(await link.ask("train", { ...names, battles: Number(battles.value), from_random }));
  };
  return box(
    "card narrow",
    heading("New run"),
    hint("Tunes a brain's odds and parameters by playing it. Your file stays as it is; the result goes into runs/."),
    box("fields", field("Brain", brain), field("Against", against), field("Scenario", scenario), field("Method", method), field("Battles", battles)),
    box("options", toggle("Start from random numbers", false, (on) => (from_random = on))),
    button("Start training", start, "primary"),
  );
}

function follow(run, signal) {
  const [summary, outcome, charts] = [hint(), element("strong", { className: "outcome" }), box("charts")];
  const bar = element("progress");
  const budget = element("input", { type: "number", min: 1 });
  const generation = element("input", { type: "number", min: 0 });
  let isChosen = false;
  generation.oninput = () => (isChosen = true);
  const refresh = latestOnly(async () => {
    const now = await link.ask("progress", { run });
    summary.textContent = `${count(now.battles)} of ${count(now.budget)} battles in ${count(now.generations)} generations, by ${now.method}.`;
    outcome.textContent = now.running ? "Training…" : `${now.outcome}${now.best ? ` The brain is ${now.best}` : ""}`;
    Object.assign(bar, { max: now.budget, value: now.battles, hidden: !now.running });
    [stop.hidden, resuming.hidden, watching.hidden] = [!now.running, now.running || !now.in_arena, !now.in_arena];
    budget.value ||= now.budget;
    generation.max = now.generations - 1;
    if (!isChosen && document.activeElement !== generation) generation.value = generation.max;
    setPicture(charts, now.charts);
  });
  const stop = button("Stop", async () => (await link.ask("stop"), refresh()), "primary");
  const resume = button("Resume", async () => (await link.ask("resume", { run, battles: Number(budget.value) }), refresh()), "primary");
  const watch = button("Watch its best fight", async () => enter(await link.ask("watch_generation", { run, generation: Number(generation.value) })));
  const resuming = box("together", field("Battles in all", budget), resume);
  const watching = box("together", field("Generation", generation), watch);
  stop.hidden = resuming.hidden = true;
  attempt(() => repeat(700, signal, refresh));
  return box("card", element("h1", {}, run), summary, bar, outcome, box("together apart", stop, resuming, watching), charts);
}
