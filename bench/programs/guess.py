low = 0
high = 100
print("Think of a number from 0 to 100.")
while low <= high:
    middle = (low + high) // 2
    answer = input(f"Is it {middle}? Type h if yours is higher, l if lower, c if correct: ")
    if answer == "h":
        low = middle + 1
    if answer == "l":
        high = middle - 1
    if answer == "c":
        print(f"Your number is {middle}.")
        break
