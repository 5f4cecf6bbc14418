print(round(32 + float(input("C: ")) * 9 / 5, 1))
