/* Reads commands such as `push 3`, `remove 3` and `print`, and carries them out on one list. */

#include <stdio.h>
#include <string.h>

#include "list.h"

static void print(const struct node *list) {
    printf("[");
    for (; list != NULL; list = list->next) {
        printf("%d%s", list->value, list->next != NULL ? " " : "");
    }
    printf("]\n");
}

int main(void) {
    struct node *list = NULL;
    char command[16];
    int value;
    while (scanf("%15s", command) == 1) {
        if (strcmp(command, "print") == 0) {
            print(list);
        } else if (scanf("%d", &value) == 1) {
            list = strcmp(command, "push") == 0 ? list_push(list, value) : list_remove(list, value);
        }
    }
    list_free(list);
    return 0;
}
