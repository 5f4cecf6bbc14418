number = int(input("Give me a number: "))
print("Doubled:", number + 2)
