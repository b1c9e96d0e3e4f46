# A function's attribute is read through a bound method while a thread changes it.
# expect: varies
import threading
class Api:
    def get(self):
        Api.get.calls += 1
    get.calls = 0
api = Api()
threading.Thread(target=api.get).start()
print(api.get.calls)
