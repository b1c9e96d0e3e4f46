# expect: varies
# outcomes: ["{\"a\": 1}", "{\"a\": 1, \"b\": 2}"]
import json
import threading

state = {"a": 1}
threading.Thread(target=state.update, kwargs={"b": 2}).start()
print(json.dumps(state))
