package demitasse;

/** The target of a call site that always gives the same object, which the VM passes as the site's appendix. */
final class ConstantSite {
    private ConstantSite() {}

    static Object get(Object constant) {
        return constant;
    }
}
