heap = int(input())
while heap > 0:
    print("take", heap % 4)
    heap -= heap % 4
    if heap > 0:
        heap -= int(input())
