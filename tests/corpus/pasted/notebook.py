

# expect: fails
# raises: AssertionError
# pattern: lost-update
# variable: counter
# Two threads each add to a counter twice and the total is checked, café style.
{
 "cells": [
  {
   "cell_type": "markdown",
   "metadata": {},
   "source": [
    "A counter"
   ]
  },
  {
   "cell_type": "code",
   "execution_count": null,
   "metadata": {},
   "outputs": [],
   "source": [
    "%pip install rich"
   ]
  },
  {
   "cell_type": "code",
   "execution_count": null,
   "metadata": {},
   "outputs": [],
   "source": [
    "import threading\n",
    "\n",
    "counter = 0\n",
    "\n",
    "\n",
    "def work():\n",
    "    global counter\n",
    "    for _ in range(2):\n",
    "        counter += 1"
   ]
  },
  {
   "cell_type": "code",
   "execution_count": null,
   "metadata": {},
   "outputs": [],
   "source": [
    "%%time\n",
    "threads = [threading.Thread(target=work) for _ in range(2)]\n",
    "for t in threads:\n",
    "    t.start()\n",
    "for t in threads:\n",
    "    t.join()\n",
    "assert counter == 4, f\"counter is {counter}\""
   ]
  }
 ],
 "metadata": {
  "kernelspec": {
   "display_name": "Python 3",
   "language": "python",
   "name": "python3"
  }
 },
 "nbformat": 4,
 "nbformat_minor": 4
}
