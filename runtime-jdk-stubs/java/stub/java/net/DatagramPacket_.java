package stub.java.net;

import demitasse.Body;

final class DatagramPacket_ {
    @Body
    static void init() {}
}
