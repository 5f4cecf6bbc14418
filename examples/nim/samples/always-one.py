heap = int(input("Heap size? "))
while heap > 0:
    heap -= 1
    print("The computer takes 1, leaving", heap)
    if heap > 0:
        heap -= int(input("Your turn: "))
