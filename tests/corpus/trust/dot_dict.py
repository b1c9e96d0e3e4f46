# A dict whose __getattr__ is dict.get is read while a thread updates it.
# expect: varies
import threading
class Config(dict):
    __getattr__ = dict.get
config = Config(debug=False)
threading.Thread(target=lambda: config.update(debug=True)).start()
print(config.debug)
