// A large live heap that keeps changing: a cache that evicts the least recently used, with a sorted index.
import java.util.*;

public class SessionCache {
    static class Session {
        final String user;
        final List<int[]> visits = new ArrayList<>();
        long stamp;

        Session(String user) { this.user = user; }
    }

    public static void main(String[] args) {
        double scale = args.length > 0 ? Double.parseDouble(args[0]) : 1;
        TreeMap<Long, Session> byStamp = new TreeMap<>();
        Map<String, Session> cache = new LinkedHashMap<>(16, 0.75f, true) {
            protected boolean removeEldestEntry(Map.Entry<String, Session> eldest) {
                return size() > 100_000 && byStamp.remove(eldest.getValue().stamp) != null;
            }
        };
        SplittableRandom random = new SplittableRandom(4);
        long hits = 0;
        for (long now = 1; now <= 120_000 * scale; now++) {
            String user = "user" + random.nextInt(200_000);
            Session session = cache.get(user);
            if (session == null) cache.put(user, session = new Session(user));
            else hits += byStamp.remove(session.stamp).visits.size();
            session.visits.add(new int[10 + random.nextInt(100)]);
            byStamp.put(session.stamp = now, session);
        }
        System.out.println(hits + " hits, oldest " + byStamp.firstEntry().getValue().user);
    }
}
