# expect: error
# says: the folder reports
with open("reports/today.txt", "w") as out:
    out.write("quiet")
