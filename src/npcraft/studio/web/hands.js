// Keyboard, mouse and touch. The browser only says what is pressed; the server does the rest.

import { latestOnly, repeat } from "./dom.js";
import { link } from "./link.js";

const MOVES = { KeyW: [0, -1], KeyA: [-1, 0], KeyS: [0, 1], KeyD: [1, 0], ArrowUp: [0, -1], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowRight: [1, 0] };
const BEHAVIOURS = { KeyH: "heal", KeyC: "cover", KeyG: "throw" };
const WITHIN = 24; // pixels from a character that count as on it

export function useHands(room, canvas) {
  const { signal } = room;
  const keys = new Set();
  let pointer = null; // while it is down: where, and on which enemy
  let [sent, tapped] = ["", null];
  const isPlaying = () => room.about.mine !== null && room.stage.view;

  const under = ([x, y]) => {
    const { living = [], at } = room.stage.view ?? {};
    const gap = (i) => Math.hypot(at[i][0] - x, at[i][1] - y);
    return living.filter((i) => gap(i) < WITHIN).sort((a, b) => gap(a) - gap(b))[0] ?? null;
  };

  const send = latestOnly(async () => {
    if (!isPlaying()) return;
    let [x, y] = [0, 1].map((axis) => Math.sign([...keys].reduce((sum, key) => sum + (MOVES[key]?.[axis] ?? 0), 0)));
    if (pointer && pointer.target === null) {
      const [dx, dy] = pointer.place.map((value, axis) => value - room.stage.view.at[room.about.mine][axis]);
      const far = Math.max(Math.hypot(dx, dy), WITHIN / 2);
      [x, y] = [dx / far, dy / far];
    }
    const target = pointer?.target ?? tapped?.target ?? null;
    const behaviour = [...keys].map((key) => BEHAVIOURS[key]).find(Boolean) ?? null;
    const pressed = { x, y, attack: keys.has("Space") || target !== null || tapped !== null, target, behaviour };
    tapped = null;
    const text = JSON.stringify([room.about.mine, pressed]);
    if (text !== sent) await link.ask("press", pressed);
    sent = text;
  });

  const placeOf = (event) => [event.offsetX, event.offsetY];
  canvas.onpointerdown = (event) => {
    const index = under(placeOf(event));
    if (!isPlaying()) return room.select(index);
    const teamOf = (i) => room.cast.characters[i].team;
    pointer = { place: placeOf(event), target: index !== null && teamOf(index) !== teamOf(room.about.mine) ? index : null };
    if (pointer.target !== null) tapped = pointer;
    canvas.setPointerCapture(event.pointerId);
    send();
  };
  canvas.onpointermove = (event) => pointer && (pointer.place = placeOf(event));
  canvas.onpointerup = canvas.onpointercancel = () => ((pointer = null), send());

  const onKey = (event) => {
    const isOurs = event.code in MOVES || event.code in BEHAVIOURS || event.code === "Space";
    const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])") || event.ctrlKey || event.metaKey;
    if (event.type === "keyup") keys.delete(event.code);
    if (!isOurs || !isPlaying() || isTyping) return;
    event.preventDefault();
    if (event.type === "keydown") keys.add(event.code);
    if (event.type === "keydown" && event.code === "Space") tapped = { target: null };
    send();
  };
  addEventListener("keydown", onKey, { signal });
  addEventListener("keyup", onKey, { signal });
  addEventListener("blur", () => (keys.clear(), send()), { signal });
  room.on("change", () => {
    canvas.classList.toggle("played", room.about.mine !== null);
    sent = "";
  });
  repeat(80, signal, send); // a character that walks to the pointer has to be turned as it goes
}
