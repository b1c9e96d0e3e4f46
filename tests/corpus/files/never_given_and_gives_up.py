# expect: error
# says: --file settings.toml
import os
import sys

if not os.path.exists("settings.toml"):
    print("no settings")
    sys.exit(2)
