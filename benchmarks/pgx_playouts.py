"""The peer for board games: random games of pgx's Connect Four, with jit, vmap and a while loop."""

import json
import time

import jax
import jax.numpy as jnp
import pgx

env = pgx.make("connect_four")


def advance(carry):
    state, key = carry
    key, own = jax.random.split(key)
    odds = jnp.cumsum(state.legal_action_mask)
    return env.step(state, jnp.argmax(odds > jax.random.uniform(own) * odds[-1])), key


def game(key):
    return jax.lax.while_loop(lambda c: ~c[0].terminated, advance, (env.init(key), key))[0].rewards


def rate(batch: int) -> float:
    play, keys = jax.jit(jax.vmap(game)), jax.random.split(jax.random.PRNGKey(0), batch)
    play(keys).block_until_ready()
    times = []
    for _ in range(7):
        started = time.perf_counter()
        play(keys).block_until_ready()
        times.append(time.perf_counter() - started)
    return batch / min(times)


print(json.dumps(max(rate(batch) for batch in (16, 128, 1024, 8192))))
