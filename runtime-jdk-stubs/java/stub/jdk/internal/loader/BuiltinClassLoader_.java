package stub.jdk.internal.loader;

public class BuiltinClassLoader_ extends ClassLoader {
    public BuiltinClassLoader_(String name, BuiltinClassLoader_ parent, URLClassPath_ classPath) {}
}
