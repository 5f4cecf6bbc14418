/* The Go Fish library: see fishnet.h. This file compiles as C and as C++. */
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif

#include "fishnet.h"

#include <ctype.h>
#include <netdb.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { DISCONNECTED = 4, LONGEST_LINE = 4096 };

static const char *pipes;
static FILE *up, *down;
static int messages_read, owes_request, over;

static const char *setting(const char *variable, const char *otherwise) {
    const char *value = getenv(variable);
    return value && *value ? value : otherwise;
}

static void quit(const char *sentence) {
    fprintf(stderr, "%s\n", sentence);
    exit(1);
}

static void dial(const char *address) {
    char host[LONGEST_LINE];
    struct addrinfo wanted, *found, *each;
    const char *colon = strrchr(address, ':');
    int length = (int)(colon ? (size_t)(colon - address) : strlen(address));
    int bracket = address[0] == '[';
    snprintf(host, sizeof host, "%.*s", length - 2 * bracket, address + bracket);
    memset(&wanted, 0, sizeof wanted);
    wanted.ai_socktype = SOCK_STREAM;
    if (getaddrinfo(host, colon ? colon + 1 : "7452", &wanted, &found) != 0) {
        return;
    }
    for (each = found; each && !down; each = each->ai_next) {
        int fd = socket(each->ai_family, each->ai_socktype, each->ai_protocol);
        if (connect(fd, each->ai_addr, each->ai_addrlen) == 0) {
            up = fdopen(dup(fd), "w");
            down = fdopen(fd, "r");
        } else {
            close(fd);
        }
    }
    freeaddrinfo(found);
}

static FILE *open_pipe(const char *name, const char *mode) {
    char path[LONGEST_LINE];
    snprintf(path, sizeof path, "%s/%s", pipes, name);
    return fopen(path, mode);
}

/* Sends a name, with `blank` in place of each blank or line break. */
static void send_name(const char *name, char blank) {
    for (fputc(' ', up); *name; name++) {
        fputc(isspace((unsigned char)*name) ? blank : *name, up);
    }
}

/* Gives 0 if the server has hung up. */
static int receive(int message[3]) {
    char line[LONGEST_LINE];
    while (fgets(line, sizeof line, down)) {
        if (line[0] != '#') {
            return sscanf(line, "%d %d %d", &message[0], &message[1], &message[2]) > 0;
        }
        fprintf(stderr, "fishnet:%s", line + 1);
    }
    return 0;
}

static void require_connection(void) {
    if (!down) {
        quit("Call fish_connect before any other function of fishnet.");
    }
}

void fish_connect(const char *name) {
    const char *address = setting("FISH_SERVER", "127.0.0.1:7452");
    /* A server that hangs up must bring an ERROR, not the end of the program. */
    signal(SIGPIPE, SIG_IGN);
    pipes = setting("FISH_PIPES", NULL);
    up = pipes ? open_pipe("up", "a") : NULL;
    down = pipes ? open_pipe("down", "r") : NULL;
    if (!pipes) {
        dial(address);
    }
    if (!up || !down) {
        fprintf(stderr, "No Go Fish server answers at %s: ", address);
        quit("start one with `viva serve` in another terminal.");
    }
    messages_read = owes_request = over = 0;
    setvbuf(up, NULL, _IOLBF, LONGEST_LINE);
    fputs("FISH 1", up);
    send_name(setting("FISH_NAME", setting("USER", "player")), '_');
    send_name(name, ' ');
    fputc('\n', up);
}

void fish_get_message(int message[3]) {
    require_connection();
    if (owes_request || over) {
        fflush(stdout);
        fprintf(up, "WAIT %d\n", messages_read);
    }
    message[1] = message[2] = 0;
    if (!receive(message)) {
        if (over) {
            quit("The game is over: no message follows GAME_OVER or ERROR.");
        }
        message[0] = FISH_ERROR;
        message[1] = DISCONNECTED;
    }
    messages_read++;
    owes_request = message[0] == FISH_YOUR_TURN;
    over = message[0] == FISH_GAME_OVER || message[0] == FISH_ERROR;
    if (over && pipes) {
        /* Shows the grader where in your output the game ended. */
        fputs("\033]fish-end\007", stdout);
        fflush(stdout);
    }
}

void fish_request_card(int rank) {
    require_connection();
    owes_request = 0;
    fprintf(up, "ASK %d %d\n", rank, messages_read);
}
