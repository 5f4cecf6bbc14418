/* The Go Fish library, for C and C++. Compile fishnet.c with your program.
 *
 * FISH_SERVER holds the server's HOST:PORT, and FISH_NAME your own name. The grader uses its
 * own copy of both files, so changes to them do not count. */
#ifndef FISHNET_H
#define FISHNET_H

#ifdef __cplusplus
extern "C" {
#endif

/* The types of message. The handout says what follows each. */
enum {
    FISH_GAME_OVER = 0,
    FISH_YOUR_TURN = 1,
    FISH_DEALT = 2,
    FISH_RECEIVED = 3,
    FISH_DREW = 4,
    FISH_ASKED = 5,
    FISH_OPPONENT_DREW = 6,
    FISH_BOOKED = 7,
    FISH_OPPONENT_BOOKED = 8,
    FISH_ERROR = 9
};

/* Starts a game against the client or built-in player of this name. */
void fish_connect(const char *name);

/* Waits for the next message. message[0] is its type, and unused numbers are 0. */
void fish_get_message(int message[3]);

/* Asks the opponent for a rank. Call it once after each FISH_YOUR_TURN. */
void fish_request_card(int rank);

#ifdef __cplusplus
}
#endif

#endif
