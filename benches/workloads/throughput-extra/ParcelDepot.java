// Producers and consumers: parcels pass through bounded queues built on java.util.concurrent locks and conditions.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.*;

public class ParcelDepot {
    record Parcel(int number, int district, int grams) {}

    static final Parcel CLOSING_TIME = new Parcel(-1, 0, 0);

    static class Conveyor<T> {
        private final Lock lock = new ReentrantLock();
        private final Condition hasRoom = lock.newCondition(), hasItems = lock.newCondition();
        private final Deque<T> items = new ArrayDeque<>();

        void put(T item) throws InterruptedException {
            lock.lock();
            try {
                while (items.size() == 512) hasRoom.await();
                items.addLast(item);
                hasItems.signal();
            } finally {
                lock.unlock();
            }
        }

        T take() throws InterruptedException {
            lock.lock();
            try {
                while (items.isEmpty()) hasItems.await();
                hasRoom.signal();
                return items.removeFirst();
            } finally {
                lock.unlock();
            }
        }
    }

    static class Tariff {
        private final ReadWriteLock lock = new ReentrantReadWriteLock();
        private final NavigableMap<Integer, Integer> centsByWeight = new TreeMap<>(Map.of(0, 290, 500, 450, 2000, 790));

        int price(Parcel parcel) {
            lock.readLock().lock();
            try {
                return centsByWeight.floorEntry(parcel.grams()).getValue() + 5 * parcel.district();
            } finally {
                lock.readLock().unlock();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        double scale = args.length > 0 ? Double.parseDouble(args[0]) : 1;
        int counters = 2, sorters = 2, parcelsEach = (int) Math.ceil(40_000 * scale);
        Conveyor<Parcel> intake = new Conveyor<>();
        BlockingQueue<Parcel> vans = new LinkedBlockingQueue<>(1024);
        ConcurrentMap<Integer, LongAdder> takings = new ConcurrentHashMap<>();
        Tariff tariff = new Tariff();
        CountDownLatch countersOpen = new CountDownLatch(counters);
        ExecutorService staff = Executors.newCachedThreadPool();

        for (int counter = 0; counter < counters; counter++) {
            Random random = new Random(counter);
            staff.submit(() -> {
                for (int i = 0; i < parcelsEach; i++) {
                    intake.put(new Parcel(i, random.nextInt(8), random.nextInt(4000)));
                }
                countersOpen.countDown();
                return null;
            });
        }
        for (int sorter = 0; sorter < sorters; sorter++) {
            staff.submit(() -> {
                for (Parcel parcel; (parcel = intake.take()) != CLOSING_TIME; ) {
                    takings.computeIfAbsent(parcel.district(), district -> new LongAdder()).add(tariff.price(parcel));
                    vans.put(parcel);
                }
                return null;
            });
        }
        Future<Long> delivered = staff.submit(() -> {
            long grams = 0;
            for (int i = 0; i < counters * parcelsEach; i++) grams += vans.take().grams();
            return grams;
        });

        countersOpen.await();
        for (int sorter = 0; sorter < sorters; sorter++) intake.put(CLOSING_TIME);
        System.out.println("delivered " + delivered.get() + " g, takings " + new TreeMap<>(takings));
        staff.shutdown();
    }
}
