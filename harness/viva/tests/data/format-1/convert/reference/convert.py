print(round(float(input("Celsius? ")) * 1.8 + 32, 1))
