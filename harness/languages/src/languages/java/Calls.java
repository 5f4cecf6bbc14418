package viva;

import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Calls a student's methods for viva. `calls/wire.rs` describes the input and the results. The
 * arguments are the folder of the compiled classes, and the name of the main class.
 */
final class Calls {
    private static final ByteArrayOutputStream PRINTED = new ByteArrayOutputStream();

    private final List<Class<?>> classes;
    private final Map<String, Object> variables = new HashMap<>();
    /** The objects whose instance methods stand for functions. */
    private final Map<Class<?>, Object> instances = new HashMap<>();

    private Calls(List<Class<?>> classes) {
        this.classes = classes;
    }

    public static void main(String[] args) throws Exception {
        String[] lines = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n");
        capturePrinting(Integer.parseInt(lines[0].split(" ")[0]));
        ClassFiles files = new ClassFiles(args[0], args[1]);
        List<Class<?>> classes = files.load();
        boolean hasState = ClassFiles.haveStaticState(classes);
        try (PrintStream results = new PrintStream(new FileOutputStream(".viva-results"), true, "UTF-8")) {
            results.println("started");
            for (int line = 1; line < lines.length; line++) {
                Iterator<String> words = Arrays.asList(lines[line].split(" ")).iterator();
                new Calls(hasState ? files.load() : classes).runSequence(words, results);
                results.println("done");
            }
        }
        Runtime.getRuntime().halt(0);
    }

    /** Makes the calls of the one sequence in the input, for `VersionHost`. */
    static void runHosted(List<Class<?>> classes, String input, PrintStream results) throws Exception {
        String[] lines = input.split("\n");
        capturePrinting(Integer.parseInt(lines[0].split(" ")[0]));
        results.println("started");
        new Calls(classes).runSequence(Arrays.asList(lines[1].split(" ")).iterator(), results);
        results.println("done");
    }

    private static void capturePrinting(int room) throws IOException {
        OutputStream limited = new OutputStream() {
            @Override
            public void write(int letter) {
                if (PRINTED.size() < room) {
                    PRINTED.write(letter);
                }
            }
        };
        System.setOut(new PrintStream(limited, true, "UTF-8"));
    }

    private void runSequence(Iterator<String> words, PrintStream results) throws ReflectiveOperationException {
        for (int left = Integer.parseInt(words.next()); left > 0; left--) {
            String name = words.next();
            String variable = words.next();
            Object owner = variables.get(words.next());
            List<Object> given = new ArrayList<>();
            for (int count = Integer.parseInt(words.next()); count > 0; count--) {
                given.add(Values.read(words, variables));
            }
            PRINTED.reset();
            List<String> result;
            try {
                result = call(candidates(name, owner), owner, given, variable);
            } catch (InvocationTargetException thrown) {
                result = describe(thrown.getCause());
            } catch (RuntimeException | LinkageError thrown) {
                result = describe(thrown.getCause() == null ? thrown : thrown.getCause());
            }
            String kind = result.get(0);
            result.add(1, Values.text("s", PRINTED.toString(StandardCharsets.UTF_8)));
            results.println(String.join(" ", result));
            if (!kind.equals("returned") && !kind.equals("finished") && !(kind.equals("raised") && variable.equals("-1"))) {
                return;
            }
        }
    }

    private static String plain(String name) {
        return name.replace("_", "").toLowerCase(Locale.ROOT);
    }

    /** The methods and constructors with this name. Java gives them in no particular order. */
    private List<Executable> candidates(String name, Object owner) {
        List<Executable> found = new ArrayList<>();
        for (Class<?> type : classes) {
            List<Executable> own = new ArrayList<>();
            for (Method method : type.getDeclaredMethods()) {
                boolean applies = owner == null ? !Modifier.isAbstract(method.getModifiers()) : type.isInstance(owner);
                if (applies && !method.isSynthetic() && plain(method.getName()).equals(plain(name))) {
                    own.add(method);
                }
            }
            if (owner == null && own.isEmpty() && plain(type.getSimpleName()).equals(plain(name))) {
                own.addAll(Arrays.asList(type.getDeclaredConstructors()));
            }
            own.sort(Comparator.comparing((Executable it) -> !it.getName().equals(name)).thenComparing(Executable::toString));
            found.addAll(own);
        }
        if (found.isEmpty() && owner != null) {
            Arrays.stream(owner.getClass().getMethods()).filter(it -> plain(it.getName()).equals(plain(name))).forEach(found::add);
        }
        // A class that is named like the function is not meant if a method has that name too.
        if (found.stream().anyMatch(it -> it instanceof Method)) {
            found.removeIf(it -> it instanceof Constructor);
        }
        return found;
    }

    /** Calls the candidate that needs the fewest conversions. */
    private List<String> call(List<Executable> candidates, Object owner, List<Object> given, String variable)
            throws ReflectiveOperationException {
        List<String> refusal = words("missing");
        Executable best = null;
        Values.Conversion fewest = null;
        for (Executable candidate : candidates) {
            try {
                Values.Conversion conversion = new Values.Conversion(candidate, given);
                if (fewest == null || conversion.cost < fewest.cost) {
                    best = candidate;
                    fewest = conversion;
                }
            } catch (IllegalArgumentException wrong) {
                refusal = refusal.get(0).equals("missing") ? words("signature", Values.text("s", signature(candidate))) : refusal;
            } catch (UnsupportedOperationException unclear) {
                refusal = uncallable(candidate, "viva cannot make a " + unclear.getMessage());
            }
        }
        if (best == null) {
            return refusal;
        }
        best.trySetAccessible();
        Object value;
        try {
            value = best instanceof Method
                    ? ((Method) best).invoke(owner == null ? instanceFor(best) : owner, fewest.arguments)
                    : ((Constructor<?>) best).newInstance(fewest.arguments);
        } catch (NoSuchMethodException | InstantiationException | IllegalAccessException unclear) {
            return uncallable(best, "viva cannot make an object of its class");
        }
        boolean isVoid = best instanceof Method && ((Method) best).getReturnType() == void.class;
        boolean isKept = !variable.equals("-1");
        List<String> result = isVoid ? words("finished") : words("returned", isKept ? "n" : Values.write(value, 0));
        if (isKept) {
            variables.put(variable, value);
        }
        for (int at = 0; at < given.size(); at++) {
            boolean isData = !(given.get(at) instanceof Values.Variable) && !fewest.isSpread;
            result.add(Values.write(isData ? fewest.arguments[at] : given.get(at), 0));
        }
        return result;
    }

    private Object instanceFor(Executable method) throws ReflectiveOperationException {
        Class<?> type = method.getDeclaringClass();
        if (!Modifier.isStatic(method.getModifiers()) && !instances.containsKey(type)) {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            instances.put(type, constructor.newInstance());
        }
        return instances.get(type);
    }

    private static String signature(Executable callee) {
        String result = callee instanceof Method ? ((Method) callee).getGenericReturnType().getTypeName() + " " : "";
        String[] types = Arrays.stream(callee.getGenericParameterTypes()).map(Type::getTypeName).toArray(String[]::new);
        return (result + callee.getName() + "(" + String.join(", ", types) + ")").replaceAll("\\w+[.$]", "");
    }

    private static List<String> uncallable(Executable callee, String why) {
        return words("uncallable", Values.text("s", "`" + signature(callee) + "`: " + why));
    }

    private List<String> describe(Throwable thrown) {
        if (thrown instanceof OutOfMemoryError) {
            // viva explains this in the same way as in a dialogue.
            throw (OutOfMemoryError) thrown;
        }
        List<String> names = new ArrayList<>();
        for (Class<?> type = thrown.getClass(); type != Object.class; type = type.getSuperclass()) {
            names.add(type.getSimpleName());
        }
        String message = thrown.getMessage() == null ? "" : thrown.getMessage();
        List<String> result = words("raised", Values.write(names, 0), Values.text("s", message));
        Arrays.stream(thrown.getStackTrace())
                .filter(frame -> classes.stream().anyMatch(it -> it.getName().equals(frame.getClassName())))
                .limit(30)
                .forEach(frame -> result.add(Values.text("s", "" + frame.getFileName()) + " i" + frame.getLineNumber()));
        return result;
    }

    private static List<String> words(String... words) {
        return new ArrayList<>(Arrays.asList(words));
    }
}
