low, high = 0, 100
print("Think of a number from 0 to 100.")
while low <= high:
    guess = (low + high) // 2
    answer = input(f"Is it {guess}? (yes, larger or smaller): ")
    if answer == "yes":
        print("I got it!")
        break
    if answer == "larger":
        low = guess + 1
    elif answer == "smaller":
        high = guess - 1
