#include "s.h"

void Stack::push(int x) { v.push_back(x); }

int Stack::pop() {
    int x = v.at(v.size() - 1);
    v.pop_back();
    return x;
}
