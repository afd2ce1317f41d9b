// A team's brain as text and as sliders. The room takes up each change, and it is measured again.

import { attempt, box, button, choices, count, element, field, fileSelect, latestOnly, notify, percent } from "./dom.js";
import { link } from "./link.js";

const TYPING_PAUSE = 150; // milliseconds

export function editor(room) {
  const teams = room.cast.teams.map((team, n) => [n, team.name]);
  const parts = new Map();
  const body = box("");
  const show = async (team) => {
    if (!parts.has(team)) parts.set(team, teamEditor(room, team));
    body.replaceChildren(await parts.get(team));
  };
  const chooser = choices(teams, 0, show);
  const panel = box("editor", chooser, body);
  panel.onshow = () => attempt(() => show(chooser.value));
  return panel;
}

async function teamEditor(room, team) {
  const [files, rival] = await Promise.all([link.ask("files"), room.brain((team + 1) % room.cast.teams.length), room.brain(team)]);
  const against = fileSelect(files, "brain", rival.source);
  const [rate, detail] = [element("strong", {}, "…"), element("small")];
  const measure = latestOnly(async () => {
    rate.classList.add("stale");
    const { win_rate, interval, battles } = await link.ask("measure", { team, against: against.value });
    rate.textContent = percent(win_rate);
    detail.textContent = `wins in ${count(battles)} battles, ${interval.map(percent).join(" to ")}`;
    rate.classList.remove("stale");
  });
  against.onchange = () => measure();
  const text = textEditor(room, team);
  const dials = sliders(room, team);
  const show = (isText) => ([text.hidden, dials.hidden] = [!isText, isText]);
  show(true);
  room.on("brain", (news) => news.team === team && measure());
  measure();
  const modes = choices([[true, "Text"], [false, "Sliders"]], true, show);
  return box("", box("win-rate", box("", rate, detail), field("Against", against)), modes, text, dials, saving(room, team, text));
}

function textEditor(room, team) {
  const area = element("textarea", { spellcheck: false, wrap: "off", ariaLabel: "The brain's text", autocapitalize: "off" });
  const numbers = box("numbers");
  const fault = element("div", { className: "fault", role: "alert" });
  const part = box("", box("code", numbers, area), fault);
  let [timer, faultyLine, accepted] = [];
  const number = () => {
    numbers.replaceChildren(...area.value.split("\n").slice(0, 5000).map((_, n) => box(n + 1 === faultyLine ? "faulty" : "", n + 1)));
    numbers.scrollTop = area.scrollTop;
  };
  const report = (line, message, isWarning) => {
    [faultyLine, fault.textContent] = [line, message];
    fault.classList.toggle("warning", isWarning);
    number();
  };
  const send = latestOnly(async () => {
    const text = area.value;
    if (text === accepted) return report(null, "", false);
    try {
      const view = await link.ask("edit", { team, text });
      accepted = text;
      room.setBrain(team, view, true);
    } catch (error) {
      if (!error.reason) throw error;
      report(error.line, `${error.line ? `Line ${error.line}: ` : ""}${error.reason}`, false);
    }
  });
  // Typing that the room has not taken is never replaced unasked.
  const load = (isForced) => {
    const view = room.brains.get(team);
    if (isForced || area.value === accepted) area.value = accepted = view.text;
    if (area.value === accepted) report(null, view.warnings.join("\n"), true);
  };
  area.oninput = () => {
    number();
    clearTimeout(timer);
    timer = setTimeout(send, TYPING_PAUSE);
  };
  area.onscroll = () => (numbers.scrollTop = area.scrollTop);
  room.on("brain", (news) => news.team === team && load(false));
  load(true);
  part.discard = () => load(true);
  part.isTaken = async () => (await send(), area.value === accepted);
  return part;
}

function sliders(room, team) {
  const part = box("sliders");
  const tune = latestOnly(async (gene, value) => room.setBrain(team, await link.ask("tune", { team, gene, value }), true));
  let [shape, rows] = [];
  const load = () => {
    const groups = room.brains.get(team).sliders;
    const now = JSON.stringify(groups.map(({ values, ...rest }) => rest));
    if (now !== shape) {
      [shape, rows] = [now, []];
      part.replaceChildren(groups.length ? "" : "This brain has no odds, and no parameter with a range.");
      for (const { name, options, first, bounds, whole } of groups) {
        if (options.length) part.append(element("h4", {}, name));
        (options.length ? options : [name]).forEach((label, n) => {
          const ariaLabel = options.length ? `${name}: ${label}` : name;
          const [min, max] = bounds[n];
          const input = element("input", { type: "range", min, max, step: whole ? 1 : "any", ariaLabel, oninput: () => tune(first + n, Number(input.value)) });
          rows.push({ input, isOdds: options.length > 0, output: element("output") });
          part.append(element("label", {}, element("span", {}, label), input, rows.at(-1).output));
        });
      }
    }
    groups.flatMap((group) => group.values).forEach((value, n) => {
      const { input, isOdds, output } = rows[n];
      if (!input.matches(":active")) input.value = value;
      output.textContent = isOdds ? `${Math.round(100 * value)}%` : Number(value.toPrecision(3));
    });
  };
  room.on("brain", (news) => news.team === team && load());
  load();
  return part;
}

function saving(room, team, text) {
  const { source, has_file } = room.brains.get(team);
  const name = element("input", { ariaLabel: "File", value: has_file ? source : `my-${source}.yaml` });
  const save = button("Save", async () => {
    if (!(await text.isTaken())) return notify("Mend the fault in the text first.", "bad");
    room.setBrain(team, await link.ask("save", { team, name: name.value }), true);
    notify(`Saved ${name.value}`);
  }, "primary");
  const reload = button("Reload", async () => {
    if (!confirm("Throw away the edits here, and read the brain again?")) return;
    room.setBrain(team, await link.ask("reload", { team }), true);
    text.discard();
  });
  const mark = () => (save.textContent = room.brains.get(team).unsaved ? "Save •" : "Save");
  room.on("brain", mark);
  mark();
  return box("saving", name, save, reload);
}
