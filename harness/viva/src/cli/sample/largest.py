first = int(input("First number? "))
# Read the other two numbers, and print the largest.
