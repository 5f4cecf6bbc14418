#include "s.h"

int main() { Stack s; }
