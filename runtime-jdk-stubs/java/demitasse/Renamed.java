package demitasse;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the {@link Body} of a native method that later releases wrap in a Java method, renaming the native one with a
 * trailing {@code 0}. The body goes to whichever of the two is native.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Renamed {}
