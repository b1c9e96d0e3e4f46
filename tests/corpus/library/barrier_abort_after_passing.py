# expect: fails
# raises: BrokenBarrierError
# An abort still reaches a thread that was released but has not woken.
import threading

barrier = threading.Barrier(2)
threading.Thread(target=barrier.wait).start()
barrier.wait()
barrier.abort()
