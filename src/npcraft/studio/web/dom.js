// Small parts of pages. Text only ever goes in as text.

import { element } from "./shared/player.js";

export { element };

export const box = (className, ...children) => element("div", { className }, ...children);
export const hint = (...children) => element("p", { className: "hint" }, ...children);
export const heading = (text) => element("h2", {}, text);
export const field = (label, control) => element("label", { className: "field" }, element("span", {}, label), named(control, label));
export const percent = (share) => `${(100 * share).toFixed(1)}%`;
export const count = (number) => number.toLocaleString("en");

export function named(control, label) {
  control.ariaLabel = label;
  return control;
}

// It stays disabled while its work goes on, and a refusal becomes a notice.
export function button(text, work, className = "") {
  const made = element("button", { type: "button", className }, text);
  made.onclick = async () => {
    if (made.ariaBusy === "true") return;
    made.ariaBusy = "true";
    await attempt(work);
    made.ariaBusy = "false";
  };
  return made;
}

export function toggle(text, checked, onchange) {
  const input = element("input", { type: "checkbox", checked, onchange: () => onchange(input.checked) });
  return element("label", { className: "toggle" }, input, text);
}

// `groups` maps a title, or "", to values or [value, text] pairs.
export function select(groups, value) {
  const made = element("select");
  for (const [label, items] of Object.entries(Array.isArray(groups) ? { "": groups } : groups)) {
    const options = items.map((item) => (Array.isArray(item) ? new Option(item[1], item[0]) : new Option(item, item)));
    if (options.length) made.append(...(label ? [element("optgroup", { label }, ...options)] : options));
  }
  if ([...made.options].some((option) => option.value === String(value))) made.value = value;
  return made;
}

export const fileSelect = (files, kind, value) => select({ "In this folder": files[kind], Stock: files[`stock_${kind}`] }, value);

// A row of buttons of which one is chosen.
export function choices(items, chosen, onchange) {
  const row = box("choices");
  row.choose = (value) => {
    row.value = value;
    items.forEach(([own], place) => (row.children[place].ariaPressed = own === value));
  };
  for (const [value, text] of items) {
    row.append(element("button", { type: "button", onclick: () => (row.choose(value), attempt(() => onchange?.(value))) }, text));
  }
  row.choose(chosen);
  return row;
}

export function dot(colour) {
  const made = element("span", { className: "dot" });
  made.style.background = colour;
  return made;
}

// Only for what the server has drawn, with every name escaped.
export function setPicture(host, markup) {
  if (host.markup !== markup) host.innerHTML = host.markup = markup;
}

export function notify(text, className = "") {
  const notices = document.getElementById("notices");
  if (notices.lastChild?.textContent === text) notices.lastChild.remove();
  const notice = box(`notice ${className}`, text);
  notices.append(notice);
  setTimeout(() => notice.remove(), 7000);
}

export async function attempt(work) {
  try {
    return await work();
  } catch (error) {
    if (!error.isRefusal) throw error;
    if (!error.isQuiet) notify(error.message, "bad");
  }
}

// Runs `work` one at a time. Calls that come meanwhile are one more run, with the last arguments.
export function latestOnly(work) {
  let running = null;
  let waiting = null;
  const drain = async () => {
    try {
      while (waiting) {
        const given = waiting;
        waiting = null;
        await Promise.all([attempt(() => work(...given)), new Promise((done) => setTimeout(done, 35))]);
      }
    } finally {
      running = null;
    }
  };
  return (...given) => {
    waiting = given;
    return (running ??= drain());
  };
}

// Calls `work` again and again, until `signal` is aborted.
export async function repeat(milliseconds, signal, work) {
  while (!signal.aborted) {
    await attempt(work);
    await new Promise((done) => setTimeout(done, milliseconds));
  }
}
