#include <algorithm>
#include <iostream>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>
using namespace std;

template <typename T> T median(T a, T b, T c) { return max(min(a, b), min(max(a, b), c)); }

bool isPalindrome(const string &word, size_t from = 0) {
    return from >= word.size() / 2 || (word[from] == word[word.size() - 1 - from] && isPalindrome(word, from + 1));
}

auto mean(vector<double> numbers) { return accumulate(numbers.begin(), numbers.end(), 0.0) / numbers.size(); }

void rotate(vector<int> &numbers) {
    if (!numbers.empty()) std::rotate(numbers.begin(), numbers.begin() + 1, numbers.end());
}

void stairs(int n) {
    for (int i = 1; i <= n; i++) cout << string(i, '*') << '\n';
}

class Account {
    int total;

public:
    Account() : total(0) {}
    void deposit(int amount) { total += amount; }
    void withdraw(int amount);
    int balance() const { return total; }
};

void Account::withdraw(int amount) {
    if (amount > total) throw runtime_error("too little");
    total -= amount;
}

int main() { stairs(3); }
