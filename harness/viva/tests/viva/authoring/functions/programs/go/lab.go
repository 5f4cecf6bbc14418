package lab

import (
	"errors"
	"math"
	"math/big"
	"unicode"
)

func CountWords(words []string) map[string]int {
	counts := map[string]int{}
	for _, word := range words {
		counts[word]++
	}
	return counts
}

func invert(names map[int]string) map[string]int {
	numbers := map[string]int{}
	for number, name := range names {
		numbers[name] = number
	}
	return numbers
}

func minMax(sorted ...int) (low, high int) { return sorted[0], sorted[len(sorted)-1] }

func transpose(m [][]float64) [2][2]float64 {
	return [2][2]float64{{m[0][0], m[1][0]}, {m[0][1], m[1][1]}}
}

func first(numbers []int) (int, bool) {
	if len(numbers) == 0 {
		return 0, false
	}
	return numbers[0], true
}

func initial(word string) rune { return []rune(word)[0] }

func uniq(numbers []int) map[int]struct{} {
	seen := map[int]struct{}{}
	for _, number := range numbers {
		seen[number] = struct{}{}
	}
	return seen
}

func oldest(people [][]interface{}) interface{} { return people[len(people)-1][0] }

func fact(n int64) *big.Int { return new(big.Int).MulRange(1, n) }

func hist(numbers []uint8) map[uint8]int { return map[uint8]int{numbers[0]: len(numbers)} }

func isUp(letter rune) bool { return unicode.IsUpper(letter) }

func root(x float64) (float64, error) {
	if x < 0 {
		return 0, errors.New("negative")
	}
	return math.Sqrt(x), nil
}

func same[T any](value T) T { return value }

func last(numbers []int) int { return numbers[len(numbers)] }

var count int

func next() int {
	count++
	return count
}

type Stack struct{ items *[]int }

func NewStack() Stack { return Stack{&[]int{}} }

func (s Stack) push(x int) { *s.items = append(*s.items, x) }

func (s *Stack) Merge(other *Stack) { *s.items = append(*s.items, *other.items...) }

func (s *Stack) Pop() int {
	last := len(*s.items) - 1
	if last < 0 {
		panic("empty")
	}
	defer func() { *s.items = (*s.items)[:last] }()
	return (*s.items)[last]
}
