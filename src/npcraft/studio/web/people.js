// Who is in the room, inviting more, and saving what they have played.

import { attempt, box, button, dot, element, field, hint, notify } from "./dom.js";
import { link } from "./link.js";
import { teamColour } from "./shared/player.js";

export function people(room) {
  const name = element("input", { maxLength: 24, value: localStorage.name ?? "", placeholder: link.invitedTo ? "Guest" : "Host" });
  name.onchange = () => name.value.trim() && attempt(() => link.ask("rename", { name: (localStorage.name = name.value.trim()) }));
  const list = box("people");
  room.on("change", () => {
    const lines = room.about.people.map(({ name: own, character }) => {
      const colour = character === null ? "#b9c1ce" : teamColour(room.cast.characters[character].team);
      return box("line", dot(colour), element("span", {}, own), element("small", {}, character === null ? "watching" : `playing ${room.nameOf(character)}`));
    });
    list.replaceChildren(...lines);
  });
  const panel = box("", field("Your name", name), list);
  if (!link.invitedTo) panel.append(...invitation(), ...(room.about.live ? dataSet() : []));
  return panel;
}

function invitation() {
  const address = element("input", { readOnly: true, hidden: true, ariaLabel: "Invitation" });
  const invite = async () => {
    Object.assign(address, { value: `${location.origin}/#invitation=${await link.ask("invite")}`, hidden: false });
    address.select();
  };
  const reach = sessionStorage.token ? "" : " For other machines, start the studio with --host 0.0.0.0.";
  return [element("h3", {}, "Invite"), hint(`A guest can watch and play in this room, and nothing else.${reach}`), button("Show the invitation", invite), address];
}

function dataSet() {
  const save = async () => {
    const { file, rows } = await link.ask("save_play");
    notify(`Saved ${rows} decisions. Learn from them with: npcraft imitate ${file}`);
  };
  return [element("h3", {}, "Teach by example"), hint("What people do here can become a data set. Learning needs two battles or more."), button("Save play as a data set", save)];
}
