// The chosen character: taking it over, its facts, its last decisions, and its brain.

import { attempt, box, button, dot, element, field, hint, latestOnly, repeat, select, setPicture } from "./dom.js";
import { link } from "./link.js";
import { teamColour } from "./shared/player.js";

const title = (text) => element("h3", {}, text);
const shownAs = (value) => (typeof value === "number" ? String(Number(value.toFixed(2))) : String(value));

export function inspector(room) {
  const picker = select([["", "Click one, or choose…"], ...room.cast.characters.map((_, i) => [i, room.nameOf(i)])]);
  picker.onchange = () => room.select(picker.value === "" ? null : Number(picker.value));
  const status = box("status");
  const controls = box("controls");
  const decisions = element("ol", { className: "decisions" });
  const [facts, otherFacts, diagram] = [element("dl"), element("dl"), box("diagram-box")];
  const live = box("", title("Brain"), diagram, title("Facts that its brain reads"), facts, element("details", {}, element("summary", {}, "Other facts"), otherFacts));
  const insight = box("", title("Last decisions"), decisions, ...(room.about.live ? [live] : []));
  const panel = box("inspector", field("Character", picker), status, controls, insight);

  const refresh = latestOnly(async () => {
    const index = room.selected;
    if (index === null || panel.hidden || !room.update) return;
    const { team, max_health } = room.cast.characters[index];
    const [frame, next] = room.update.frames;
    const state = frame.health[index] > 0 ? room.cast.states[next.state[index]] : "dead";
    const health = `${Math.ceil(frame.health[index])} / ${max_health}`;
    status.replaceChildren(dot(teamColour(team)), element("strong", {}, state || "played by a person"), element("span", {}, health));
    if (link.invitedTo) return;
    const found = await link.ask("inspect", { character: index });
    const lines = found.decisions.slice(-4).reverse().map(([time, text]) => element("li", {}, element("time", {}, `${time.toFixed(1)} s`), text));
    decisions.replaceChildren(...(lines.length ? lines : [element("li", {}, "None yet.")]));
    if (!found.facts) return;
    if (found.gear.weapon !== "none") status.lastChild.prepend(`${found.gear.weapon}, ${found.gear.armour} · `);
    const brain = await room.brain(team);
    for (const [list, isRead] of [[facts, true], [otherFacts, false]]) {
      const own = Object.entries(found.facts).filter(([name]) => brain.reads.includes(name) === isRead);
      list.replaceChildren(...own.map(([name, value]) => box("", element("dt", {}, name), element("dd", {}, shownAs(value)))));
    }
    setPicture(diagram, brain.diagram);
    for (const part of diagram.querySelectorAll("[data-state]")) {
      part.classList.toggle("lit", state === part.dataset.state || state.startsWith(`${part.dataset.state}/`));
    }
    const lit = [...diagram.querySelectorAll(".lit")].at(-1);
    if (lit && lit !== diagram.shown) diagram.scrollTop += lit.getBoundingClientRect().top - diagram.getBoundingClientRect().top - 60;
    diagram.shown = lit;
  });

  let arranged;
  const arrange = () => {
    const { mine, gear, people, live: isLive } = room.about;
    if (mine !== null) room.selected ??= mine;
    const index = room.selected;
    const holder = people.find((each) => index !== null && each.character === index);
    const look = JSON.stringify([index, mine, gear, holder]);
    if (look === arranged) return;
    arranged = look;
    picker.value = index ?? "";
    status.hidden = index === null;
    insight.hidden = index === null || Boolean(link.invitedTo);
    controls.replaceChildren(...(index === null || !isLive ? [] : index === mine ? playing(room) : offer(room, holder)));
    refresh();
  };
  room.on("select", arrange);
  room.on("change", arrange);
  repeat(200, room.signal, refresh);
  return panel;
}

function offer(room, holder) {
  if (holder) return [hint(`${holder.name} is playing this one.`)];
  const take = async () => {
    await link.ask("take", { character: room.selected });
    room.stage.canvas.focus({ preventScroll: true });
  };
  return [button("Take over", take, "primary")];
}

function playing(room) {
  const gear = Object.entries(room.cast.gear).map(([kind, names]) => {
    const choice = select(names, room.about.gear[kind]);
    choice.onchange = () => attempt(() => (choice.blur(), link.ask("equip", { [kind]: choice.value })));
    return field(kind[0].toUpperCase() + kind.slice(1), choice);
  });
  return [
    hint("Move with WASD or the arrows, or press on the ground. Attack with Space, or press on an enemy. Hold H to heal, C for cover, G to throw."),
    box("fields", ...gear),
    button("Hand back to its brain", () => link.ask("take", { character: null })),
  ];
}
