for _ in range(int(input())):
    first, last = map(int, input().split())
    print((first + last) * (last - first + 1) // 2)
