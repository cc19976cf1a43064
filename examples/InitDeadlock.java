// Nearly always finishes. It hangs if each thread begins to initialize one of the classes before either needs the other.
public class InitDeadlock {
    static class Color {
        static final Color DEFAULT = new Gray();
    }

    static class Gray extends Color {}

    public static void main(String[] args) throws InterruptedException {
        Thread painter = new Thread(() -> new Gray(), "painter");
        painter.start();
        System.out.println("the default is " + Color.DEFAULT.getClass().getSimpleName());
        painter.join();
    }
}
