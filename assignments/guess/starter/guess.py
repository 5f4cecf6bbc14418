"""Finds the number from 0 to 100 that the player is thinking of."""


def main() -> None:
    print("Think of a number from 0 to 100.")

    # Turn this one guess into a binary search.
    guess = 50
    answer = input(f"Is it {guess}? (yes, larger or smaller): ")
    print(f"You said {answer}.")


main()
