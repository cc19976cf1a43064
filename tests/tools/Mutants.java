import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Changes one byte of a class at a time, loads and links the result, and prints the VM's verdict: the class of the error,
 * or the classes that were loaded. The mutants depend only on the arguments, so the output of two VMs can be compared
 * line by line. No mutant's code is run.
 *
 * <p>Usage: {@code Mutants SEED COUNT MAJOR JAR...}. A MAJOR other than 0 relabels each class with that version first:
 * 49 selects type inference, and 50 the fallback to it.
 */
public final class Mutants {
    private static final int MAJOR_OFFSET = 7;
    private static final int LARGEST_CLASS = 20_000;
    private static final String ACCEPTED = "accepted";

    private final Map<String, byte[]> corpus = new TreeMap<>();

    /** Defines the whole corpus afresh, so that the classes around a mutant refer to it and not to the original. */
    private final class Loader extends ClassLoader {
        private final String mutated;
        private final byte[] mutant;
        private final Set<String> requested = new TreeSet<>();

        Loader(String mutated, byte[] mutant) {
            super(ClassLoader.getPlatformClassLoader());
            this.mutated = mutated;
            this.mutant = mutant;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            requested.add(name);
            if (!corpus.containsKey(name)) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = name.equals(mutated) ? mutant : corpus.get(name);
            if (bytes == null) {
                throw new ClassNotFoundException(name);
            }
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    private void read(String jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar)) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                String path = entry.getName();
                if (path.endsWith(".class") && !path.contains("-")) {
                    try (InputStream in = zip.getInputStream(entry)) {
                        String name = path.substring(0, path.lastIndexOf('.')).replace('/', '.');
                        corpus.putIfAbsent(name, in.readAllBytes());
                    }
                }
            }
        }
    }

    private String verdict(String name, byte[] bytes) {
        try {
            // Reflection links a class without initializing it.
            Loader loader = new Loader(name, bytes);
            loader.findClass(name).getFields();
            return ACCEPTED + " " + loader.requested;
        } catch (LinkageError | ClassNotFoundException | SecurityException e) {
            return e.getClass().getSimpleName();
        }
    }

    private void run(Random random, int count, int major, PrintWriter out) {
        List<String> names = new ArrayList<>(corpus.keySet());
        names.removeIf(name -> corpus.get(name).length > LARGEST_CLASS);
        Map<String, Boolean> sound = new TreeMap<>();
        while (count > 0 && !names.isEmpty()) {
            String name = names.get(random.nextInt(names.size()));
            byte[] bytes = corpus.get(name).clone();
            if (major != 0) {
                bytes[MAJOR_OFFSET] = (byte) major;
            }
            if (!sound.computeIfAbsent(name, key -> verdict(key, bytes).startsWith(ACCEPTED))) {
                names.remove(name);
                continue;
            }
            // Larger classes get more mutants, and the later half of a file, where the code is, gets most.
            for (int left = Math.min(count, 1 + bytes.length / 500); left > 0; left--, count--) {
                int offset = Math.max(random.nextInt(bytes.length), random.nextInt(bytes.length));
                byte[] mutant = bytes.clone();
                mutant[offset] ^= (byte) (random.nextBoolean() ? 1 << random.nextInt(8) : 1 + random.nextInt(255));
                out.println(name + " " + offset + " " + (mutant[offset] & 0xff) + " " + verdict(name, mutant));
            }
        }
    }

    public static void main(String[] args) throws IOException {
        Mutants mutants = new Mutants();
        for (String jar : List.of(args).subList(3, args.length)) {
            mutants.read(jar);
        }
        try (PrintWriter out = new PrintWriter(System.out)) {
            mutants.run(new Random(Long.parseLong(args[0])), Integer.parseInt(args[1]), Integer.parseInt(args[2]), out);
        }
    }
}
