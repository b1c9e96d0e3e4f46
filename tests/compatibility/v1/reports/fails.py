# A deposit and a withdrawal, at the same time.
import threading


class Account:
    def __init__(self, balance):
        self.balance = balance

    def deposit(self, amount):
        seen = self.balance
        self.balance = seen + amount

    def withdraw(self, amount):
        seen = self.balance
        self.balance = seen - amount


alice = Account(100)
salary = threading.Thread(target=alice.deposit, args=(50,))
rent = threading.Thread(target=alice.withdraw, args=(30,))
salary.start()
rent.start()
salary.join()
rent.join()

assert alice.balance == 120
