# Team: (your names here)
# Helpers: (none)

import fishnet

fishnet.connect(input("Against whom shall I play? "))

# Take messages until the game is over. Keep track of your hand, and answer each
# YOUR_TURN with fishnet.request_card(rank).
message = fishnet.get_message()
print(f"The first message has type {message[0]}.")
