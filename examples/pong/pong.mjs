// Pong, to three points. The right paddle has a brain.

export const WIDTH = 640, HEIGHT = 400, PADDLE = 70, DT = 1 / 60;
const PADDLE_SPEED = 240, SERVE_SPEED = 380;

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

function dice(seed) {
  let state = ((seed * 7919) % 2147483646) + 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

export class Pong {
  constructor(brain, seed) {
    Object.assign(this, { mind: brain.spawn(seed), random: dice(seed), slip: 0 });
    Object.assign(this, { left: HEIGHT / 2, right: HEIGHT / 2, playerPoints: 0, brainPoints: 0 });
    this.#serve();
  }

  get over() { return Math.max(this.playerPoints, this.brainPoints) >= 3; }

  // Where the ball will cross the edge that it is flying to.
  landing() {
    const { x, y, dx, dy } = this.ball;
    const unfolded = Math.abs(y + (dy * ((dx > 0 ? WIDTH : 0) - x)) / dx) % (2 * HEIGHT);
    return HEIGHT - Math.abs(HEIGHT - unfolded);
  }

  // `wanted` is where the player wants the left paddle.
  step(wanted) {
    const slide = (from, to) => from + clamp(to - from, -PADDLE_SPEED * DT, PADDLE_SPEED * DT);
    this.left = slide(this.left, wanted);
    this.right = slide(this.right, this.#brainsAim());
    const { ball } = this;
    ball.x += ball.dx * DT;
    ball.y += ball.dy * DT;
    if (ball.y < 0 || ball.y > HEIGHT) ball.dy = Math.abs(ball.dy) * Math.sign(HEIGHT / 2 - ball.y);
    if (ball.x > 0 && ball.x < WIDTH) return;
    const offset = (ball.y - (ball.dx > 0 ? this.right : this.left)) / (PADDLE / 2 + 6);
    if (Math.abs(offset) <= 1) {
      Object.assign(ball, { x: clamp(ball.x, 1, WIDTH - 1), dx: -1.08 * ball.dx, dy: 420 * offset });
    } else {
      this[ball.dx > 0 ? "playerPoints" : "brainPoints"] += 1;
      this.#serve();
    }
  }

  #brainsAim() {
    const { ball, mind } = this;
    const behaviour = mind.decide({ incoming: ball.dx > 0, ball_distance: WIDTH - ball.x }, DT);
    if (mind.started) this.slip = (2 * this.random() - 1) * (mind.args.error ?? 0);
    if (behaviour === "follow") return ball.y + this.slip;
    if (behaviour === "predict") return this.landing() + this.slip;
    return behaviour === "centre" ? HEIGHT / 2 : this.right;
  }

  #serve() {
    const dx = this.random() < 0.5 ? SERVE_SPEED : -SERVE_SPEED;
    this.ball = { x: WIDTH / 2, y: HEIGHT / 2, dx, dy: 300 * (this.random() - 0.5) };
  }
}

// One game against a stand-in for the player, who misjudges each ball a little.
export function play(brain, seed) {
  const game = new Pong(brain, seed), random = dice(seed + 1);
  let slip = 0, heading = 0;
  while (!game.over) {
    if (heading !== game.ball.dx) [heading, slip] = [game.ball.dx, 110 * (random() - 0.5)];
    game.step(heading < 0 ? game.landing() + slip : HEIGHT / 2);
  }
  return { score: game.brainPoints - game.playerPoints, seconds: game.mind.seconds };
}
