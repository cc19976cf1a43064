// Lucene indexes text into memory-mapped files under a lock, merges its segments and ranks matches.
// classpath: lucene-core-8.7.0.jar
// apt: liblucene8-java
import java.nio.file.Path;
import java.util.*;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.MMapDirectory;

public class LuceneSearch {
    public static void main(String[] args) throws Exception {
        List<String> words = new ArrayList<>(List.of("dark light roast bean cup milk foam sugar strong small".split(" ")));
        Random random = new Random(1);
        try (var directory = new MMapDirectory(Path.of("index"))) {
            try (var writer = new IndexWriter(directory, new IndexWriterConfig(new StandardAnalyzer()).setMaxBufferedDocs(300))) {
                for (int i = 0; i < 2000; i++) {
                    Collections.shuffle(words, random);
                    String text = String.join(" ", words.subList(0, 2 + random.nextInt(8)));
                    writer.addDocument(List.of(new TextField("text", text, Field.Store.YES), new IntPoint("id", i)));
                }
                writer.forceMerge(1);
            }
            try (var reader = DirectoryReader.open(directory)) {
                IndexSearcher searcher = new IndexSearcher(reader);
                for (Query query : List.of(new PhraseQuery("text", "dark", "roast"), new FuzzyQuery(new Term("text", "suger")),
                        IntPoint.newRangeQuery("id", 10, 99))) {
                    System.out.println(query + " " + searcher.count(query) + " " + searcher.search(query, 1).scoreDocs[0].score);
                }
            }
        }
    }
}
