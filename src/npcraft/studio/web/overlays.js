// What is painted under the characters: paths, view cones, targets, and who is chosen.

import { teamColour } from "./shared/player.js";

const STRIDE = 0.25; // cells, along a ray

export function paintOverlays(room, { pen, at, spots, sizes, project, living }, shown) {
  const { cast, update, about, selected } = room;
  const intents = update.intents;
  const trace = (points) => {
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
  };
  for (const i of intents ? living : []) {
    const { team } = cast.characters[i];
    const { path, target, facing } = intents[i];
    if (shown.cone && (selected === null || selected === i || !living.includes(selected))) {
      trace(outline(cast.map, spots[i], facing, cast.senses[i], living.length > 30 && selected === null ? 24 : 120).map(project));
      pen.fillStyle = `${teamColour(team)}${selected === i ? "22" : "0e"}`;
      pen.fill();
    }
    if (shown.path && path.length) {
      trace([at[i], ...path.map(project)]);
      Object.assign(pen, { lineWidth: 2.5, lineJoin: "round", strokeStyle: room.colours[team].get(cast.states[update.frames[1].state[i]]) ?? "#3a4356" });
      pen.stroke();
    }
    if (shown.target && target !== null) {
      trace([at[i], at[target]]);
      Object.assign(pen, { lineWidth: 1.2, strokeStyle: teamColour(team) });
      pen.setLineDash([3, 5]);
      pen.stroke();
      pen.setLineDash([]);
    }
  }
  for (const [i, colour] of [[selected, "#1c2330"], [about.mine, "#f5a800"]]) {
    if (!living.includes(i)) continue;
    pen.beginPath();
    pen.arc(...at[i], sizes[i] + 3.5, 0, 2 * Math.PI);
    Object.assign(pen, { lineWidth: 2.5, strokeStyle: colour });
    pen.stroke();
  }
}

// As far as it sees in each direction, walls and all.
function outline(map, [x, y], facing, [sight, radius, cosine], rays) {
  return Array.from({ length: rays }, (_, ray) => {
    const angle = (2 * Math.PI * ray) / rays;
    const isAhead = cosine <= -1 || (facing !== null && Math.cos(angle - facing) >= cosine);
    const [dx, dy, reach] = [Math.cos(angle), Math.sin(angle), Math.min(isAhead ? sight : radius, sight, 200)];
    let far = 0;
    while (far < reach && (map[Math.floor(y + dy * far)]?.[Math.floor(x + dx * far)] ?? "#") !== "#") far += STRIDE;
    return [x + dx * far, y + dy * far];
  });
}
