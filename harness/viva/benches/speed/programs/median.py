numbers = sorted(int(input(f"Number {i}: ")) for i in (1, 2, 3))
print("The median is", numbers[1])
