#pause import time
sum_ = 0
print("Think of a number between 1 and 255.")
print("I will guess the number you are thinking of.")
for k in range(8):
    row = ""
    for n in range(1, 256):
        if n & 1 << k:
            if len(row) + len(str(n)) + 1 > 80:
                print(row)
                row = ""
            row += str(n) + " "
    print(row)
    #pause time.sleep(1)
    if input("Is it in the list above? (yes or no): ") == "yes":
        sum_ += 1 << k
    print()
print("You are thinking of", sum_)
