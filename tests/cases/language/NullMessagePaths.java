// How helpful NullPointerException messages name arguments, merged values, long paths and parameter types.
import java.util.List;

public class NullMessagePaths {
    NullMessagePaths next;
    static NullMessagePaths[][] grid = new NullMessagePaths[2][2];
    static int[] indices = {0, 1};

    static NullMessagePaths make(StringBuilder text, Object[] objects, List<String> list, long wide) { return null; }

    static int one() { return 1; }

    int argument(long wide, String text) { return text.length(); }

    static int assigned(String text) { text = null; return text.length(); }

    static int assignedOnOnePath(String text, boolean flag) { if (flag) text = null; return text.length(); }

    static int assignedLater(String text) { int sum = 0; for (int i = 0; i < 2; i++) { sum += text.length(); text = null; } return sum; }

    static int inHandler(String text) { text = null; try { throw new Error(); } catch (Error e) { return text.length(); } }

    static int merged(String first, String second, boolean flag) { return (flag ? first : second).length(); }

    static void show(Runnable action) {
        try {
            action.run();
        } catch (NullPointerException e) {
            System.out.println(e.getMessage());
        }
    }

    public static void main(String[] args) {
        NullMessagePaths chain = new NullMessagePaths(), end = chain;
        for (int i = 0; i < 5; i++) end = end.next = new NullMessagePaths();
        show(() -> chain.argument(1, null));
        show(() -> assigned("a"));
        show(() -> assignedOnOnePath(null, true));
        show(() -> assignedOnOnePath(null, false));
        show(() -> assignedLater("a"));
        show(() -> inHandler("a"));
        show(() -> merged(null, null, true));
        show(() -> chain.next.next.next.next.next.next.next = null);
        show(() -> grid[indices[1]][one()].next = null);
        show(() -> grid[indices.length - 1][0].hashCode());
        show(() -> make(null, null, null, 0).next.toString());
        show(() -> new NullMessagePaths().next.equals(chain));
        show(() -> ((long[]) (Object) null)[0] += 1);
        show(() -> { synchronized (chain.next.next.next.next.next.next) { one(); } });
        show(() -> System.arraycopy(null, 0, args, 0, 0));
        show(() -> { throw new NullPointerException(); });
    }
}
