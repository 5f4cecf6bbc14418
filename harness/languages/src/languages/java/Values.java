package viva;

import java.lang.reflect.Array;
import java.lang.reflect.Executable;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.BaseStream;

/** Reads and writes the values of calls, and converts them to the types of a student's parameters. */
final class Values {
    private static final int MAX_DEPTH = 20;

    private Values() {}

    /** The result of an earlier call, which is passed on as it is. */
    static final class Variable {
        Object value;
    }

    static Object read(Iterator<String> words, Map<String, Object> variables) {
        String word = words.next();
        String rest = word.substring(1);
        switch (word.charAt(0)) {
            case 'i':
                return new BigInteger(rest);
            case 'd':
                return Double.valueOf(rest);
            case 's':
                byte[] bytes = new byte[rest.length() / 2];
                for (int at = 0; at < bytes.length; at++) {
                    bytes[at] = (byte) Integer.parseInt(rest.substring(2 * at, 2 * at + 2), 16);
                }
                return new String(bytes, StandardCharsets.UTF_8);
            case 'l':
            case 'u':
            case 'e':
                List<Object> items = new ArrayList<>();
                while (items.size() < Integer.parseInt(rest)) {
                    items.add(read(words, variables));
                }
                return items;
            case 'm':
                Map<Object, Object> map = new LinkedHashMap<>();
                for (int left = Integer.parseInt(rest); left > 0; left--) {
                    map.put(read(words, variables), read(words, variables));
                }
                return map;
            case 'v':
                Variable variable = new Variable();
                variable.value = variables.get(rest);
                return variable;
            default:
                return word.equals("n") ? null : word.equals("t");
        }
    }

    static String text(String kind, String value) {
        StringBuilder word = new StringBuilder(kind);
        for (byte letter : value.getBytes(StandardCharsets.UTF_8)) {
            word.append(Character.forDigit(letter >> 4 & 15, 16)).append(Character.forDigit(letter & 15, 16));
        }
        return word.toString();
    }

    static String write(Object value, int depth) {
        List<Object> items = new ArrayList<>();
        String kind = "l";
        if (value == null || value instanceof Boolean) {
            return value == null ? "n" : (Boolean) value ? "t" : "f";
        } else if (value instanceof Number) {
            return (value instanceof Double || value instanceof Float || value instanceof BigDecimal ? "d" : "i") + value;
        } else if (value instanceof CharSequence || value instanceof Character || value instanceof Enum) {
            return text("s", value.toString());
        } else if (value instanceof Optional) {
            return write(((Optional<?>) value).orElse(null), depth);
        } else if (value instanceof OptionalInt) {
            return ((OptionalInt) value).isPresent() ? "i" + ((OptionalInt) value).getAsInt() : "n";
        } else if (value instanceof OptionalDouble) {
            return ((OptionalDouble) value).isPresent() ? "d" + ((OptionalDouble) value).getAsDouble() : "n";
        } else if (depth > MAX_DEPTH) {
            return text("o", "endlessly nested object");
        } else if (value instanceof Map) {
            kind = "m";
            ((Map<?, ?>) value).forEach((key, item) -> items.addAll(Arrays.asList(key, item)));
        } else if (value instanceof Map.Entry) {
            kind = "u";
            items.addAll(Arrays.asList(((Map.Entry<?, ?>) value).getKey(), ((Map.Entry<?, ?>) value).getValue()));
        } else if (value instanceof Collection) {
            kind = value instanceof Set ? "e" : "l";
            items.addAll((Collection<?>) value);
        } else if (value instanceof BaseStream) {
            ((BaseStream<?, ?>) value).iterator().forEachRemaining(items::add);
        } else if (value.getClass().isArray()) {
            while (items.size() < Array.getLength(value)) {
                items.add(Array.get(value, items.size()));
            }
        } else {
            return text("o", value.getClass().getSimpleName() + " object");
        }
        StringBuilder words = new StringBuilder(kind).append(items.size() / (kind.equals("m") ? 2 : 1));
        items.forEach(item -> words.append(' ').append(write(item, depth + 1)));
        return words.toString();
    }

    /**
     * The arguments of one call, as one method takes them. It throws IllegalArgumentException if
     * they do not fit, and UnsupportedOperationException if it cannot tell.
     */
    static final class Conversion {
        final Object[] arguments;
        /** Several arguments were put in the array of a method such as `sum(int... numbers)`. */
        final boolean isSpread;
        /** How far the parameters' types are from those of the values. */
        int cost;

        Conversion(Executable callee, List<Object> given) {
            Type[] types = callee.getGenericParameterTypes();
            int last = types.length - 1;
            isSpread = callee.isVarArgs() && given.size() >= last
                    && !(given.size() == types.length && given.get(last) instanceof List);
            List<Object> values = new ArrayList<>(isSpread ? given.subList(0, last) : given);
            if (isSpread) {
                values.add(given.subList(last, given.size()));
                cost += 10;
            }
            require(values.size() == types.length);
            arguments = new Object[types.length];
            for (int at = 0; at < types.length; at++) {
                arguments[at] = convert(values.get(at), types[at]);
            }
        }

        private static void require(boolean fits) {
            if (!fits) {
                throw new IllegalArgumentException();
            }
        }

        private static Class<?> raw(Type type) {
            if (type instanceof ParameterizedType) {
                return raw(((ParameterizedType) type).getRawType());
            } else if (type instanceof GenericArrayType) {
                return Array.newInstance(raw(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
            } else if (type instanceof WildcardType) {
                return raw(((WildcardType) type).getUpperBounds()[0]);
            }
            return type instanceof TypeVariable ? raw(((TypeVariable<?>) type).getBounds()[0]) : (Class<?>) type;
        }

        private static Type argument(Type type, int position) {
            return type instanceof ParameterizedType ? ((ParameterizedType) type).getActualTypeArguments()[position] : Object.class;
        }

        private Object convert(Object value, Type type) {
            Class<?> wanted = raw(type);
            if (value instanceof Variable) {
                return ((Variable) value).value instanceof Number ? convert(((Variable) value).value, type) : ((Variable) value).value;
            } else if (wanted == Optional.class) {
                return Optional.ofNullable(convert(value, argument(type, 0)));
            } else if (value == null) {
                require(!wanted.isPrimitive());
                return null;
            }
            Object converted = value instanceof Number ? number((Number) value, wanted)
                    : value instanceof List ? list((List<?>) value, type)
                    : value instanceof Map ? map((Map<?, ?>) value, type)
                    : value instanceof String ? text((String) value, wanted) : value;
            if (wanted.isPrimitive()) {
                require(Array.get(Array.newInstance(wanted, 1), 0).getClass() == converted.getClass());
            } else if (!wanted.isInstance(converted)) {
                require(!wanted.isArray() && !wanted.getName().matches("java\\.lang\\.\\w+|java\\.util\\.(Array|Hash)?(List|Map)"));
                throw new UnsupportedOperationException(wanted.getSimpleName());
            }
            return converted;
        }

        private Object number(Number value, Class<?> wanted) {
            List<Class<?>> types = Arrays.asList(int.class, Integer.class, long.class, Long.class, short.class, Short.class,
                    byte.class, Byte.class, BigInteger.class, double.class, Double.class, float.class, Float.class);
            int position = types.indexOf(wanted);
            boolean isWhole = !(value instanceof Double);
            cost += position < 0 ? types.size() : isWhole ? position : (position + 4) % types.size();
            if (position >= 11) {
                return value.floatValue();
            } else if (position >= 9 || position < 0 && !isWhole && wanted != BigDecimal.class) {
                return value.doubleValue();
            }
            BigDecimal exact = new BigDecimal(value.toString());
            try {
                switch (position / 2) {
                    case 1: return exact.longValueExact();
                    case 2: return exact.shortValueExact();
                    case 3: return exact.byteValueExact();
                    case 4: return exact.toBigIntegerExact();
                    default: return wanted == BigDecimal.class ? exact : exact.intValueExact();
                }
            } catch (ArithmeticException tooLarge) {
                require(position < 0);
                return value.longValue();
            }
        }

        private Object text(String value, Class<?> wanted) {
            cost += wanted == String.class ? 0 : 1;
            if (wanted == char.class || wanted == Character.class) {
                require(value.length() == 1);
                return value.charAt(0);
            }
            return wanted == char[].class ? value.toCharArray() : wanted == StringBuilder.class ? new StringBuilder(value) : value;
        }

        private Object list(List<?> values, Type type) {
            Class<?> wanted = raw(type);
            if (wanted.isArray()) {
                Type item = type instanceof GenericArrayType ? ((GenericArrayType) type).getGenericComponentType() : wanted.getComponentType();
                Object array = Array.newInstance(wanted.getComponentType(), values.size());
                for (int at = 0; at < values.size(); at++) {
                    Array.set(array, at, convert(values.get(at), item));
                }
                return array;
            } else if (wanted == Map.Entry.class && values.size() == 2) {
                return new AbstractMap.SimpleEntry<>(convert(values.get(0), argument(type, 0)), convert(values.get(1), argument(type, 1)));
            }
            List<Collection<Object>> empty = Arrays.asList(new ArrayList<>(), new LinkedList<>(), new LinkedHashSet<>(),
                    new TreeSet<>(), new ArrayDeque<>(), new Stack<>());
            Collection<Object> items = empty.stream().filter(wanted::isInstance).findFirst().orElse(empty.get(0));
            values.forEach(item -> items.add(convert(item, argument(type, 0))));
            return items;
        }

        private Object map(Map<?, ?> values, Type type) {
            Map<Object, Object> map = raw(type).isAssignableFrom(LinkedHashMap.class) ? new LinkedHashMap<>() : new TreeMap<>();
            if (Map.class.isAssignableFrom(raw(type)) || raw(type) == Object.class) {
                values.forEach((key, item) -> map.put(convert(key, argument(type, 0)), convert(item, argument(type, 1))));
            }
            return map;
        }
    }
}
