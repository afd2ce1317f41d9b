import json
from pathlib import Path

from generators import observe
from npcraft_runtime import Difficulty, load_brain

job, brain = json.loads(Path("job.json").read_text()), load_brain("brain.json")
character, seen = brain.spawn(job["seed"]), []
for number, frame in enumerate(job["frames"]):
    if number == job["handover"]:
        character = brain.restore(job["saved"])
    elif number % 97 == 96:
        character = brain.restore(json.loads(json.dumps(character.save())))
    seen.append(observe(character, frame))
faults = []
for facts in job["bad_facts"]:
    try:
        character.decide(facts, 0)
    except ValueError as error:
        faults.append(str(error))
difficulty = Difficulty("abc")
levels = [difficulty.record(won) for won in job["rounds"]]
print(json.dumps([seen, character.save(), character.seconds, faults, levels]))
