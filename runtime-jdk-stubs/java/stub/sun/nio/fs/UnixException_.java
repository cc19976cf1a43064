package stub.sun.nio.fs;

public final class UnixException_ extends Exception {
    private static final long serialVersionUID = 0;

    public UnixException_(int errno) {}
}
