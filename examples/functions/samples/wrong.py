def median(a, b, c):
    if a < b < c or c < b < a:
        return b
    if b < a < c or c < a < b:
        return a
    return c


def is_palindrome(word):
    return word[:1] == word[-1:]


def mean(numbers):
    print(sum(numbers) / len(numbers))


def rotate(numbers):
    numbers = numbers[1:] + numbers[:1]


def stairs(n):
    for i in range(n):
        print("*" * i)


class Account:
    def __init__(self):
        self.total = 0

    def deposit(self, amount):
        self.total = amount

    def withdraw(self, amount):
        self.total -= amount

    def balance(self):
        return self.total
