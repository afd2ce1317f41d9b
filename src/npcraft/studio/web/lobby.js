// The list of rooms, beside one room or the form for a new one.

import { attempt, box, button, dot, element, field, fileSelect, heading, hint, select } from "./dom.js";
import { link } from "./link.js";
import { showRoom } from "./room.js";
import { teamColour } from "./shared/player.js";

const USUAL_BRAINS = { warband: ["rules", "rules"], ruins: ["rules", "rules"], hunt: ["bold", "wary"], outpost: ["grenadier", "sentinel"] };

export const enter = (number) => (location.hash = `#rooms/${number}`);

export function showLobby(host, signal, number) {
  const list = box("room-list");
  const body = box("");
  const add = element("a", { href: "#rooms", className: "add" }, "+ New room");
  host.className = "beside-list";
  host.append(element("aside", {}, add, list), body);
  const links = new Map();
  const refresh = () => {
    for (const [own, item] of links) if (!link.rooms.some((room) => room.number === own)) item.remove();
    for (const room of link.rooms) {
      if (!links.has(room.number)) {
        const ariaCurrent = room.number === Number(number) ? "page" : null;
        links.set(room.number, list.appendChild(element("a", { href: `#rooms/${room.number}`, ariaCurrent })));
      }
      const teams = room.teams.map((team, n) => box("line", dot(teamColour(n)), element("span", {}, team.brain), element("b", {}, room.score?.[n] ?? "")));
      links.get(room.number).replaceChildren(element("strong", {}, room.title), ...teams.slice(0, 4));
    }
  };
  refresh();
  link.on("rooms", signal, () => {
    refresh();
    if (number && !link.rooms.some((room) => room.number === Number(number))) location.replace("#rooms");
  });
  return number ? showRoom(body, signal, Number(number)) : showForms(body);
}

async function showForms(host) {
  const files = await link.ask("files");
  const scenario = fileSelect(files, "scenario", "skirmish");
  const teams = box("fields");
  let [brains, preset] = [[], null];
  const describe = async () => {
    teams.replaceChildren();
    const name = scenario.value;
    const about = await link.ask("describe", { scenario: name });
    if (name !== scenario.value) return;
    const usual = USUAL_BRAINS[name] ?? ["veteran", "random"];
    brains = about.teams.map((_, n) => fileSelect(files, "brain", usual[n % 2]));
    preset = select([["", "As written"], ...about.presets, "random"]);
    teams.replaceChildren(...about.teams.map((team, n) => field(`${team} (${about.sizes[n]})`, brains[n])));
    if (about.presets.length) teams.append(field("Preset", preset));
  };
  scenario.onchange = () => attempt(describe);
  await attempt(describe);
  const create = async () => enter(await link.ask("create", { scenario: scenario.value, brains: brains.map((each) => each.value), preset: preset?.value ?? "" }));
  const replay = select(files.replay);
  const open = async () => enter(await link.ask("open_replay", { file: replay.value }));
  host.append(
    box(
      "card narrow",
      heading("New room"),
      hint("Brains fight battle after battle. Click a character to see why it acts, take it over, or edit its brain as it runs."),
      field("Scenario", scenario),
      teams,
      button("Create room", create, "primary"),
    ),
    box(
      "card narrow",
      heading("Open a replay"),
      ...(files.replay.length ? [field("Replay", replay), button("Open replay", open)] : [hint("There are none in this folder yet. Any room can save one.")]),
    ),
  );
}
