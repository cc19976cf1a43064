// Two attempts to bring a java.lang.String of one's own.
import java.io.InputStream;

public class ReplaceString extends ClassLoader {
    @Override
    protected Class<?> findClass(String name) {
        throw new AssertionError("never asked, as the parents answer first");
    }

    public static void main(String[] args) throws Exception {
        ReplaceString loader = new ReplaceString();
        System.out.println("asking gives the JDK's: " + (loader.loadClass("java.lang.String") == String.class));
        try (InputStream in = String.class.getResourceAsStream("String.class")) {
            byte[] bytes = in.readAllBytes();
            loader.defineClass("java.lang.String", bytes, 0, bytes.length);
        } catch (SecurityException e) {
            System.out.println("defining throws " + e);
        }
    }
}
