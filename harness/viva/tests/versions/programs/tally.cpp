#include <iostream>
#include <string>
using namespace std;
const int LIMIT = 10;
string marks = "-";
int bonus = 1;

void add(int &total, int n) {
    total += n * 2 + bonus++;
    marks += n % 2 == 0 ? 'e' : 'o';
}

int main() {
    ios::sync_with_stdio(false);
    int total = 0, n = 0;
    string name = "sum";
    while (cout << "Number? " && cin >> n) {
        if (n == 0) break;
        if (n > LIMIT) continue;
        add(total, n);
    }
    for (char mark : marks)
        if (mark == 'e') total--;
    cout << name << ' ' << total << marks << endl;
}
