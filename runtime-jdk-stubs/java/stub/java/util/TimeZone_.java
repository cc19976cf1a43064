package stub.java.util;

import demitasse.Body;
import demitasse.os.Host;
import demitasse.os.Zones;

final class TimeZone_ {
    @Body
    static String getSystemTimeZoneID(String javaHome) {
        return Zones.current();
    }

    @Body
    static String getSystemGMTOffsetID() {
        int offset = Host.zoneOffset() / 60;
        int hours = Math.abs(offset) / 60;
        int minutes = Math.abs(offset) % 60;
        String sign = offset < 0 ? "-" : "+";
        return offset == 0 ? "GMT" : "GMT" + sign + hours / 10 + hours % 10 + ":" + minutes / 10 + minutes % 10;
    }
}
