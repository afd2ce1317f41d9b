// Shows the screen that the address names. A screen ends its work when its signal is aborted.

import { showBoards } from "./boards.js";
import { attempt, box, element, heading, hint, notify } from "./dom.js";
import { link } from "./link.js";
import { showLobby } from "./lobby.js";
import { showPaths } from "./paths.js";
import { showRoom } from "./room.js";
import { showTraining } from "./training.js";

const SCREENS = {
  rooms: ["Rooms", showLobby],
  train: ["Train", showTraining],
  paths: ["Navigation", showPaths],
  boards: ["Board games", showBoards],
};

const screen = document.getElementById("screen");
const connection = document.getElementById("connection");
let current = new AbortController();

function open(show, ...given) {
  current.abort();
  current = new AbortController();
  const host = box("");
  screen.replaceChildren(host);
  attempt(() => show(host, current.signal, ...given));
}

function route() {
  if (/^#(token|invitation)=/.test(location.hash)) return location.reload();
  if (link.invitedTo) return open(showRoom, link.invitedTo);
  const [, asked, rest] = location.hash.match(/^#(\w+)\/?(.*)$/) ?? [];
  const name = Object.hasOwn(SCREENS, asked) ? asked : "rooms";
  const tabs = Object.entries(SCREENS).map(([key, [text]]) => element("a", { href: `#${key}`, ariaCurrent: key === name ? "page" : null }, text));
  document.querySelector("nav").replaceChildren(...tabs);
  open(SCREENS[name][1], decodeURIComponent(rest ?? ""));
}

link.on("welcome", undefined, () => {
  connection.textContent = "";
  if (localStorage.name) attempt(() => link.ask("rename", { name: localStorage.name }));
  route();
});
link.on("lost", undefined, ({ reason }) => {
  connection.textContent = reason === null ? "Reconnecting…" : "Not connected";
  if (reason !== null) open((host) => host.append(box("card narrow", heading("The studio has closed this connection"), hint(reason))));
});
link.on("trouble", undefined, ({ error }) => notify(error, "bad"));
addEventListener("hashchange", route);
link.connect();
