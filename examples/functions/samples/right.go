package main

import (
	"errors"
	"fmt"
	"sort"
	"strings"
)

func median(a, b, c int) int {
	all := []int{a, b, c}
	sort.Ints(all)
	return all[1]
}

func isPalindrome(word string) bool {
	letters := []rune(word)
	for i, letter := range letters {
		if letter != letters[len(letters)-1-i] {
			return false
		}
	}
	return true
}

func mean(numbers []int) (float64, error) {
	if len(numbers) == 0 {
		return 0, errors.New("there are no numbers")
	}
	total := 0
	for _, number := range numbers {
		total += number
	}
	return float64(total) / float64(len(numbers)), nil
}

func rotate(numbers []int) {
	for i := 1; i < len(numbers); i++ {
		numbers[i-1], numbers[i] = numbers[i], numbers[i-1]
	}
}

func stairs(n int) {
	for stars := 1; stars <= n; stars++ {
		fmt.Println(strings.Repeat("*", stars))
	}
}

type Account struct{ total int }

func (a *Account) Deposit(amount int) { a.total += amount }

func (a *Account) Withdraw(amount int) error {
	if amount > a.total {
		return errors.New("too little money")
	}
	a.total -= amount
	return nil
}

func (a *Account) Balance() int { return a.total }

func main() {
	stairs(3)
}
