// This file converts between the words of viva's values and Go's types.

package calls

import (
	"encoding/hex"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// Deeper results are not read, because they may contain themselves.
const maxDepth = 60

// A value is an argument as viva wrote it. The items of a map are its keys and values in turn.
type value struct {
	kind   byte
	text   string
	items  []value
	object reflect.Value
}

// A fit says whether a value can be given to a parameter.
type fit int

const (
	fits fit = iota
	unclear
	wrong
)

func (s *sequence) read() value {
	word := s.word()
	v := value{kind: word[0], text: word[1:]}
	count, _ := strconv.Atoi(v.text)
	switch v.kind {
	case 's':
		bytes, _ := hex.DecodeString(v.text)
		v.text = string(bytes)
	case 'v':
		v.object = s.variables[count]
	case 'm':
		count *= 2
		fallthrough
	case 'l', 'u', 'e':
		for ; count > 0; count-- {
			v.items = append(v.items, s.read())
		}
	}
	return v
}

func (v value) isList() bool {
	return v.kind == 'l' || v.kind == 'u' || v.kind == 'e'
}

// convertAll gives a function's arguments. Those for a parameter with `...` become one slice.
func convertAll(given []value, function reflect.Type) ([]reflect.Value, fit) {
	count := function.NumIn()
	if function.IsVariadic() && len(given) >= count-1 && (len(given) != count || !given[count-1].isList()) {
		given = append(given[:count-1:count-1], value{kind: 'l', items: given[count-1:]})
	}
	if len(given) != count {
		return nil, wrong
	}
	arguments := make([]reflect.Value, count)
	for at := range given {
		arguments[at] = reflect.New(function.In(at)).Elem()
		if result := given[at].store(arguments[at]); result != fits {
			return nil, result
		}
	}
	return arguments, fits
}

// store sets a variable of any type to the value.
func (v value) store(to reflect.Value) fit {
	kind := to.Kind()
	letters := []rune(v.text)
	switch {
	case v.kind == 'v':
		return v.storeObject(to)
	case v.kind == 'n' && (kind == reflect.Ptr || kind == reflect.Interface || kind == reflect.Slice || kind == reflect.Map):
		return fits
	case to.Type().String() == "big.Int" && v.kind == 'i':
		to.Addr().Interface().(interface{ UnmarshalText([]byte) error }).UnmarshalText([]byte(v.text))
	case kind == reflect.Ptr && to.Type().Elem() != to.Type():
		to.Set(reflect.New(to.Type().Elem()))
		return v.store(to.Elem())
	case kind == reflect.Interface && to.NumMethod() == 0:
		return v.storeAny(to)
	case kind == reflect.Bool && (v.kind == 't' || v.kind == 'f'):
		to.SetBool(v.kind == 't')
	case kind == reflect.String && v.kind == 's':
		to.SetString(v.text)
	case v.kind == 's' && len(letters) == 1 && (kind == reflect.Int32 || kind == reflect.Uint8 && len(v.text) == 1):
		to.Set(reflect.ValueOf(letters[0]).Convert(to.Type()))
	case v.kind == 's' && kind == reflect.Slice && reflect.TypeOf("").ConvertibleTo(to.Type()):
		to.Set(reflect.ValueOf(v.text).Convert(to.Type()))
	case (v.kind == 'i' || v.kind == 'd') && kind >= reflect.Int && kind <= reflect.Float64:
		return v.storeNumber(to)
	case v.isList() && (kind == reflect.Slice || kind == reflect.Array && to.Len() == len(v.items)):
		if kind == reflect.Slice {
			to.Set(reflect.MakeSlice(to.Type(), len(v.items), len(v.items)))
		}
		for at, item := range v.items {
			if result := item.store(to.Index(at)); result != fits {
				return result
			}
		}
	case kind == reflect.Map && (v.kind == 'm' || v.kind == 'e'):
		return v.storeMap(to)
	case v.kind == 'n' || kind == reflect.Struct || kind == reflect.Interface || kind == reflect.Array || kind == reflect.Uint8:
		return unclear
	default:
		return wrong
	}
	return fits
}

func (v value) storeObject(to reflect.Value) fit {
	switch {
	case !v.object.IsValid():
		return unclear
	case !v.object.IsNil() && v.object.Type().Elem().AssignableTo(to.Type()):
		to.Set(v.object.Elem())
	case v.object.Type().AssignableTo(to.Type()):
		to.Set(v.object)
	default:
		return wrong
	}
	return fits
}

func (v value) storeAny(to reflect.Value) fit {
	examples := map[byte]interface{}{'t': true, 'f': false, 'i': 0, 'd': 0.0, 's': "", 'l': []interface{}{}}
	example, isKnown := examples[v.kind]
	if !isKnown {
		return unclear
	}
	inner := reflect.New(reflect.TypeOf(example)).Elem()
	result := v.store(inner)
	to.Set(inner)
	return result
}

func (v value) storeNumber(to reflect.Value) fit {
	number, _ := strconv.ParseFloat(v.text, 64)
	digits := strings.TrimSuffix(v.text, ".0")
	var err error
	if to.Kind() >= reflect.Float32 {
		to.SetFloat(number)
	} else if to.Kind() >= reflect.Uint {
		var whole uint64
		whole, err = strconv.ParseUint(digits, 10, to.Type().Bits())
		to.SetUint(whole)
	} else {
		var whole int64
		whole, err = strconv.ParseInt(digits, 10, to.Type().Bits())
		to.SetInt(whole)
	}
	if err == nil {
		return fits
	} else if math.Abs(number) >= math.MaxInt64 {
		return unclear
	}
	return wrong
}

// storeMap also stores a set, as a map to `true` or to an empty struct.
func (v value) storeMap(to reflect.Value) fit {
	to.Set(reflect.MakeMap(to.Type()))
	for at := 0; at < len(v.items); at++ {
		key, item := reflect.New(to.Type().Key()).Elem(), reflect.New(to.Type().Elem()).Elem()
		if result := v.items[at].store(key); result != fits {
			return result
		}
		result := fits
		if v.kind == 'm' {
			at++
			result = v.items[at].store(item)
		} else if item.Type().Size() > 0 {
			result = value{kind: 't'}.store(item)
		}
		if result != fits {
			return result
		}
		to.SetMapIndex(key, item)
	}
	return fits
}

func text(kind, contents string) string {
	return " " + kind + hex.EncodeToString([]byte(contents))
}

// A writer collects the words of a call's results.
type writer struct {
	strings.Builder
	// While a program runs, `rune` and `byte` look like `int32` and `uint8`.
	letters map[reflect.Kind]bool
}

func writerFor(head string) *writer {
	has := func(name string) bool { return strings.Contains(head, name) }
	return &writer{letters: map[reflect.Kind]bool{reflect.Int32: has("rune"), reflect.Uint8: has("byte")}}
}

// results writes several results as a tuple, but `value, ok` as the value or nothing.
func (w *writer) results(results []reflect.Value) {
	if len(results) == 2 && results[1].Kind() == reflect.Bool && results[0].Kind() != reflect.Bool {
		if !results[1].Bool() {
			w.WriteString(" n")
			return
		}
		results = results[:1]
	}
	if len(results) > 1 {
		fmt.Fprint(w, " u", len(results))
	}
	for _, result := range results {
		w.write(result, 0)
	}
}

func (w *writer) write(v reflect.Value, depth int) {
	switch kind := v.Kind(); {
	case (kind == reflect.Ptr || kind == reflect.Interface) && v.IsNil():
		w.WriteString(" n")
	case v.Type().String() == "*big.Int":
		fmt.Fprint(w, " i", v.Interface())
	case depth > maxDepth:
		w.WriteString(text("o", v.Type().String()))
	case kind == reflect.Ptr || kind == reflect.Interface:
		w.write(v.Elem(), depth+1)
	case kind == reflect.Bool:
		w.WriteString(" " + strconv.FormatBool(v.Bool())[:1])
	case kind == reflect.String || w.letters[kind] || kind == reflect.Slice && v.Type().Elem() == reflect.TypeOf(byte(0)) && w.letters[reflect.Uint8]:
		w.WriteString(text("s", v.Convert(reflect.TypeOf("")).String()))
	case kind >= reflect.Int && kind <= reflect.Int64:
		fmt.Fprint(w, " i", v.Int())
	case kind >= reflect.Uint && kind <= reflect.Uintptr:
		fmt.Fprint(w, " i", v.Uint())
	case kind == reflect.Float32 || kind == reflect.Float64:
		w.WriteString(" d" + strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits()))
	case kind == reflect.Slice || kind == reflect.Array:
		fmt.Fprint(w, " l", v.Len())
		for at := 0; at < v.Len(); at++ {
			w.write(v.Index(at), depth+1)
		}
	case kind == reflect.Map && !mayBeSet(v):
		isSet := v.Type().Elem().Size() == 0
		fmt.Fprint(w, map[bool]string{true: " e", false: " m"}[isSet], v.Len())
		for pair := v.MapRange(); pair.Next(); {
			w.write(pair.Key(), depth+1)
			if !isSet {
				w.write(pair.Value(), depth+1)
			}
		}
	default:
		w.WriteString(text("o", v.Type().String()))
	}
}

// mayBeSet says whether a map has no value but `true`. Nobody can tell if it stands for a set.
func mayBeSet(v reflect.Value) bool {
	if v.Type().Elem().Kind() != reflect.Bool {
		return false
	}
	for pair := v.MapRange(); pair.Next(); {
		if !pair.Value().Bool() {
			return false
		}
	}
	return true
}
