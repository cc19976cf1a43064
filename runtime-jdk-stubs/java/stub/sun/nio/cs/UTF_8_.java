package stub.sun.nio.cs;

import java.nio.charset.Charset;

public abstract class UTF_8_ extends Charset {
    public static UTF_8_ INSTANCE;

    UTF_8_() {
        super(null, null);
    }
}
