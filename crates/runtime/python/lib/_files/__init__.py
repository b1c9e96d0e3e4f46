"""`open` and the file functions of `os`, on the disk in memory.

The disk holds all that can change, even a file object's buffers, and reports each use of it. So the
objects here never change once they are made, and need no tracking of their own.
"""
