package main

import "fmt"

func median(numbers []int) int { return numbers[1] }

func isPalindrome(word string) bool { return word == "" || word[0] == word[len(word)-1] }

func mean(numbers []int) float64 {
	total := 0
	for _, number := range numbers {
		total += number
	}
	return float64(total / len(numbers))
}

func rotate(numbers []int) {
	if len(numbers) > 0 {
		numbers = append(numbers[1:], numbers[0])
	}
}

func stairs(n int) {
	for stars := 1; stars <= n; stars++ {
		fmt.Println("*")
	}
}

type Account struct{ total int }

func (a Account) Deposit(amount int) { a.total += amount }

func (a Account) Withdraw(amount int) { a.total -= amount }

func (a Account) Balance() int { return a.total }
