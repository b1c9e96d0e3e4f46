# expect: varies
import threading


def save():
    with open("state.txt", "w") as out:
        out.write("saved")


threading.Thread(target=save, daemon=True).start()
