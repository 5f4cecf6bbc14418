"""Magic: finds the player's number with eight questions. The rules are in handout.md."""


def ask() -> bool:
    """Tell whether the player says that the number is in the list."""
    return input("Is it in the list above? (yes or no): ") == "yes"


def main() -> None:
    """Play one game."""
    print("Think of a number between 1 and 255.")
    print("I will guess the number you are thinking of.")
    total = 0

    # Your work: show each of the eight lists, ask about it, and add to the total.
    ask()

    print("You are thinking of", total)


main()
