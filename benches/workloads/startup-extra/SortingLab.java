// Start-up: an exercise on arrays, with random numbers, a hand-written sort, a search and a matrix.
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

public class SortingLab {
    static void insertionSort(int[] values) {
        for (int i = 1; i < values.length; i++) {
            int value = values[i], j = i;
            for (; j > 0 && values[j - 1] > value; j--) values[j] = values[j - 1];
            values[j] = value;
        }
    }

    public static void main(String[] args) {
        int[] values = new Random(42).ints(12, 0, 100).toArray(), copy = values.clone();
        System.out.println("before: " + Arrays.toString(values));
        insertionSort(values);
        Arrays.sort(copy);
        System.out.println("after:  " + Arrays.toString(values) + ", correct: " + Arrays.equals(values, copy));
        System.out.println("50 belongs at " + Arrays.binarySearch(values, 50));
        double mean = IntStream.of(values).average().orElseThrow();
        double spread = Math.sqrt(IntStream.of(values).mapToDouble(v -> Math.pow(v - mean, 2)).sum() / values.length);
        System.out.printf("mean %.2f, deviation %.2f%n", mean, spread);
        int[][] table = new int[3][4];
        for (int i = 0; i < values.length; i++) table[i / 4][i % 4] = values[i];
        System.out.println(Arrays.deepToString(table));
    }
}
