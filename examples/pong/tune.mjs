// Lets npcraft play Pong: a brain and a seed come in on a line, and a score goes out.
//
//   npcraft export paddle.yaml --to javascript --out shipped
//   npcraft evolve paddle.yaml --command "node tune.mjs"

import { createInterface } from "node:readline";
import { play } from "./pong.mjs";
import { Brain } from "./shipped/npcraft.mjs";

for await (const line of createInterface({ input: process.stdin })) {
  const { brain, seed } = JSON.parse(line);
  console.log(JSON.stringify(play(new Brain(brain), seed)));
}
