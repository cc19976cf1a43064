package stub.java.net;

import demitasse.Body;

final class Inet4Address_ {
    @Body
    static void init() {}
}
