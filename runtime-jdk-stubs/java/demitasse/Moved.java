package demitasse;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Marks the overlay of a class to which a later release moved some native methods. It takes the bodies of the overlay
 * that it extends, whatever the JDK's own hierarchy.
 */
@Target(ElementType.TYPE)
public @interface Moved {}
