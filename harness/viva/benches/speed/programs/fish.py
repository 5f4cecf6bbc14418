# Team: Sam Sample
import fishnet

hand, priority, clock = [0] * 13, [0] * 13, 0
fishnet.connect(input("Against whom shall I play? "))
while (m := fishnet.get_message())[0] != fishnet.GAME_OVER:
    clock += 1
    if m[0] == fishnet.ERROR:
        raise SystemExit(1)
    if m[0] in (fishnet.DEALT, fishnet.DREW):
        hand[m[1]] += 1
    if m[0] == fishnet.RECEIVED:
        hand[m[1]] += m[2]
        priority[m[1]] = -clock
    if m[0] == fishnet.ASKED:
        hand[m[1]] -= m[2]
        priority[m[1]] = clock
    if m[0] == fishnet.BOOKED:
        hand[m[1]] -= 4
    if m[0] == fishnet.YOUR_TURN:
        fishnet.request_card(max((r for r in range(13) if hand[r]), key=lambda r: priority[r]))
print("Game over:", "I won!" if m[1] > m[2] else "I lost." if m[1] < m[2] else "a tie.")
