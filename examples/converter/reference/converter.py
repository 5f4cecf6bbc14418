"""Turns degrees Celsius into degrees Fahrenheit."""

celsius: float = float(input("Celsius: "))
print(f"That is {celsius * 9 / 5 + 32:.2f} F")
