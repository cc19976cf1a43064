package demitasse.os;

import java.util.Arrays;

/** Finds the name of the machine's time zone. */
public final class Zones {
    private static final String DATABASE = "/usr/share/zoneinfo";

    private Zones() {}

    /** Returns null if the zone has no name. */
    public static String current() {
        byte[] variable = Host.variable("TZ");
        String zone = variable == null || variable.length == 0 ? configured() : Names.decode(variable);
        return zone == null ? null : withoutPrefix(withoutPrefix(zone, ":"), "posix/");
    }

    private static String withoutPrefix(String text, String prefix) {
        return text.startsWith(prefix) ? text.substring(prefix.length()) : text;
    }

    private static String configured() {
        String named = Io.readText("/etc/timezone").split("\n", -1)[0];
        if (!named.isEmpty()) {
            return named;
        }
        String target = Fs.linkTarget("/etc/localtime");
        int start = target == null ? -1 : target.indexOf("zoneinfo/");
        if (start >= 0) {
            return target.substring(start + "zoneinfo/".length()).replace("//", "/");
        }
        byte[] rules = Io.readFile("/etc/localtime");
        return rules == null ? null : matches("UTC", rules) ? "UTC" : search("", rules);
    }

    private static boolean matches(String zone, byte[] rules) {
        return Arrays.equals(rules, Io.readFile(DATABASE + "/" + zone));
    }

    /** The zone under {@code region} of which {@code rules} is a copy. Names in lower case are not zones. */
    private static String search(String region, byte[] rules) {
        String[] names = Fs.list(DATABASE + "/" + region);
        for (String name : names == null ? new String[0] : names) {
            if (Character.isUpperCase(name.charAt(0)) && !name.equals("ROC")) {
                String zone = matches(region + name, rules) ? region + name : search(region + name + "/", rules);
                if (zone != null) {
                    return zone;
                }
            }
        }
        return null;
    }
}
