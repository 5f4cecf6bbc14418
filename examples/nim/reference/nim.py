"""Plays Nim by leaving a multiple of four stones whenever it can."""

heap: int = int(input("Stones: "))
while True:
    move = heap % 4 or 1
    heap -= move
    print("I take", move)
    if heap == 0:
        print("I win")
        break
    heap -= int(input("You take: "))
    if heap == 0:
        print("You win")
        break
