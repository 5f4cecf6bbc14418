print(round(int(float(input("C: "))) * 1.8 + 32, 1))
