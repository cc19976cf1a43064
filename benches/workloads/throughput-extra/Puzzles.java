// Integer arrays, bits and recursion: dynamic programming, backtracking, sorting, cellular automata and hashing.
import java.util.Arrays;

public class Puzzles {
    static int state = 2463534;

    static int random(int bound) {
        state ^= state << 13;
        state ^= state >>> 17;
        state ^= state << 5;
        return (state & 0x7fffffff) % bound;
    }

    static int[] numbers(int count, int bound) {
        int[] values = new int[count];
        for (int i = 0; i < count; i++) values[i] = random(bound);
        return values;
    }

    static int editDistance(char[] a, char[] b) {
        int[][] table = new int[a.length + 1][b.length + 1];
        for (int i = 0; i <= a.length; i++) table[i][0] = i;
        for (int j = 0; j <= b.length; j++) table[0][j] = j;
        for (int i = 1; i <= a.length; i++) {
            for (int j = 1; j <= b.length; j++) {
                int change = table[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
                table[i][j] = Math.min(change, Math.min(table[i - 1][j], table[i][j - 1]) + 1);
            }
        }
        return table[a.length][b.length];
    }

    static long knapsack(int[] weights, int capacity) {
        long[] best = new long[capacity + 1], ways = new long[capacity + 1];
        ways[0] = 1;
        for (int weight : weights) {
            for (int room = capacity; room >= weight; room--) {
                best[room] = Math.max(best[room], best[room - weight] + weight % 17);
                ways[room] = (ways[room] + ways[room - weight]) % 1_000_000_007L;
            }
        }
        return best[capacity] + ways[capacity];
    }

    static int queens(int row, int n, boolean[] columns, boolean[] up, boolean[] down) {
        if (row == n) return 1;
        int count = 0;
        for (int column = 0; column < n; column++) {
            if (columns[column] || up[row + column] || down[row - column + n]) continue;
            columns[column] = up[row + column] = down[row - column + n] = true;
            count += queens(row + 1, n, columns, up, down);
            columns[column] = up[row + column] = down[row - column + n] = false;
        }
        return count;
    }

    static int tours(long visited, int square, int left) {
        if (left == 0) return 1;
        long bit = 1L << square;
        long moves = (bit << 1 & 0xfefefefefefefefeL | bit >>> 1 & 0x7f7f7f7f7f7f7f7fL | bit << 8 | bit >>> 8) & ~visited;
        int count = 0;
        for (; moves != 0; moves &= moves - 1) count += tours(visited | bit, Long.numberOfTrailingZeros(moves), left - 1);
        return count;
    }

    static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

    static void quickSort(int[] a, int low, int high) {
        if (low >= high) return;
        int pivot = a[(low + high) >>> 1], i = low, j = high;
        while (i <= j) {
            while (a[i] < pivot) i++;
            while (a[j] > pivot) j--;
            if (i <= j) {
                int kept = a[i];
                a[i++] = a[j];
                a[j--] = kept;
            }
        }
        quickSort(a, low, j);
        quickSort(a, i, high);
    }

    static void mergeSort(int[] a, int[] spare, int low, int high) {
        if (high - low < 2) return;
        int middle = low + (high - low) / 2, i = low, j = middle, k = low;
        mergeSort(a, spare, low, middle);
        mergeSort(a, spare, middle, high);
        while (i < middle && j < high) spare[k++] = a[i] <= a[j] ? a[i++] : a[j++];
        while (i < middle) spare[k++] = a[i++];
        for (int at = low; at < k; at++) a[at] = spare[at];
    }

    static int life(int size, int generations) {
        byte[][] cells = new byte[size][size];
        for (byte[] row : cells) for (int x = 0; x < size; x++) row[x] = (byte) random(2);
        int births = 0;
        while (generations-- > 0) {
            byte[][] next = new byte[size][size];
            for (int y = 0; y < size; y++) {
                for (int x = 0; x < size; x++) {
                    int near = -cells[y][x];
                    for (int dy = -1; dy <= 1; dy++) {
                        for (int dx = -1; dx <= 1; dx++) near += cells[(y + dy + size) % size][(x + dx + size) % size];
                    }
                    if (near == 3 || near == 2 && cells[y][x] == 1) births += next[y][x] = 1;
                }
            }
            cells = next;
        }
        return births;
    }

    static int shortestPaths(int n) {
        int[][] distance = new int[n][];
        for (int i = 0; i < n; i++) distance[i] = numbers(n, 1000);
        for (int k = 0; k < n; k++) {
            for (int i = 0; i < n; i++) {
                for (int j = 0; j < n; j++) {
                    if (distance[i][k] + distance[k][j] < distance[i][j]) distance[i][j] = distance[i][k] + distance[k][j];
                }
            }
        }
        return distance[0][n - 1];
    }

    static long digest(int[] words) {
        long wide = 0xcbf29ce484222325L;
        int a = 1, b = 2, c = 3;
        for (int word : words) {
            int mixed = Integer.rotateLeft(a, 5) + (b & c | ~b & a) + word + 0x5a827999;
            c = b << 30 | b >>> 2;
            b = a;
            a = mixed;
            wide = (wide ^ word & 0xff) * 0x100000001b3L;
            wide ^= wide >>> 29;
        }
        return wide + a;
    }

    static int collatz(int limit) {
        int steps = 0;
        for (int start = 1; start < limit; start++) for (long n = start; n != 1; steps++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        return steps;
    }

    static char[] word(int length) {
        char[] letters = new char[length];
        for (int i = 0; i < length; i++) letters[i] = (char) ('a' + random(4));
        return letters;
    }

    public static void main(String[] args) {
        double scale = args.length > 0 ? Double.parseDouble(args[0]) : 1;
        long sum = 0;
        for (int round = 0; round < 20 * scale; round++) {
            int[] first = numbers(12_000, 1_000_000), second = first.clone();
            quickSort(first, 0, first.length - 1);
            mergeSort(second, new int[second.length], 0, second.length);
            sum += Arrays.equals(first, second) ? digest(numbers(60_000, 1 << 30)) % 1000 : -1;
            sum += editDistance(word(300), word(300)) + knapsack(numbers(60, 200), 2500);
            sum += queens(0, 9, new boolean[9], new boolean[18], new boolean[18]) + tours(0, 27, 11) + fibonacci(26);
            sum += life(40, 10) + shortestPaths(60) + collatz(3000);
        }
        System.out.println(sum);
    }
}
