# A global is finalised when the script ends.
# expect: safe
# outcomes: ["closed"]
class Log:
    def __del__(self):
        print("closed")


log = Log()
