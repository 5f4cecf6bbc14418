c = float(input())
print(c, "C =", c * 9 // 5 + 32, "F")
