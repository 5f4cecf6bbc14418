def longest_run(numbers):
    best = length = min(len(numbers), 1)
    for i in range(1, len(numbers)):
        if numbers[i] == numbers[i - 1]:
            length += 1
        best = max(best, length)
    return best
