// The security manager's stack walk: protection domains, doPrivileged with and without a context, and Subject.doAs.
// jdk: 17
// javac: -Xlint:-removal
// java: -Djava.security.manager=allow
import java.security.*;
import java.util.Arrays;
import java.util.PropertyPermission;
import javax.security.auth.Subject;

public class AccessControl {
    static final Permission READ = new PropertyPermission("secret", "read");

    static String check() {
        try {
            AccessController.checkPermission(READ);
            return "granted";
        } catch (AccessControlException e) {
            return "denied";
        }
    }

    static String privileged(AccessControlContext context, PrivilegedAction<String> action) {
        return AccessController.doPrivileged(action, context);
    }

    public static void main(String[] args) throws Exception {
        System.out.println("by default: " + check());
        Subject subject = new Subject();
        PrivilegedAction<Subject> current = () -> Subject.getSubject(AccessController.getContext());
        System.out.println("subject: " + (Subject.doAs(subject, current) == subject) + ", outside " + current.run());
        System.out.println(new SecurityManager() {
            String context() { return Arrays.toString(getClassContext()); }
        }.context());

        Policy.setPolicy(new Policy() {
            @Override
            public boolean implies(ProtectionDomain domain, Permission permission) { return true; }
        });
        System.setSecurityManager(new SecurityManager());
        var nothing = new AccessControlContext(new ProtectionDomain[] {new ProtectionDomain(null, new Permissions())});
        // Often enough for the calls to be optimized.
        for (int round = 0; round <= 20_000; round++) {
            String plain = check(), limited = privileged(nothing, AccessControl::check);
            String nested = privileged(nothing, () -> privileged(null, AccessControl::check));
            if (round % 20_000 == 0) System.out.println(plain + " " + limited + " " + nested);
        }
        Thread[] heir = new Thread[1];
        privileged(nothing, () -> (heir[0] = new Thread(() -> System.out.println("inherited: " + check()))).getName());
        heir[0].start();
    }
}
