/* Team: Sam Sample */
#include <stdio.h>
#include "fishnet.h"

int hand[13], priority[13];

int main(void) {
    char name[80];
    int m[3];
    printf("Against whom shall I play? ");
    scanf("%79s", name);
    fish_connect(name);
    for (int clock = 1; fish_get_message(m), m[0] != FISH_GAME_OVER; clock++) {
        if (m[0] == FISH_ERROR) return 1;
        if (m[0] == FISH_DEALT || m[0] == FISH_DREW) hand[m[1]]++;
        if (m[0] == FISH_RECEIVED) hand[m[1]] += m[2], priority[m[1]] = -clock;
        if (m[0] == FISH_ASKED) hand[m[1]] -= m[2], priority[m[1]] = clock;
        if (m[0] == FISH_BOOKED) hand[m[1]] -= 4;
        if (m[0] == FISH_YOUR_TURN) {
            int best = -1;
            for (int rank = 0; rank < 13; rank++)
                if (hand[rank] > 0 && (best < 0 || priority[rank] > priority[best])) best = rank;
            fish_request_card(best);
        }
    }
    printf("Game over: %s\n", m[1] > m[2] ? "I won!" : m[1] < m[2] ? "I lost." : "a tie.");
}
