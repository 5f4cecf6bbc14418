"""The teacher's solution. Students never get this folder."""

number: int = int(input("Number: "))
print("Twice that is", number * 2)
