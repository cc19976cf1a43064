package demitasse.warmup;

import static demitasse.warmup.Warmup.show;
import static java.util.stream.Collectors.*;

import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collector;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Collections, arrays and streams. */
final class Containers {
    private static final List<String> WORDS = List.of("pear", "fig", "apple", "fig", "quince", "plum");

    private Containers() {}

    static void run() {
        collections();
        maps();
        arrays();
        streams();
        collectors();
        primitiveStreams();
    }

    private static void collections() {
        List<Collection<String>> all = List.of(new ArrayList<>(), new LinkedList<>(), new ArrayDeque<>(), new Stack<>(),
                new PriorityQueue<>(), new HashSet<>(), new LinkedHashSet<>(), new TreeSet<>(),
                new CopyOnWriteArrayList<>(), new ConcurrentLinkedQueue<>());
        for (Collection<String> words : all) {
            words.addAll(WORDS);
            words.add("lime");
            words.remove("pear");
            words.removeIf(String::isEmpty);
            words.forEach(Warmup::show);
            show(words, words.contains("fig"), words.toArray(new String[0]), words.hashCode(), words.equals(WORDS));
            show(words.stream().map(String::length).toList(), Collections.max(words), Collections.frequency(words, ""));
            if (words instanceof List<String> list) {
                list.sort(Comparator.comparing(String::length).reversed().thenComparing(Comparator.naturalOrder()));
                Collections.sort(list);
                Collections.reverse(list);
                Collections.shuffle(list, new Random(1));
                show(list.remove(0), list.subList(1, 3), list.indexOf("fig"), Collections.unmodifiableList(list));
            }
            if (words instanceof Queue<String> queue) {
                show(queue.offer("date"), queue.peek(), queue.poll());
            }
            words.clear();
        }
        show(Set.of(1), Set.copyOf(WORDS), List.copyOf(WORDS), Collections.nCopies(2, 0), Collections.singletonList(1));
        show(Collections.emptyList(), EnumSet.allOf(Language.Size.class), new EnumMap<>(Map.of(Language.Size.SMALL, 1)));
        show(BitSet.valueOf(new long[] {5}), Optional.of("a").filter(Objects::nonNull).map(String::trim).orElse(""));
    }

    private static void maps() {
        List<Map<String, Integer>> all = List.of(new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>(),
                new ConcurrentHashMap<>(), new IdentityHashMap<>(), new WeakHashMap<>(), new Hashtable<>());
        for (Map<String, Integer> counts : all) {
            WORDS.forEach(word -> counts.merge(word, 1, Integer::sum));
            counts.computeIfAbsent("lime", String::length);
            counts.compute("fig", (word, count) -> count + 1);
            counts.putIfAbsent("date", counts.getOrDefault("date", 0));
            counts.forEach((word, count) -> show(word));
            show(counts, counts.keySet(), counts.values(), counts.containsKey("fig"), counts.remove("pear"));
            show(counts.entrySet().stream()
                    .sorted(Map.Entry.<String, Integer>comparingByValue(Comparator.reverseOrder())
                            .thenComparing(Map.Entry.comparingByKey()))
                    .map(Map.Entry::getKey).findFirst());
            show(counts.values().stream().mapToInt(Integer::intValue).sum(), counts.keySet().stream().count());
            show(Collections.unmodifiableMap(counts).entrySet(), Map.copyOf(counts), new TreeMap<>(counts).headMap("g"));
        }
        show(Map.of("a", 1, "b", 2), Map.ofEntries(Map.entry("a", 1)), new AbstractMap.SimpleEntry<>(1, 2));
    }

    private static void arrays() {
        int[] numbers = new Random(1).ints(100).toArray();
        Arrays.sort(numbers);
        Arrays.sort(new long[] {2, 1});
        Arrays.sort(new double[] {2, 1});
        Arrays.sort("cba".toCharArray());
        Integer[] boxed = new Random(1).ints(100).boxed().toArray(Integer[]::new);
        Arrays.sort(boxed.clone());
        Arrays.sort(boxed, Comparator.comparingInt(Integer::intValue));
        Arrays.fill(numbers, 1);
        show(Arrays.toString(Arrays.copyOfRange(numbers, 1, 4)), Arrays.deepToString(new int[2][2]));
        show(Arrays.asList(1, 2), Arrays.binarySearch(numbers, 1), Arrays.equals(numbers, numbers.clone()));
    }

    private static void streams() {
        Supplier<Stream<String>> words = WORDS::stream;
        show(words.get().distinct().filter(Predicate.not(String::isBlank)).sorted().skip(1).limit(3).toList());
        show(words.get().flatMap(word -> Arrays.stream(word.split(""))).peek(Warmup::show).reduce("", String::concat));
        show(words.get().anyMatch(String::isEmpty), words.get().allMatch(String::isEmpty), words.get().findAny());
        show(words.get().max(Comparator.comparingDouble(String::length)), words.get().toArray(String[]::new));
        show(Stream.iterate(1, n -> n * 2).takeWhile(n -> n < 9).min(Comparator.comparingLong(Integer::longValue)));
        words.get().map(String::trim).forEach(Warmup::show);
        Stream.concat(Stream.of("a"), Stream.generate(String::new).limit(1)).forEach(Warmup::show);
    }

    private static void collectors() {
        Function<String, Integer> length = String::length;
        Stream.<Collector<? super String, ?, ?>>of(toList(), toSet(), toCollection(TreeSet<String>::new), toUnmodifiableList(), joining(), joining(", "),
                toMap(Function.<String>identity(), length, Integer::sum), toMap(length, length, Math::max, TreeMap::new),
                groupingBy(length), groupingBy(length, TreeMap::new, counting()), partitioningBy(String::isEmpty),
                mapping(length, toList()), summingInt(String::length), summingDouble(String::length),
                summingLong(String::length), averagingInt(String::length), averagingDouble(String::length),
                summarizingInt(String::length), maxBy(Comparator.<String>naturalOrder()),
                collectingAndThen(toList(), List::size))
                .forEach(collector -> show(WORDS.stream().collect(collector)));
    }

    private static void primitiveStreams() {
        show(IntStream.rangeClosed(1, 9).filter(n -> n > 1).map(n -> n * n).sorted().limit(5).summaryStatistics());
        show(IntStream.range(0, 3).mapToObj(Integer::toString).toList(), IntStream.of(1, 2).average().orElse(0));
        show(IntStream.iterate(1, n -> n + 1).limit(2).max(), IntStream.range(2, 4).noneMatch(n -> n == 0));
        show(LongStream.rangeClosed(1, 5).reduce(1, (a, b) -> a * b), WORDS.stream().mapToLong(String::length).sum());
        show(WORDS.stream().mapToDouble(String::length).average(), DoubleStream.of(1, 2).map(Math::sqrt).sum());
        show(Arrays.stream(new double[] {1}).summaryStatistics(), "abc".chars().filter(Character::isLetter).count());
        IntStream.range(0, 2).mapToDouble(n -> n).boxed().forEach(Warmup::show);
        IntStream.range(0, 2).forEach(Warmup::show);
    }
}
