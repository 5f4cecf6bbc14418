package viva;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A student's compiled classes, which are read once and can be loaded again and again. */
final class ClassFiles {
    private final Map<String, byte[]> files = new TreeMap<>();
    private final String mainClass;

    ClassFiles(String path, String mainClass) throws IOException {
        this.mainClass = mainClass;
        Path folder = Paths.get(path);
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path file : all.toArray(Path[]::new)) {
                String name = folder.relativize(file).toString().replace('/', '.');
                if (name.endsWith(".class") && !name.startsWith("viva.")) {
                    files.put(name.substring(0, name.lastIndexOf('.')), Files.readAllBytes(file));
                }
            }
        }
    }

    /** Loads the classes anew, so that their static fields have their first values. The main one is first. */
    List<Class<?>> load() throws ClassNotFoundException {
        ClassLoader loader = new ClassLoader() {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                byte[] file = files.get(name);
                if (file == null) {
                    return super.loadClass(name, resolve);
                }
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : defineClass(name, file, 0, file.length);
            }
        };
        List<Class<?>> classes = new ArrayList<>();
        for (String name : files.keySet()) {
            classes.add(name.equals(mainClass) ? 0 : classes.size(), loader.loadClass(name));
        }
        return classes;
    }

    /** Whether a run can leave something behind in a static field. */
    static boolean haveStaticState(List<Class<?>> classes) {
        for (Field field : staticFields(classes)) {
            boolean isPlain = field.getType().isPrimitive() || field.getType() == String.class;
            if (!isPlain || !Modifier.isFinal(field.getModifiers())) {
                return true;
            }
        }
        return false;
    }

    static List<Field> staticFields(List<Class<?>> classes) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> type : classes) {
            for (Field field : type.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers())) {
                    fields.add(field);
                }
            }
        }
        return fields;
    }
}
