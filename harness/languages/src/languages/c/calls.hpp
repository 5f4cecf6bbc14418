// Reads and writes the values of C++ calls. It comes after the student's code and `calls.h`, and
// recognizes containers by their members, so that it needs few headers.

#undef int
#undef double
#undef min
#undef max
#undef endl
#include <cxxabi.h>

#include <iostream>
#include <new>
#include <string>
#include <tuple>
#include <type_traits>
#include <typeinfo>

namespace viva {

// Of several overloads that apply, the one with the highest rank is chosen.
template <int Level> struct Rank : Rank<Level - 1> {};
template <> struct Rank<0> {};
template <bool Holds> using If = typename std::enable_if<Holds>::type;

template <class Value> void get(Value &value);
template <class Value> void put(const Value &value);

template <class Tuple, size_t Count = std::tuple_size<Tuple>::value> struct Items {
    static void get_all(Tuple &tuple) {
        Items<Tuple, Count - 1>::get_all(tuple);
        viva::get(std::get<Count - 1>(tuple));
    }
    static void put_all(const Tuple &tuple) {
        Items<Tuple, Count - 1>::put_all(tuple);
        viva::put(std::get<Count - 1>(tuple));
    }
};
template <class Tuple> struct Items<Tuple, 0> {
    static void get_all(Tuple &) {}
    static void put_all(const Tuple &) {}
};

inline void get_as(char &value, Rank<6>) { value = viva_letter(); }
inline void get_as(std::string &value, Rank<6>) { value = viva_text(); }
template <class Value> If<std::is_floating_point<Value>::value> get_as(Value &value, Rank<5>) { value = viva_real(); }
template <class Value> If<std::is_scalar<Value>::value> get_as(Value &value, Rank<4>) { value = (Value)viva_whole(); }
template <class Value> auto get_as(Value &value, Rank<3>) -> decltype(void(value.has_value())) {
    if (!viva_take_nothing()) viva::get(value.emplace());
}
template <class Value> auto get_as(Value &value, Rank<3>) -> decltype(void(std::tuple_size<Value>::value)) {
    viva_count();
    Items<Value>::get_all(value);
}
template <class Value> auto get_as(Value &value, Rank<2>) -> decltype(void(typename Value::mapped_type())) {
    for (long left = viva_count(); left > 0; left--) {
        typename Value::key_type key{};
        viva::get(key);
        viva::get(value[key]);
    }
}
template <class Value> void get_as(Value &value, Rank<0>) {
    for (long left = viva_count(); left > 0; left--) {
        typename Value::value_type item{};
        viva::get(item);
        value.insert(value.end(), item);
    }
}
template <class Value> void get(Value &value) { get_as(value, Rank<6>()); }

template <class Value> const char *kind_of(const Value &, Rank<1>, typename Value::key_type * = 0) { return "e"; }
template <class Value> const char *kind_of(const Value &, Rank<0>) { return "l"; }

template <class Value> If<std::is_same<Value, bool>::value> put_as(Value value, Rank<6>) { viva_put_word(value ? "t" : "f", -1); }
template <class Value> If<std::is_same<Value, char>::value> put_as(Value value, Rank<6>) { viva_put_text('s', &value, 1); }
inline void put_as(const char *value, Rank<6>) { viva_put_text('s', value, -1); }
template <class Value> auto put_as(const Value &value, Rank<6>) -> decltype(void(value.substr(0))) {
    viva_put_text('s', value.data(), value.size());
}
template <class Value> If<std::is_floating_point<Value>::value> put_as(Value value, Rank<5>) { viva_put_real(value, sizeof value == 4); }
template <class Value> If<std::is_unsigned<Value>::value> put_as(Value value, Rank<5>) { viva_put_unsigned(value); }
template <class Value> If<std::is_integral<Value>::value || std::is_enum<Value>::value> put_as(Value value, Rank<4>) {
    viva_put_whole((long long)value);
}
template <class Value> auto put_as(const Value &value, Rank<3>) -> decltype(void(value.has_value())) {
    value ? viva::put(*value) : viva_put_word("n", -1);
}
template <class Value> auto put_as(const Value &value, Rank<3>) -> decltype(void(std::tuple_size<Value>::value)) {
    viva_put_word("u", std::tuple_size<Value>::value);
    Items<Value>::put_all(value);
}
template <class Value> auto put_as(const Value &value, Rank<2>) -> decltype(void(typename Value::mapped_type())) {
    viva_put_word("m", value.size());
    for (const auto &entry : value) viva::put(entry.first), viva::put(entry.second);
}
template <class Value> auto put_as(const Value &value, Rank<1>) -> decltype(value.begin(), void(typename Value::value_type())) {
    viva_put_word(kind_of(value, Rank<1>()), value.size());
    for (const typename Value::value_type &item : value) viva::put(item);
}
template <class Value> void put_as(const Value &, Rank<0>) { viva_put_text('o', "object", -1); }
template <class Value> void put(const Value &value) { put_as(value, Rank<6>()); }

// Reports the exception that is being handled.
inline void report_exception() {
    const std::type_info *type = abi::__cxa_current_exception_type();
    std::string name = abi::__cxa_demangle(type->name(), 0, 0, 0), message;
    name = name.substr(0, name.find('<'));
    std::string names[4] = {name.substr(name.rfind(':') + 1)};
    long count = 1;
    try {
        throw;
    } catch (const std::bad_alloc &) {
        // viva explains this in the same way as in a dialogue.
        throw;
    } catch (const std::exception &error) {
        message = error.what();
        if (dynamic_cast<const std::logic_error *>(&error)) names[count++] = "logic_error";
        if (dynamic_cast<const std::runtime_error *>(&error)) names[count++] = "runtime_error";
        names[count++] = "exception";
    } catch (const char *text) {
        message = text, count = 0;
    } catch (const std::string &text) {
        message = text, count = 0;
    } catch (...) {
    }
    std::cout.flush();
    viva_report("raised");
    viva_put_word("l", count);
    for (long at = 0; at < count; at++) viva::put(names[at]);
    viva::put(message);
    viva_stop_if_variable();
}

}  // namespace viva
