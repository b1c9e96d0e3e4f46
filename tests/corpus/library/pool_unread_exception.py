# expect: fails
# raises: ZeroDivisionError
from concurrent.futures import ThreadPoolExecutor

ThreadPoolExecutor().submit(divmod, 1, 0)
