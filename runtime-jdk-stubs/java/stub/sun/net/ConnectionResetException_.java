package stub.sun.net;

import java.net.SocketException;

public final class ConnectionResetException_ extends SocketException {
    private static final long serialVersionUID = 0;

    public ConnectionResetException_(String message) {}
}
