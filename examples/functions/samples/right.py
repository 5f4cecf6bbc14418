seen = []


def median(x, y, z):
    print("debug", x, y, z)
    return x + y + z - max(x, y, z) - min(x, y, z)


def isPalindrome(s):
    return len(s) < 2 or s[0] == s[-1] and isPalindrome(s[1:-1])


def mean(xs):
    for x in xs:
        seen.append(x)
    return sum(seen) / len(seen)


def rotate(xs):
    xs[:] = xs[1:] + xs[:1]
    return xs


def stairs(n):
    for i in range(n):
        print("*" * (i + 1) + " ")


class Account:
    money = 0

    def deposit(self, x):
        self.money += x

    def withdraw(self, x):
        assert x <= self.money
        self.money -= x

    def balance(self):
        return self.money


print(mean([1, 2, 3]))
while True:
    s = input("Word? ")
    print(isPalindrome(s))
