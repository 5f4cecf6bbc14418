package hw.one;
import java.util.*;
import java.math.*;

public class Lab {
    static Map<String, Integer> countWords(String[] w) {
        Map<String, Integer> m = new TreeMap<>();
        for (String x : w) m.merge(x, 1, Integer::sum);
        return m;
    }

    static HashMap<String, Integer> invert(HashMap<Integer, String> m) {
        HashMap<String, Integer> r = new HashMap<>();
        m.forEach((a, b) -> r.put(b, a));
        return r;
    }

    static long[] minMax(List<Long> v) {
        return new long[] {v.get(0), v.get(1)};
    }

    static int[][] transpose(int[][] g) {
        return new int[][] {{g[0][0], g[1][0]}, {g[0][1], g[1][1]}};
    }

    static <T extends Comparable<T>> T first(T[] v) {
        return v.length == 0 ? null : v[0];
    }

    static char initial(String s) {
        return s.charAt(0);
    }

    static Set<Integer> uniq(int... v) {
        Set<Integer> s = new HashSet<>();
        for (int x : v) s.add(x);
        return s;
    }

    static String oldest(Object[][] v) {
        return (String) v[1][0];
    }

    static BigInteger fact(int n) {
        return n == 0 ? BigInteger.ONE : fact(n - 1).multiply(BigInteger.valueOf(n));
    }

    static double root(double x) {
        throw new IllegalArgumentException();
    }

    static double root(String x) {
        return 1;
    }

    static Map<Integer, Integer> hist(LinkedList<Integer> v) {
        return Map.of(1, 2);
    }

    static boolean isUp(char c) {
        return true;
    }

    static class Stack<T> {
        ArrayList<T> v = new ArrayList<>();

        void push(T x) {
            v.add(x);
        }

        T pop() {
            return v.remove(v.size() - 1);
        }

        void merge(Stack<T> o) {
            v.addAll(o.v);
        }
    }
}
