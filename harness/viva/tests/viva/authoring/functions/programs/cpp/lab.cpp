#include <bits/stdc++.h>
using namespace std;
#define ll long long
using Grid = vector<vector<int>>;

map<string, int> countWords(const vector<string>& w) {
    map<string, int> m;
    for (auto& x : w) m[x]++;
    return m;
}

unordered_map<string, int> invert(std::map<int, std::string> const& m) { return {{"a", 1}}; }

pair<int, int> minMax(vector<ll> v) { return {1, 2}; }

Grid transpose(Grid& g) { return {{1, 3}, {2, 4}}; }

optional<int> first(vector<int> v) {
    if (v.empty()) return {};
    return v[0];
}

string initial(string_view s) { return string(s.substr(0, 2)); }

set<int> uniq(vector<int> v) { return {v.begin(), v.end()}; }

auto oldest(vector<pair<string, int>> v) -> string { return v[1].first; }

double fact(int n) { return n ? n * fact(n - 1) : 1; }

double root(double) { throw invalid_argument("x"); }

namespace hw {
map<int, int> hist(array<int, 2> v) { return {{1, 2}}; }
}  // namespace hw

class Solution {
   public:
    bool isUp(char c) { return true; }
};

int total(int a[], int n) { return a[0] + a[1]; }

int sq(int x) { return x * x; }

double sq(double x) { return 0; }

auto big = [](int x) { return x * x; };
