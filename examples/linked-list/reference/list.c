#include <stdlib.h>

#include "list.h"

struct node *list_push(struct node *list, int value) {
    struct node *node = malloc(sizeof *node);
    node->value = value;
    node->next = list;
    return node;
}

struct node *list_remove(struct node *list, int value) {
    struct node **link = &list;
    while (*link != NULL && (*link)->value != value) {
        link = &(*link)->next;
    }
    if (*link != NULL) {
        struct node *gone = *link;
        *link = gone->next;
        free(gone);
    }
    return list;
}

void list_free(struct node *list) {
    while (list != NULL) {
        struct node *next = list->next;
        free(list);
        list = next;
    }
}
