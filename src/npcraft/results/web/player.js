// Draws battles. `Stage` paints any two frames on a canvas; `Player` adds a replay's controls.

const TEAM_COLOURS = ["#2456c9", "#d1293d", "#1c8a4a", "#8a3fc2", "#c77700", "#0d8a9c"];
const FLOOR = "#eef1f6";
const WALL = "#3a4356";
const ZONE = "#e2b93b44";
const SPEECH_SECONDS = 2.5;
const LEAST_CELLS_IN_VIEW = 24;
const MOST_CELLS_SHOWN_WHOLE = 64;

export const teamColour = (team) => TEAM_COLOURS[team % TEAM_COLOURS.length];
const mix = (from, to, share) => from + (to - from) * share;
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export class Stage {
  // `cast` has a replay's map, characters and states; `colours.get(state, team)` gives a colour.
  constructor(canvas, cast, colours) {
    Object.assign(this, { canvas, cast, colours, pen: canvas.getContext("2d") });
    this.width = cast.map[0].length;
    this.height = cast.map.length;
    this.aspect = clamp(this.width / this.height, 1.3, 3);
    canvas.style.aspectRatio = this.aspect;
    canvas.style.setProperty("--aspect", this.aspect);
    this.ground = element("canvas", { width: this.width, height: this.height });
    const pen = this.ground.getContext("2d");
    pen.fillStyle = FLOOR;
    pen.fillRect(0, 0, this.width, this.height);
    pen.fillStyle = WALL;
    cast.map.forEach((row, y) => {
      for (const wall of row.matchAll(/#+/g)) pen.fillRect(wall.index, y, wall[0].length, 1);
    });
    pen.fillStyle = ZONE;
    for (const [x, y] of Object.values(cast.zones ?? {}).flat()) pen.fillRect(x, y, 1, 1);
  }

  // Paints the moment `share` of the way from one frame to the next. `speech` maps a character
  // to what it is saying, and `players` to who plays it. `underlay` paints beneath the characters.
  draw(frame, next, share, speech = new Map(), players = new Map(), underlay = null) {
    const { canvas, pen } = this;
    const width = canvas.clientWidth;
    if (canvas.width !== Math.round(width * devicePixelRatio) || !this.view) {
      canvas.width = Math.round(width * devicePixelRatio);
      canvas.height = canvas.width / this.aspect;
    }
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    const spots = frame.x.map((x, i) => [mix(x, next.x[i], share), mix(frame.y[i], next.y[i], share)]);
    const { left, top, across } = this.#view(spots);
    const scale = width / across;
    const project = ([x, y]) => [(x - left) * scale, (y - top) * scale];
    const at = spots.map(project);
    pen.fillStyle = WALL;
    pen.fillRect(0, 0, width, width / this.aspect);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(this.ground, -left * scale, -top * scale, this.width * scale, this.height * scale);
    const sizes = this.cast.characters.map(({ radius }) => Math.max(3, radius * scale));
    const living = [];
    frame.health.forEach((health, i) => (health > 0 ? living.push(i) : this.#cameAtAll(i, frame) && this.#grave(i, at[i], sizes[i])));
    this.view = { pen, at, spots, sizes, project, living };
    underlay?.(this.view);
    if (next !== frame) for (const attack of next.attacks) this.#attack(attack, at, sizes, share);
    pen.fillStyle = "#f0801a88";
    for (const [x, y, radius] of frame.blasts ?? []) {
      pen.beginPath();
      pen.arc((x - left) * scale, (y - top) * scale, radius * scale, 0, 2 * Math.PI);
      pen.fill();
    }
    for (const i of living) this.#body(i, at[i], sizes[i], frame.health[i]);
    const small = living.length > 24 || width < 500;
    const labels = [];
    for (const i of living.sort((a, b) => at[b][1] - at[a][1])) {
      const state = this.cast.states[next.state[i]];
      const colour = players.has(i) ? WALL : this.colours.get(state, this.cast.characters[i].team);
      this.#label(players.get(i) ?? state, colour, at[i], sizes[i], small, labels);
    }
    for (const i of living) if (speech.has(i)) this.#label(`“${speech.get(i)}”`, WALL, at[i], sizes[i], false, labels);
  }

  // A small map is shown whole; on a large one the view follows the characters.
  #view(spots) {
    let [left, right, top, bottom] = [0, this.width, 0, this.height];
    if (Math.max(this.width, this.height) > MOST_CELLS_SHOWN_WHOLE) {
      const [xs, ys] = [0, 1].map((axis) => spots.map((spot) => spot[axis]));
      const margin = 4 + 0.1 * Math.max(Math.max(...xs) - Math.min(...xs), Math.max(...ys) - Math.min(...ys));
      [left, right] = [Math.min(...xs) - margin, Math.max(...xs) + margin];
      [top, bottom] = [Math.min(...ys) - margin, Math.max(...ys) + margin];
    }
    const least = Math.min(LEAST_CELLS_IN_VIEW, this.width);
    const across = Math.max(least, right - left, (bottom - top) * this.aspect);
    return { left: (left + right - across) / 2, top: (top + bottom - across / this.aspect) / 2, across };
  }

  // A character that a preset leaves out stays at the map's very corner.
  #cameAtAll(index, frame) {
    return frame.x[index] > 0;
  }

  #line(from, to, colour, width) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "round" });
    pen.beginPath();
    pen.moveTo(...from);
    pen.lineTo(...to);
    pen.stroke();
  }

  #grave(index, [x, y], size) {
    const colour = `${teamColour(this.cast.characters[index].team)}66`;
    for (const side of [-0.6, 0.6]) {
      this.#line([x - size * 0.6, y - size * side], [x + size * 0.6, y + size * side], colour, 3);
    }
  }

  #attack([who, whom, weapon, landed], at, sizes, share) {
    const width = weapon === "melee" ? sizes[who] * 0.7 : 2;
    this.pen.globalAlpha = (landed ? 0.9 : 0.25) * (1 - share / 2);
    this.#line(at[who], at[whom], teamColour(this.cast.characters[who].team), width);
    this.pen.globalAlpha = 1;
  }

  #body(index, [x, y], size, health) {
    const { pen } = this;
    const { team, max_health } = this.cast.characters[index];
    pen.fillStyle = teamColour(team);
    pen.beginPath();
    pen.arc(x, y, size, 0, 2 * Math.PI);
    pen.fill();
    const half = Math.max(size, 6);
    pen.fillStyle = "#b9c1ce";
    pen.fillRect(x - half, y - size - 6, 2 * half, 4);
    pen.fillStyle = "#1c9a50";
    pen.fillRect(x - half, y - size - 6, (2 * half * health) / max_health, 4);
  }

  // A label climbs above those in `placed`; in a crowd, one that finds no room is left out.
  #label(state, colour, [x, y], size, small, placed) {
    if (!state) return;
    const { pen } = this;
    const height = small ? 12 : 17;
    pen.font = small ? "600 9px system-ui, sans-serif" : "600 12px system-ui, sans-serif";
    const width = pen.measureText(state).width + 8;
    let top = y - size - 8 - height;
    const covered = () =>
      placed.some((box) => Math.abs(box.x - x) < (box.width + width) / 2 && Math.abs(box.top - top) < height);
    for (let climbs = 0; covered(); climbs++, top -= height / 2) {
      if (climbs > (small ? 2 : 8)) return;
    }
    placed.push({ x, top, width });
    pen.fillStyle = colour ?? WALL;
    pen.beginPath();
    pen.roundRect(x - width / 2, top, width, height - 1, 4);
    pen.fill();
    Object.assign(pen, { fillStyle: "#fff", textAlign: "center", textBaseline: "middle" });
    pen.fillText(state, x, top + height / 2);
  }
}

export class Player {
  constructor(host, replay, colours) {
    this.replay = replay;
    this.last = replay.frames.length - 1;
    this.position = 0;
    const canvas = element("canvas", { role: "img", ariaLabel: "The battle" });
    this.stage = new Stage(canvas, replay, colours);
    this.button = element("button", { onclick: () => this.play(!this.playing) });
    this.slider = element("input", { type: "range", max: this.last, ariaLabel: "Time" });
    this.slider.oninput = () => {
      const wanted = Number(this.slider.value);
      this.play(false);
      this.show(wanted);
    };
    const speeds = [0.25, 0.5, 1, 2, 4, 16].map((speed) => new Option(`${speed}×`, speed, speed === 1, speed === 1));
    this.speed = element("select", { ariaLabel: "Speed" }, ...speeds);
    this.clock = element("output");
    this.verdict = element("strong");
    const sides = replay.teams.map(({ name, brain }, team) =>
      element("span", { style: `color: ${teamColour(team)}` }, `● ${name}: ${brain}`),
    );
    host.className = "player";
    host.append(
      element("div", {}, ...sides, this.verdict),
      canvas,
      element("div", {}, this.button, this.slider, this.clock, this.speed),
    );
    new ResizeObserver(() => this.show(this.position)).observe(host);
    this.play(false);
    this.show(0);
    this.#startWhenSeen(canvas);
  }

  play(playing) {
    this.watcher?.disconnect();
    this.playing = playing;
    this.button.textContent = playing ? "Pause" : "Play";
    cancelAnimationFrame(this.request);
    if (!playing) return;
    if (this.position >= this.last) this.position = 0;
    let before;
    const tick = (now) => {
      const seconds = Math.min((now - (before ?? now)) / 1000, 0.25);
      before = now;
      this.show(this.position + seconds * this.speed.value * this.replay.steps_per_second);
      if (this.position < this.last) this.request = requestAnimationFrame(tick);
      else this.play(false);
    };
    this.request = requestAnimationFrame(tick);
  }

  // `position` counts frames, and may lie between two.
  show(position) {
    const { frames, teams, winner, steps_per_second } = this.replay;
    this.position = Math.min(position, this.last);
    const index = Math.floor(this.position);
    const lately = frames.slice(Math.max(0, index - Math.round(SPEECH_SECONDS * steps_per_second)), index + 1);
    const speech = new Map(lately.flatMap((frame) => frame.speech ?? []));
    this.stage.draw(frames[index], frames[Math.min(index + 1, this.last)], this.position - index, speech);
    this.slider.value = index;
    const seconds = (steps) => (steps / steps_per_second).toFixed(1);
    this.clock.textContent = `${seconds(this.position)} / ${seconds(this.last)} s`;
    const verdict = winner === null ? "No winner" : `${teams[winner].name} wins`;
    this.verdict.textContent = index === this.last ? verdict : "";
  }

  #startWhenSeen(canvas) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    this.watcher = new IntersectionObserver(([seen]) => seen.isIntersecting && this.play(true), { threshold: 0.4 });
    this.watcher.observe(canvas);
  }
}
