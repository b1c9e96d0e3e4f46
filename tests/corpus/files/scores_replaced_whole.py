# expect: varies
# pattern: lost-update
# variable: scores.json
# Nobody sees half a file, but an update is lost. Only the file that is left shows it.
import json
import os
import threading

with open("scores.json", "w") as out:
    json.dump({}, out)


def record(player):
    with open("scores.json") as source:
        scores = json.load(source)
    scores[f"player {player}"] = 10
    with open(f"scores.{player}", "w") as out:
        json.dump(scores, out, sort_keys=True)
    os.replace(f"scores.{player}", "scores.json")


threads = [threading.Thread(target=record, args=(n,)) for n in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
