# One thread warns while another changes the filters.
# expect: fails
# raises: UserWarning
import threading, warnings
warnings.simplefilter("ignore")
t = threading.Thread(target=lambda: warnings.warn("old"))
t.start()
t2 = threading.Thread(target=lambda: warnings.simplefilter("error"))
t2.start()
