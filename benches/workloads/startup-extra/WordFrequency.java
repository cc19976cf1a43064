// Start-up: writes a text with java.io, reads it back by lines, and ranks its words with a regular expression.
import java.io.*;
import java.util.*;

public class WordFrequency {
    public static void main(String[] args) throws IOException {
        File file = new File("notes.txt");
        try (PrintWriter out = new PrintWriter(new FileWriter(file))) {
            out.println("The kettle is on, and the cups are warm.");
            out.println("Is the coffee ground? The coffee is ground, and the water is hot!");
        }
        Map<String, Integer> counts = new HashMap<>();
        try (BufferedReader in = new BufferedReader(new FileReader(file))) {
            for (String line; (line = in.readLine()) != null; ) {
                for (String word : line.toLowerCase().split("\\W+")) counts.merge(word, 1, Integer::sum);
            }
        }
        List<Map.Entry<String, Integer>> ranking = new ArrayList<>(counts.entrySet());
        ranking.sort(Map.Entry.<String, Integer>comparingByValue().reversed()
                .thenComparing(Map.Entry.comparingByKey()));
        for (Map.Entry<String, Integer> entry : ranking.subList(0, 5)) {
            System.out.println(String.format("%-8s %s", entry.getKey(), "*".repeat(entry.getValue())));
        }
        System.out.println("deleted: " + file.delete());
    }
}
