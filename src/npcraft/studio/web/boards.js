// The stock board games: a menu, and a board to click.

import { attempt, box, button, choices, count, element, field, heading, hint, latestOnly, toggle } from "./dom.js";
import { link } from "./link.js";

const GAMES = {
  tictactoe: ["Tic-tac-toe", "Three in a row, on 3×3."],
  threewins: ["Three Wins", "Stones drop. Three in a row, on 4×4."],
  connect4: ["Connect Four", "Stones drop. Four in a row, on 7×6."],
  sogo: ["Sogo", "Stones drop onto 16 pegs. Four in a row in any direction, also across levels."],
};
const chosen = { game: "connect4", level: "normal", names: ["You", "Friend"] };

export function showBoards(host) {
  const about = hint(GAMES[chosen.game][1]);
  const names = chosen.names.map((value, n) => element("input", { value, maxLength: 24, oninput: ({ target }) => (chosen.names[n] = target.value) }));
  const second = field("The other's name", names[1]);
  second.hidden = chosen.level !== null;
  const games = choices(Object.entries(GAMES).map(([key, [name]]) => [key, name]), chosen.game, (game) => (about.textContent = GAMES[(chosen.game = game)][1]));
  const levels = choices([["easy", "Easy"], ["normal", "Normal"], ["hard", "Hard"], [null, "Another person"]], chosen.level, (level) => (second.hidden = (chosen.level = level) !== null));
  host.replaceChildren(
    box(
      "card narrow centred",
      heading("Board games"),
      hint("The computer was told only the rules. It taught itself the rest, and goes on learning from you."),
      element("h3", {}, "Game"), games, about,
      element("h3", {}, "Opponent"), levels,
      box("fields", field("Your name", names[0]), second),
      button("Play", () => showTable(host), "primary"),
    ),
  );
}

async function showTable(host) {
  const { game, level } = chosen;
  const names = [chosen.names[0] || "You", level ? `Computer (${level})` : chosen.names[1] || "Friend"];
  const score = [0, 0, 0];
  const [tally, board, learnt] = [box("score"), box(`board ${game}`), hint()];
  const status = element("strong", { role: "status", className: "turn" });
  let [view, before, opinions, wantsOpinions, round] = [null, null, {}, false, -1];
  const personOf = (player) => (player - 1 + round) % 2; // they take turns to begin

  const draw = () => {
    tally.replaceChildren(...[...names, "Drawn"].map((name, n) => box("side", ...(n < 2 ? [box(`stone of-${n}`)] : []), name, element("b", {}, score[n]))));
    if (!view) return board.replaceChildren();
    const turn = view.computers_turn ? "The computer is thinking…" : `To move: ${names[personOf(view.player)]}`;
    status.textContent = view.over ? (view.winner ? `Winner: ${names[personOf(view.winner)]}` : "A draw") : turn;
    const focused = [...board.children].indexOf(document.activeElement);
    const moves = view.drops ? view.cells.length / view.shape[0] : view.cells.length;
    board.style.setProperty("--columns", view.shape.at(-1));
    board.replaceChildren(...Array.from({ length: moves }, (_, move) => spot(move, moves)));
    board.children[focused]?.focus();
  };

  const spot = (move, moves) => {
    const stones = [];
    for (let cell = move; cell < view.cells.length; cell += moves) {
      const owner = view.cells[cell];
      stones.push(box(`stone ${owner ? `of-${personOf(owner)}` : ""} ${before && owner !== before[cell] ? "latest" : ""}`));
    }
    const worth = opinions[move];
    const opinion = element("small", { className: worth > 0.1 ? "good" : worth < -0.1 ? "poor" : "" }, worth === undefined ? "" : `${worth > 0 ? "+" : ""}${worth.toFixed(2)}`);
    const ariaLabel = `${view.drops ? (view.shape.length > 2 ? "Peg" : "Column") : "Square"} ${move + 1}`;
    const onclick = () => attempt(() => advance("board_move", { move }));
    return element("button", { ariaLabel, onclick, disabled: view.computers_turn || !view.legal.includes(move) }, ...stones, opinion);
  };

  const advise = latestOnly(async () => {
    const asked = view;
    if (!wantsOpinions || !view || view.over || view.computers_turn) return;
    const found = await link.ask("board_opinions");
    if (asked === view && wantsOpinions) (opinions = found), draw();
  });

  const advance = async (request, given) => {
    const own = round;
    for (const each of board.children) each.disabled = true;
    const next = await link.ask(request, given);
    if (own !== round || !board.isConnected) return;
    [before, view, opinions] = [view?.cells, next, {}];
    if (next.learnt) learnt.textContent = `It has played ${count(next.learnt.games)} games against itself, and ${count(next.learnt.games_seen)} against people.`;
    if (view.over) score[view.winner ? personOf(view.winner) : 2]++;
    draw();
    advise();
    if (view.computers_turn) await advance("board_reply");
  };

  const newGame = () => {
    [view, round] = [null, round + 1];
    status.textContent = level ? "Getting ready. For its first game, the computer has to teach itself…" : "Getting ready…";
    draw();
    attempt(() => advance("board_start", { game, level, its_seat: 2 - (round % 2) }));
  };
  const advice = toggle("What the computer thinks of each move", false, (on) => (([wantsOpinions, opinions] = [on, {}]), draw(), advise()));
  const buttons = box("together", button("New game", newGame, "primary"), button("Back to the menu", () => showBoards(host)));
  host.replaceChildren(box("card narrow centred table", element("h1", {}, GAMES[game][0]), tally, status, board, advice, buttons, learnt));
  newGame();
}
