for _ in range(int(input())):
    first, last = map(int, input().split())
    print((first + last - 1) * (last - first) // 2)
