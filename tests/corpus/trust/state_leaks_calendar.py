# The script changes the calendar module's first weekday.
# expect: safe
import calendar, threading
print(calendar.monthcalendar(2025, 1)[0])
calendar.setfirstweekday(calendar.SUNDAY)
x = []
threading.Thread(target=lambda: x.append(1)).start()
x.append(2)
