# expect: error
# says: 64 MB
# line: 6
with open("zeros", "wb") as out:
    while True:
        out.write(bytes(1_000_000))
