export type Plain = number | boolean | string;

export interface Effect {
  name: string;
  args: Plain[];
  kwargs: Record<string, Plain>;
}

export interface SavedCharacter {
  format: number;
  state: string;
  values: Record<string, Plain>;
}

export class Character {
  private constructor();
  /** The behaviour to do now. `dt` is the game's seconds since the last decision. */
  decide(facts: Record<string, Plain>, dt: number): string;
  /** One occurrence of an event, for the next decision. */
  send(event: string): void;
  /** The behaviour has ended. */
  finish(success?: boolean): void;
  save(): SavedCharacter;
  readonly state: string | null;
  readonly behaviour: string | null;
  /** The behaviour began anew in the latest decision. */
  readonly started: boolean;
  readonly args: Record<string, Plain>;
  readonly effects: Effect[];
  readonly params: Record<string, Plain>;
  readonly variables: Record<string, Plain>;
  /** The time spent in each behaviour. */
  readonly seconds: Record<string, number>;
}

export class Brain {
  /** `data` is the parsed JSON of an exported brain. */
  constructor(data: object);
  readonly name: string;
  spawn(seed?: number): Character;
  restore(saved: SavedCharacter): Character;
}

/** Moves between levels, easiest first, as the real player wins and loses. */
export class Difficulty<Level> {
  constructor(levels: Level[], options?: { start?: number; winsToRise?: number; lossesToFall?: number });
  index: number;
  streak: number;
  readonly level: Level;
  record(playerWon: boolean): Level;
}
