// A map to draw on, with the paths that three methods find across it.

import { attempt, box, button, choices, count, dot, element, field, hint, latestOnly, select, toggle } from "./dom.js";
import { link } from "./link.js";

const METHODS = { grid: "#cc3311", waypoints: "#0077bb", mesh: "#009988" };
const KINDS = { wall: [0, "#3a4356"], floor: [1, "#eef1f6"], mud: [2, "#d3b27c"] };
const HANDLE = 9; // pixels

export async function showPaths(host, signal) {
  const files = await link.ask("files");
  const choice = select({ Maps: files.map, Scenarios: [...files.scenario, ...files.stock_scenario] }, "ruins");
  const walls = element("input", { placeholder: "Only if it is not evident" });
  const radius = element("input", { type: "number", min: 0, max: 5, step: 0.1, value: 0.3 });
  const canvas = element("canvas", { role: "img", ariaLabel: "The map" });
  const results = box("results", hint("Finding paths. The first time, that takes a while."));
  const board = new Board(canvas);
  const strokes = [];
  const find = latestOnly(async () => {
    while (strokes.length) await link.ask("paint", strokes.shift());
    const [start, goal] = board.ends;
    const found = await link.ask("paths", { start, goal, radius: Number(radius.value) });
    for (const [method, route] of Object.entries(found)) board.routes[method] = { lines: board.routes[method]?.lines, ...route };
    results.replaceChildren(...Object.entries(found).map(([method, route]) => result(method, route)));
    board.paint();
  });
  const open = async () => {
    board.load(await link.ask("open_map", { name: choice.value, walls: walls.value }));
    strokes.length = 0;
    find();
  };
  const tools = choices([["wall", "Wall"], ["mud", "Mud"], ["floor", "Floor"]], "wall");
  board.onmove = find;
  board.onstroke = (cells) => {
    board.fill(cells, tools.value);
    if (strokes.at(-1)?.kind === tools.value) strokes.at(-1).cells.push(...cells);
    else strokes.push({ cells, kind: tools.value });
    find();
  };
  choice.onchange = walls.onchange = () => attempt(open);
  radius.onchange = () => find();
  const lines = ["waypoints", "mesh"].map((method) => toggle(`Show the ${method}`, false, (on) => ((board.shown[method] = on), board.paint())));
  host.className = "room alone";
  host.append(
    box("card arena", box("stage map", canvas), box("options", ...lines)),
    box(
      "card panel",
      box("fields", field("Map", choice), field("Wall layer", walls), field("Radius on the mesh", radius)),
      box("together", tools, button("Reset", open, "quiet")),
      hint("Draw on the map, and drag the start and the goal. Mud costs four times as much; a mesh knows only walls. No file is changed."),
      results,
    ),
  );
  const watcher = new ResizeObserver(() => board.paint());
  watcher.observe(canvas);
  signal.addEventListener("abort", () => watcher.disconnect());
  await open();
}

function result(method, route) {
  const name = box("line", dot(METHODS[method]), element("strong", {}, method));
  if (route.trouble) return box("result", name, hint(`No path: ${route.trouble}.`));
  const figures = { Length: route.length.toFixed(1), Cost: route.cost.toFixed(1), Turns: route.turns, Nodes: count(route.nodes), Searched: count(route.searched), Time: `${count(Math.round(route.seconds * 1e6))} µs` };
  return box("result", name, element("dl", {}, ...Object.entries(figures).map(([what, figure]) => box("", element("dt", {}, what), element("dd", {}, figure)))));
}

class Board {
  shown = {};
  routes = {};

  constructor(canvas) {
    this.canvas = canvas;
    let [held, last] = [];
    const cellOf = ({ offsetX, offsetY }) => [[offsetX, this.width], [offsetY, this.height]].map(([at, size]) => Math.max(0, Math.min(size - 1, Math.floor(at / this.scale))));
    canvas.onpointerdown = (event) => {
      if (!this.ground) return;
      const reach = Math.max(2 * HANDLE, this.scale / 2);
      held = this.ends.findIndex(([x, y]) => Math.hypot((x + 0.5) * this.scale - event.offsetX, (y + 0.5) * this.scale - event.offsetY) < reach);
      last = cellOf(event);
      canvas.setPointerCapture(event.pointerId);
      canvas.onpointermove(event);
    };
    canvas.onpointermove = (event) => {
      if (!last) return;
      const cell = cellOf(event);
      if (held >= 0) {
        this.ends[held] = cell;
        this.onmove();
      } else this.onstroke(this.#between(last, cell));
      last = cell;
      this.paint();
    };
    canvas.onpointerup = canvas.onpointercancel = () => (last = null);
  }

  get scale() {
    return this.canvas.clientWidth / this.width;
  }

  load({ width, height, kinds, ends }) {
    Object.assign(this, { width, height, ends, routes: {}, ground: element("canvas", { width, height }) });
    this.canvas.style.setProperty("--aspect", width / height);
    const [codes, pen] = [atob(kinds), this.ground.getContext("2d")];
    const image = pen.createImageData(width, height);
    const colours = Object.values(KINDS).map(([, colour]) => [...colour.match(/\w\w/g).map((pair) => parseInt(pair, 16)), 255]);
    for (let cell = 0; cell < codes.length; cell++) image.data.set(colours[codes.charCodeAt(cell)], 4 * cell);
    pen.putImageData(image, 0, 0);
    this.paint();
  }

  fill(cells, kind) {
    const pen = this.ground.getContext("2d");
    pen.fillStyle = KINDS[kind][1];
    for (const [x, y] of cells) pen.fillRect(x, y, 1, 1);
  }

  paint() {
    if (!this.ground) return;
    const { canvas, scale } = this;
    Object.assign(canvas, { width: this.width * scale * devicePixelRatio, height: this.height * scale * devicePixelRatio });
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { imageSmoothingEnabled: scale < 1, lineJoin: "round", textAlign: "center", textBaseline: "middle", font: "700 11px system-ui" });
    pen.drawImage(this.ground, 0, 0, this.width * scale, this.height * scale);
    const stroke = (lines, strokeStyle, lineWidth) => {
      pen.beginPath();
      for (const line of lines) line.forEach(([x, y], n) => pen[n ? "lineTo" : "moveTo"](x * scale, y * scale));
      Object.assign(pen, { strokeStyle, lineWidth }).stroke();
    };
    for (const [method, { lines }] of Object.entries(this.routes)) if (this.shown[method]) stroke(lines ?? [], `${METHODS[method]}55`, 1);
    Object.entries(this.routes).forEach(([method, { points }], n) => stroke([points], METHODS[method], 5 - 1.4 * n));
    this.ends.forEach(([x, y], n) => {
      const at = [(x + 0.5) * scale, (y + 0.5) * scale];
      pen.beginPath();
      pen.arc(...at, HANDLE, 0, 2 * Math.PI);
      Object.assign(pen, { fillStyle: "#f5b83d", strokeStyle: "#1c2330", lineWidth: 2 }).fill();
      pen.stroke();
      Object.assign(pen, { fillStyle: "#1c2330" }).fillText("SG"[n], at[0], at[1] + 1);
    });
  }

  // The cells under a stroke, with a brush that is wider where cells are tiny.
  #between([x0, y0], [x1, y1]) {
    const [steps, reach, cells] = [Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0), 1), Math.floor(4 / this.scale), new Map()];
    for (let step = 0; step <= steps; step++) {
      const [x, y] = [Math.round(x0 + ((x1 - x0) * step) / steps), Math.round(y0 + ((y1 - y0) * step) / steps)];
      for (let cx = Math.max(0, x - reach); cx <= Math.min(this.width - 1, x + reach); cx++) {
        for (let cy = Math.max(0, y - reach); cy <= Math.min(this.height - 1, y + reach); cy++) cells.set(cy * this.width + cx, [cx, cy]);
      }
    }
    return [...cells.values()];
  }
}
