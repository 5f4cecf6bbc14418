count = int(input())
passed = 0
total = 0
for i in range(count):
    score = int(input())
    if score >= 5:
        passed += 1
        total += score
print("Passed:", passed)
print("Their total:", total)
