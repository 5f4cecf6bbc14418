// Package calls calls a student's Go functions for viva. `calls/wire.rs` describes the input and
// the results, and `driver.rs` lists the functions.
package calls

import (
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime"
	"strconv"
	"strings"
)

// The kinds of Function.
const (
	Plain = iota
	Method
	Type
)

// Function is something that a call may name.
type Function struct {
	Name string
	Kind int
	// Head is the signature as the student wrote it.
	Head string
	// Value is a function, or a nil pointer to a type. It is nil if viva cannot call it.
	Value interface{}
}

// A refusal is the end of a call that cannot be made.
type refusal struct{ end, reason string }

// A sequence is the state of one line of the input.
type sequence struct {
	functions []Function
	words     []string
	// Each variable is a pointer to its object.
	variables map[int]reflect.Value
}

var errorType = reflect.TypeOf((*error)(nil)).Elem()

// Run makes the calls and ends the program. A program with variables outside of its functions gets
// a new process for each sequence.
func Run(hasVariables bool, functions []Function) {
	input, _ := io.ReadAll(os.Stdin)
	lines := strings.Split(strings.TrimSpace(string(input)), "\n")
	room, _ := strconv.Atoi(strings.Fields(lines[0])[0])
	results, printed := create(".viva-results"), create(".viva-printed")
	// The student's variables may already point to the standard output.
	*os.Stdout = *create(".viva-printed")
	fmt.Fprintln(results, "started")
	output := make([]byte, room)
	for _, line := range lines[1:] {
		s := sequence{functions, strings.Fields(line), map[int]reflect.Value{}}
		for count := s.number(); count > 0; count-- {
			printed.Truncate(0)
			name, variable := s.word(), s.number()
			end, values := s.call(name, variable)
			length, _ := printed.ReadAt(output, 0)
			fmt.Fprintln(results, end+text("s", string(output[:length]))+values)
			if end != "returned" && end != "finished" && (end != "raised" || variable >= 0) {
				break
			}
		}
		fmt.Fprintln(results, "done")
		if hasVariables {
			break
		}
	}
	os.Exit(0)
}

func create(name string) *os.File {
	file, err := os.OpenFile(name, os.O_CREATE|os.O_RDWR|os.O_APPEND, 0600)
	if err != nil {
		panic(err)
	}
	return file
}

func (s *sequence) word() string {
	word := s.words[0]
	s.words = s.words[1:]
	return word
}

func (s *sequence) number() int {
	number, _ := strconv.Atoi(s.word())
	return number
}

// call reads and makes one call. It gives the first word of its line, and the words of its values.
func (s *sequence) call(name string, variable int) (end, values string) {
	var given []value
	object := s.number()
	if object >= 0 {
		given = append(given, value{kind: 'v', object: s.variables[object]})
	}
	first := len(given)
	for count := s.number(); count > 0; count-- {
		given = append(given, s.read())
	}
	function, arguments, refused := s.choose(name, given)
	if refused != nil {
		return refused.end, text("s", refused.reason)
	}
	defer func() {
		if problem := recover(); problem != nil {
			end, values = "raised", describePanic(problem)
		}
	}()
	callee := reflect.ValueOf(function.Value)
	invoke := callee.Call
	if callee.Type().IsVariadic() {
		invoke = callee.CallSlice
	}
	results := invoke(arguments)
	if last := len(results) - 1; last >= 0 && results[last].Type() == errorType {
		if !results[last].IsNil() {
			return "raised", " l1" + text("s", "error") + text("s", fmt.Sprint(results[last]))
		}
		results = results[:last]
	}
	w := writerFor(function.Head)
	end = "finished"
	if len(results) > 0 {
		end = "returned"
		w.results(results)
		// As in `stack = push(stack, 5)`.
		if variable < 0 && object >= 0 && function.Kind == Plain && results[0].Type() == arguments[0].Type() {
			variable = object
		}
		s.variables[variable] = pointerTo(results[0])
	}
	for at := first; at < len(given); at++ {
		if at < len(arguments) && given[at].kind != 'v' {
			w.write(arguments[at], 0)
		} else {
			w.WriteString(" n")
		}
	}
	return end, w.String()
}

// choose finds the first function with this name that takes these values.
func (s *sequence) choose(name string, given []value) (Function, []reflect.Value, *refusal) {
	refused := &refusal{"missing", ""}
	for _, function := range s.named(name) {
		isCalledAsMethod := len(given) > 0 && given[0].kind == 'v'
		if function.Value == nil || function.Kind == Method && !isCalledAsMethod {
			if function.Head != "" || refused.end == "missing" {
				refused = &refusal{"uncallable", "`" + function.Name + "` is generic, or is no plain function that viva can reach"}
			}
			continue
		}
		arguments, fit := convertAll(given, reflect.TypeOf(function.Value))
		if fit == fits {
			return function, arguments, nil
		} else if fit == unclear || function.Kind == Type {
			refused = &refusal{"uncallable", "viva cannot pass these values to `" + function.Head + "`"}
		} else if refused.end == "missing" {
			refused = &refusal{"signature", function.Head}
		}
	}
	return Function{}, nil, refused
}

// named lists what a name may mean, with the exact spelling first.
func (s *sequence) named(name string) []Function {
	plain := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	var exact, others []Function
	for _, function := range s.functions {
		if plain(function.Name) != plain(name) {
			continue
		}
		if function.Kind == Type && function.Value != nil {
			others = append(others, s.constructors(function)...)
		} else if function.Name == name {
			exact = append(exact, function)
		} else {
			others = append(others, function)
		}
	}
	return append(exact, others...)
}

// constructors lists the functions that return a type, and then one that gives its zero value.
func (s *sequence) constructors(of Function) []Function {
	pointer := reflect.TypeOf(of.Value)
	var found []Function
	for _, function := range s.functions {
		kind := reflect.TypeOf(function.Value)
		if function.Kind != Plain || kind == nil || kind.NumOut() == 0 {
			continue
		}
		if kind.Out(0) != pointer && kind.Out(0) != pointer.Elem() {
			continue
		}
		if strings.EqualFold(function.Name, "new"+of.Name) {
			found = append([]Function{function}, found...)
		} else {
			found = append(found, function)
		}
	}
	zero := reflect.MakeFunc(reflect.FuncOf(nil, []reflect.Type{pointer}, false), func([]reflect.Value) []reflect.Value {
		return []reflect.Value{reflect.New(pointer.Elem())}
	})
	return append(found, Function{of.Name, Type, of.Head, zero.Interface()})
}

func pointerTo(object reflect.Value) reflect.Value {
	if object.Kind() == reflect.Interface && !object.IsNil() {
		object = object.Elem()
	}
	if object.Kind() == reflect.Ptr {
		return object
	}
	pointer := reflect.New(object.Type())
	pointer.Elem().Set(object)
	return pointer
}

// describePanic must be called while the panic's frames are still on the stack.
func describePanic(problem interface{}) string {
	class := "panic"
	if _, isAccident := problem.(runtime.Error); isAccident {
		class = "runtime.Error"
	}
	words := " l1" + text("s", class) + text("s", fmt.Sprint(problem))
	addresses := make([]uintptr, 32)
	frames := runtime.CallersFrames(addresses[:runtime.Callers(0, addresses)])
	for hasMore := true; hasMore; {
		var frame runtime.Frame
		frame, hasMore = frames.Next()
		words += text("s", frame.File) + " i" + strconv.Itoa(frame.Line)
	}
	return words
}
