// Which uses of a class initialize it, and which do not (JVMS 5.5).
public class Uses {
    static class Parent {
        static int inherited = 1;
    }

    static class Child extends Parent {
        static final int CONSTANT = 2;
    }

    public static void main(String[] args) {
        System.out.println("a constant: " + Child.CONSTANT);
        System.out.println("an array: " + new Child[3].length);
        System.out.println("an inherited field: " + Child.inherited);
        System.out.println("an instance: " + (new Child() != null));
    }
}
