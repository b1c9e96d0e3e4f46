# expect: fails
# raises: FileNotFoundError
# The script had this file, so it is to blame.
import os

open("notes.txt", "w").close()
os.remove("notes.txt")
open("notes.txt")
