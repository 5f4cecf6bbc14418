heap = int(input())
while heap > 0:
    take = max(heap % 3, 1)
    print("take", take)
    heap -= take
    if heap > 0:
        heap -= int(input())
