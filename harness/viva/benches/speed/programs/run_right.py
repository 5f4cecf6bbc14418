def longest_run(numbers):
    best = length = 0
    for i, number in enumerate(numbers):
        length = length + 1 if i > 0 and number == numbers[i - 1] else 1
        best = max(best, length)
    return best
