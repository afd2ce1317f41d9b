// One room: the battle, its controls, and the panels beside it.

import { attempt, box, button, choices, dot, element, latestOnly, named, notify, select, toggle } from "./dom.js";
import { editor } from "./editor.js";
import { useHands } from "./hands.js";
import { inspector } from "./inspector.js";
import { link } from "./link.js";
import { paintOverlays } from "./overlays.js";
import { people } from "./people.js";
import { Stage, teamColour } from "./shared/player.js";

const OVERLAYS = { path: "Paths", cone: "View cones", target: "Targets", speech: "Speech" };
const shown = { path: false, cone: false, target: false, speech: true };

// What the parts of the screen share. It sends `change`, `select`, and `brain` with a team.
class Room extends EventTarget {
  selected = null;
  brains = new Map();

  constructor(signal) {
    super();
    this.signal = signal;
  }

  on(what, hear) {
    this.addEventListener(what, ({ detail }) => hear(detail));
  }

  tell(what, detail) {
    this.dispatchEvent(new CustomEvent(what, { detail }));
  }

  select(index) {
    this.selected = index;
    this.tell("select");
  }

  setBrain(team, view, isOwn = false) {
    this.brains.set(team, view);
    this.tell("brain", { team, isOwn });
  }

  async brain(team) {
    if (!this.brains.has(team)) this.brains.set(team, await link.ask("brain", { team }));
    return this.brains.get(team);
  }

  nameOf(index) {
    const { team } = this.cast.characters[index];
    return `${this.cast.teams[team].name} ${1 + index - this.cast.characters.findIndex((each) => each.team === team)}`;
  }
}

export async function showRoom(host, signal, number) {
  const room = new Room(signal);
  link.on("cast", signal, (message) => message.number === number && (room.cast = message.cast));
  link.on("room", signal, (message) => {
    if (message.number !== number) return;
    [room.about, room.cast.states] = [message, message.states];
    room.colours = message.colours.map((pairs) => new Map(pairs));
    room.tell("change");
  });
  link.on("frame", signal, (message) => room.about && ([room.update, room.heardAt] = [message, performance.now()]));
  link.on("brain", signal, (view) => room.setBrain(view.team, view));
  signal.addEventListener("abort", () => link.ask("join").catch(() => {}));
  await link.ask("join", { room: number });
  if (signal.aborted) return;
  const canvas = element("canvas", { role: "img", ariaLabel: "The battle", tabIndex: 0 });
  room.stage = new Stage(canvas, room.cast, { get: (state, team) => room.colours[team].get(state) });
  const verdict = box("verdict");
  const [bar, showTime] = transport(room);
  host.className = "room";
  host.append(box("card arena", title(room), box("stage", canvas, verdict), bar, options(room)), panels(room));
  useHands(room, canvas);
  room.tell("change");
  let painted;
  const paint = (now) => {
    if (signal.aborted) return;
    requestAnimationFrame(paint);
    const { update, about, cast } = room;
    if (!update) return;
    // Between updates it runs on by itself, as far as the next frame.
    const ahead = about.paused ? 0 : (Math.max(0, now - room.heardAt) / 1000) * about.speed * cast.steps_per_second;
    const share = Math.min(1, (update.position % 1) + ahead);
    const look = [room.heardAt, share, room.selected, canvas.clientWidth, Object.values(shown)].join();
    if (look === painted) return;
    painted = look;
    const players = new Map(about.people.filter((each) => each.character !== null).map((each) => [each.character, each.name]));
    room.stage.draw(...update.frames, share, new Map(shown.speech ? update.speech : []), players, (view) => paintOverlays(room, view, shown));
    showTime();
    verdict.textContent = "winner" in update ? (update.winner === null ? "A draw" : `${cast.teams[update.winner].name} wins`) : "";
  };
  requestAnimationFrame(paint);
}

function title(room) {
  const row = box("title");
  room.on("change", () => {
    const { title: name, teams, score } = room.about;
    const sides = teams.slice(0, 6).map((team, n) => box("side", dot(teamColour(n)), team.brain, element("b", {}, score?.[n] ?? "")));
    row.replaceChildren(element("h1", {}, name), box("score", ...sides, ...(score?.at(-1) ? [box("side", "drawn", element("b", {}, score.at(-1)))] : [])));
  });
  return row;
}

function transport(room) {
  const steer = (given) => link.ask("steer", given);
  const scrub = latestOnly(steer);
  const play = button("Pause", () => steer({ paused: !room.about.paused }), "primary play");
  const slider = element("input", { type: "range", ariaLabel: "Time", oninput: () => scrub({ frame: Number(slider.value) }) });
  const speed = named(select([0.25, 0.5, 1, 2, 4, 16].map((times) => [times, `${times}×`])), "Speed");
  speed.onchange = () => attempt(() => steer({ speed: Number(speed.value) }));
  const clock = element("output");
  const steps = [[-1, "‹", "Step back"], [1, "›", "Step forward"]].map(([by, sign, name]) => named(button(sign, () => steer({ by })), name));
  room.on("change", () => {
    play.textContent = room.about.paused ? "Play" : "Pause";
    if (document.activeElement !== speed) speed.value = room.about.speed;
  });
  const showTime = () => {
    const { position, last } = room.update;
    slider.max = last;
    if (!slider.matches(":active")) slider.value = Math.ceil(position);
    clock.textContent = `${(position / room.cast.steps_per_second).toFixed(1)} s`;
  };
  return [box("transport", ...(link.invitedTo ? [clock] : [play, ...steps, slider, clock, speed])), showTime];
}

function options(room) {
  const want = () => attempt(() => link.ask("want_intents", { wanted: shown.path || shown.cone || shown.target }));
  want();
  const keys = room.about.live ? Object.keys(OVERLAYS) : ["speech"];
  const row = box("options", ...keys.map((key) => toggle(OVERLAYS[key], shown[key], (on) => ((shown[key] = on), want()))));
  if (!link.invitedTo) {
    const save = button("Save replay", async () => notify(`Saved as ${await link.ask("save_replay")}`), "quiet");
    row.append(box("spread", ...(room.about.live ? [save] : []), button("Close room", () => close(room), "quiet")));
  }
  return row;
}

function close(room) {
  const isEdited = [...room.brains.values()].some((view) => view.unsaved);
  if (!isEdited || confirm("A brain in this room has edits that are not saved. Close it all the same?")) return link.ask("close");
}

function panels(room) {
  const parts = { Character: inspector(room) };
  if (room.about.live && !link.invitedTo) parts.Edit = editor(room);
  parts.People = people(room);
  const show = (name) => {
    for (const [own, part] of Object.entries(parts)) part.hidden = own !== name;
    parts[name].onshow?.();
  };
  const tabs = choices(Object.keys(parts).map((name) => [name, name]), "Character", show);
  show("Character");
  room.on("select", () => tabs.value === "People" && (tabs.choose("Character"), show("Character")));
  return box("card panel", tabs, ...Object.values(parts));
}
