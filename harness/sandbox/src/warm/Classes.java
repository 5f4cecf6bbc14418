package viva;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A student's class files, which are read once. Their constant pools list every member of the JDK
 * that they use. If none of those members changes the state of the JVM, the program cannot detect
 * that the JVM is reused.
 */
final class Classes {
    /** Safe members, as owner.name:type. This excludes files, threads, processes and reflection. */
    private static final Pattern HARMLESS = Pattern.compile(
            "\\[.*|java/(lang/(Object\\.(<init>|toString|equals|getClass|clone)"
            + "|(String\\w*|Char\\w+|Integer|Long|Short|Byte|Double|Float|Boolean|Number|(Strict)?Math"
            + "|Enum|Record|Iterable|Comparable|AutoCloseable|Runnable|Throwable|\\w*(Exception|Error))\\.\\w*"
            + "|System\\.(in|out|err|exit|lineSeparator|arraycopy|getProperty|currentTimeMillis|nanoTime)"
            + "|Thread\\.(sleep:\\(J\\)|currentThread|interrupt)|Class\\.(desiredAssertionStatus|get\\w*Name)"
            + "|invoke/\\w+actory\\.|runtime/)"
            + "|util/(concurrent/(ThreadLocalRandom|atomic/|TimeUnit\\.([A-Z]|sleep))|(function|regex|stream|random)/"
            + "|(?!Timer|ServiceLoader|ResourceBundle|Formatter)[\\w$]+\\.)"
            + "|io/(\\w*(Reader|Writer|Stream|Exception)|StreamTokenizer)\\.|math/|text/|time/|nio/charset/).*");
    /** Members that match HARMLESS but are not safe. */
    private static final Pattern EXCLUDED = Pattern.compile(
            "java/io/(File(?!NotFound)|Object|Piped).*|java/io/Print\\w+\\.<init>:\\(Ljava/lang/String;.*"
            + "|.*\\.(setDefault|parallel\\w*):.*");
    private static final Pattern CLOCK =
            Pattern.compile(".*\\.(currentTimeMillis|nanoTime):.*|java/(time/|util/(Date|Calendar)).*");
    private static final List<String> REPLACED =
            Arrays.asList("java/lang/System.exit:(I)V", "java/lang/Thread.sleep:(J)V");
    private static final String TIME_UNIT = "java/util/concurrent/TimeUnit";

    private final Map<String, byte[]> files = new HashMap<>();
    private final List<String> used = new ArrayList<>();
    private final List<String> supplied;
    private boolean needsJars;

    Classes(String classPath, String[] supplied) throws IOException {
        this.supplied = Arrays.asList(supplied);
        for (String entry : classPath.split(":")) {
            needsJars |= entry.endsWith(".jar") || entry.endsWith("*");
            readFolder(new File(entry), "");
        }
    }

    boolean couldDetectReuse() {
        for (String member : used) {
            boolean own = files.containsKey(member.substring(0, member.indexOf('.')).replace('/', '.'));
            if (!own && (!HARMLESS.matcher(member).matches() || EXCLUDED.matcher(member).matches())) {
                return true;
            }
        }
        return needsJars;
    }

    boolean readsClock() {
        for (String member : used) {
            if (CLOCK.matcher(member).matches()) {
                return true;
            }
        }
        return false;
    }

    ClassLoader newLoader() {
        return new ClassLoader(Classes.class.getClassLoader()) {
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
    }

    private void readFolder(File folder, String prefix) throws IOException {
        File[] entries = folder.listFiles();
        for (File entry : entries == null ? new File[0] : entries) {
            String name = entry.getName();
            if (entry.isDirectory()) {
                readFolder(entry, prefix + name + ".");
            } else if (name.endsWith(".class")) {
                name = name.substring(0, name.length() - ".class".length());
                try (InputStream file = new FileInputStream(entry)) {
                    boolean trusted = supplied.contains(name.split("\\$", -1)[0]);
                    files.putIfAbsent(prefix + name, rewrite(file.readAllBytes(), trusted));
                }
            }
        }
    }

    /** Records the members that a class uses, and redirects its calls of exit and sleep to Host. */
    private byte[] rewrite(byte[] file, boolean trusted) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(file);
        int count = bytes.getChar(8);
        int[] starts = new int[count];
        String[] texts = new String[count];
        int end = 10;
        for (int i = 1; i < count; i++) {
            starts[i] = end;
            int tag = file[end];
            if (tag == 1) {
                texts[i] = new DataInputStream(new ByteArrayInputStream(file, end + 1, file.length)).readUTF();
            }
            end += tag == 1 ? 3 + bytes.getChar(end + 1) : size(tag);
            // A long or a double takes two entries in the constant pool.
            i += tag == 5 || tag == 6 ? 1 : 0;
        }
        ByteArrayOutputStream rewritten = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(rewritten);
        out.write(file, 0, 8);
        out.writeShort(count + 2);
        for (int i = 1; i < count; i++) {
            int start = starts[i];
            int tag = file[start];
            if (start == 0) {
                continue;
            } else if (tag == 1) {
                out.write(tag);
                out.writeUTF(trusted ? texts[i] : texts[i].replace(TIME_UNIT, "viva/Host$TimeUnit"));
                continue;
            } else if (tag >= 9 && tag <= 11) {
                int owner = starts[bytes.getChar(start + 1)];
                int nameAndType = starts[bytes.getChar(start + 3)];
                String member = texts[bytes.getChar(owner + 1)] + "." + texts[bytes.getChar(nameAndType + 1)]
                        + ":" + texts[bytes.getChar(nameAndType + 3)];
                if (!trusted) {
                    used.add(member);
                }
                if (REPLACED.contains(member)) {
                    bytes.putChar(start + 1, (char) (count + 1));
                }
            }
            out.write(file, start, size(tag));
        }
        out.write(1);
        out.writeUTF("viva/Host");
        out.write(7);
        out.writeShort(count);
        out.write(file, end, file.length - end);
        return rewritten.toByteArray();
    }

    /** The size in bytes of any constant other than text. See section 4.4 of the JVM specification. */
    private static int size(int tag) {
        switch (tag) {
            case 5: case 6:
                return 9;
            case 7: case 8: case 16: case 19: case 20:
                return 3;
            case 15:
                return 4;
            default:
                return 5;
        }
    }
}
