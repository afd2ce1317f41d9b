"""The peer for battles: JaxMARL's SMAX 2s3z, with random actions, jit, vmap and scan."""

import json
import time

import jax
import jax.numpy as jnp
from jaxmarl import make
from jaxmarl.environments.smax import map_name_to_scenario

STEPS = 200

env = make("SMAX", scenario=map_name_to_scenario("2s3z"))


def advance(state, key):
    action_key, step_key = jax.random.split(key)
    keys = jax.random.split(action_key, env.num_agents)
    actions = {
        name: env.action_space(name).sample(k) for name, k in zip(env.agents, keys, strict=True)
    }
    observations, state, *_ = env.step(step_key, state, actions)
    return state, sum(jnp.sum(observations[name]) for name in env.agents)


def episode(key):
    return jax.lax.scan(advance, env.reset(key)[1], jax.random.split(key, STEPS))[1].sum()


def rate(batch: int) -> float:
    play, keys = jax.jit(jax.vmap(episode)), jax.random.split(jax.random.PRNGKey(0), batch)
    play(keys).block_until_ready()
    times = []
    for _ in range(5):
        started = time.perf_counter()
        play(keys).block_until_ready()
        times.append(time.perf_counter() - started)
    return batch * STEPS * int(env.num_agents) / min(times)


print(json.dumps(max(rate(batch) for batch in (16, 128))))
