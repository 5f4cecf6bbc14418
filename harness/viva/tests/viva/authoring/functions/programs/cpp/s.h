#pragma once
#include <vector>

class Stack {
    std::vector<int> v;

   public:
    void push(int);
    int pop();

    void merge(const Stack& o) { v.insert(v.end(), o.v.begin(), o.v.end()); }
};
