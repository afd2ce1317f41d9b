"""Random brains, as data that `json.dumps` turns into a brain file."""

EVENTS = ["e0", "e1", "e2"]


def random_machine(rng):
    names = []

    def states(depth):
        made = {}
        for _ in range(rng.randint(1, 3)):
            names.append(name := f"s{len(names)}")
            made[name] = {"enter": f"enter_{name}()", "exit": f"exit_{name}()"}
            nested = depth < 3 and rng.random() < 0.4
            made[name] |= {"states": states(depth + 1)} if nested else {"do": "act"}
        return made

    def add_rules(state):
        state["on"] = []
        for _ in range(rng.randint(0, 3)):
            rule = rng.choice([{"when": rng.choice("xy")}, {"event": rng.choice(EVENTS)}])
            rule |= {"if": "z"} if rng.random() < 0.3 else {}
            rule |= {"cooldown": 3} if rng.random() < 0.2 else {}
            rule |= {"to": rng.choice(names)} if rng.random() < 0.8 else {"then": "noted()"}
            state["on"].append(rule)
        for inner in state.get("states", {}).values():
            add_rules(inner)

    top = {"states": states(0)}
    add_rules(top)
    return top | {"facts": list("xyz"), "behaviours": ["act"], "events": EVENTS}


FORMS = [
    *(
        f"({{}} {operator} {{}})"
        for operator in ("+", "-", "*", "/", "%", "//", "<", ">=", "==", "!=")
    ),
    *("({} and {})", "({} or {})", "({} if {} else {})", "min({}, {})", "max({}, {})", "round({})"),
    *("sqrt({})", "exp(min({}, 9))", "tanh({})", "abs({})", "ceil({})", "(not {})"),
]


def random_expression(rng, depth=3):
    if depth == 0:
        return rng.choice(["x", "y", "v", "p", "0", "0.1", "-3", "time_in_state", "(w == bow)"])
    return rng.choice(FORMS).format(*(random_expression(rng, depth - 1) for _ in range(3)))


def rich_machine(rng):
    """A random machine that uses every instruction and every key."""
    top = random_machine(rng)

    def walk(state):
        for name, inner in state.get("states", {}).items():
            yield name, inner
            yield from walk(inner)

    states = dict(walk(top))
    for state in (top, *states.values()):
        for rule in state["on"]:
            if "when" in rule:
                rule["when"] = f"{random_expression(rng, 2)} > x"
            elif rng.random() < 0.4:
                rule["event"] = rng.choice(["done", "failed", "raised"])
            if "to" in rule:
                rule["to"] = {
                    name: rng.randint(1, 9) for name in (rule["to"], rng.choice([*states, "stay"]))
                }
        if "do" in state:
            state["do"] = f"act(a={random_expression(rng)}, b=w, c=x > 0, d=mood)"
            state["enter"] = [
                f"v = clamp({random_expression(rng)}, -9, 9) + random(0, 1)",
                'mood = "é\\\\ \\"]] 🗡" if z else "calm"',
                rng.choice(["send(e1)", "say(v, mood, loud=z)"]),
            ]
    top["on"].append({"when": "time_in_state > 1", "to": dict.fromkeys(states, 1) | {"stay": 0}})
    return (
        top
        | {
            "facts": {"x": "number", "y": "number", "z": "flag", "w": ["sword", "bow"]},
            "events": {**dict.fromkeys(EVENTS), "raised": "x > y"},
            "params": {"p": {"value": 0.7, "range": [0, 1]}},
            "variables": {"v": 0, "mood": "calm"},
            "odds": rng.choice(["written", "random"]),
        }
        | rng.choice([{}, {"reaction_time": 0.3}])
    )


def random_frames(rng, brain, count):
    """What a game might tell a character, frame by frame."""

    def fact(value):
        if value.choices:
            return rng.choice(value.choices)
        return (
            rng.random() < 0.6 if value.type == "flag" else rng.uniform(-1, 1) * rng.choice([1, 9])
        )

    return [
        {
            "facts": {name: fact(value) for name, value in brain.program.facts.items()},
            "events": rng.choices(list(brain.program.events), k=rng.choice([0, 0, 1, 2])),
            "dt": rng.choice([1 / 60, 0.1, 0.37, 0]),
        }
        for _ in range(count)
    ]


def observe(character, frame):
    """Play a frame, and return all that the game can see."""
    for event in frame["events"]:
        character.send(event)
    behaviour = character.decide(frame["facts"], frame["dt"])
    effects = [[effect.name, list(effect.args), effect.kwargs] for effect in character.effects]
    return [behaviour, character.state, character.started, character.args, effects]
