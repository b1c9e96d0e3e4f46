import sys

from oracle.campaign import main

if __name__ == "__main__":
    sys.exit(main())
