c = int(input("How warm is it? "))
print("Fahrenheit:", c * 1.8 + 32)
