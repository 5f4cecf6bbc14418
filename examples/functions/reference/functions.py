def median(a: int, b: int, c: int) -> int:
    return sorted([a, b, c])[1]


def is_palindrome(word: str) -> bool:
    return word == word[::-1]


def mean(numbers: list[int]) -> float:
    return sum(numbers) / len(numbers)


def rotate(numbers: list[int]) -> None:
    if numbers:
        numbers.append(numbers.pop(0))


def stairs(n: int) -> None:
    for stars in range(1, n + 1):
        print("*" * stars)


class Account:
    def __init__(self) -> None:
        self.total = 0

    def deposit(self, amount: int) -> None:
        self.total += amount

    def withdraw(self, amount: int) -> None:
        if amount > self.total:
            raise ValueError("there is too little in the account")
        self.total -= amount

    def balance(self) -> int:
        return self.total
