// Jython compiles Python to classes, with generators, its standard library and subclasses of Java types.
// classpath: jython.jar
// apt: jython
// java: -Dpython.home=/usr/share/jython -Dpython.cachedir.skip=true -Dpython.import.site=false
import org.python.util.PythonInterpreter;

public class JythonScript {
    public static void main(String[] args) {
        try (var python = new PythonInterpreter()) {
            python.exec("""
                import re, collections, itertools, struct
                from java.util import ArrayList, Collections, Comparator
                class ByLength(Comparator):
                    def compare(self, a, b): return len(a) - len(b)
                words = ArrayList(re.findall(r'\\w+', 'a small cup of very strong coffee'))
                Collections.sort(words, ByLength())
                print words
                def powers(n):
                    while True:
                        yield n
                        n *= n
                print list(itertools.islice(powers(3), 7)), repr(struct.pack('>hf', 7, 1.5))
                print sorted(collections.Counter('demitasse').items())
                """);
        }
    }
}
