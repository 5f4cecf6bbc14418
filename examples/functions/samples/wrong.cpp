#include <iostream>
#include <string>
#include <vector>

int median(int a, int b, int c) { return a > b ? (b > c ? b : c) : (a > c ? a : c); }

std::string is_palindrome(std::string word) {
    return word == std::string(word.rbegin(), word.rend()) ? "true" : "false";
}

double mean(const std::vector<int> &numbers) {
    double sum = 0;
    for (size_t i = 0; i <= numbers.size(); i++) sum += numbers.at(i);
    return sum / numbers.size();
}

void rotate(std::vector<int> numbers) {
    if (numbers.empty()) return;
    numbers.push_back(numbers[0]);
    numbers.erase(numbers.begin());
}

void stairs(int n) {
    for (int i = 1; i <= n; i++) std::cout << std::string(i, '*');
}

struct Account {
    int total = 0;
    void deposit(int amount) { total += amount; }
    void withdraw(int amount) { total -= amount; }
    int balance() { return total; }
};
