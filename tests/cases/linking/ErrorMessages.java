// The class, message and cause of each error of loading and linking, and that a failed resolution fails alike again.
import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

public class ErrorMessages {
    static final String S = "Ljava/lang/String;", TEXT = "()" + S;

    public static void main(String[] args) {
        definitions();
        members();
        access();
        selection();
        constraints();
        repeats();
    }

    static ClassFile type(String name) { return new ClassFile(name); }
    static ClassFile sub(String name, String parent) { return type(name).extend(parent).constructor(); }
    static String make(String type) { return "new " + type + ", dup, invokespecial " + type + " <init> ()V, "; }
    static ClassFile says(ClassFile file, int flags) { return file.method(flags, "m", TEXT, (flags & ABSTRACT) != 0 ? null : "ldc " + file.name + ", areturn"); }
    static ClassFile sealed(ClassFile file, String permitted) { return file.attribute("PermittedSubclasses", new ClassFile.Out().u2(1, file.type(permitted))); }
    static void load(String label, ClassFile... files) { show(label, () -> new Memory(files).loadClass(files[0].name.replace('/', '.'))); }
    static void run(String label, String code, ClassFile... files) { show(label, () -> main(code, files).call()); }

    static Memory main(String code, ClassFile... files) {
        return new Memory(files).add(type("Main").method(PUBLIC | STATIC, "run", "()Ljava/lang/Object;", code + ", areturn"));
    }

    static void definitions() {
        load("missing superclass", type("A").extend("B"));
        load("interfaces load first", type("A").extend("B").implement("I"));
        load("own superclass", type("A").extend("A"));
        load("cycle of three", type("A").extend("B"), type("B").extend("C"), type("C").extend("B"));
        load("cycle of interfaces", ClassFile.iface("I").implement("J"), ClassFile.iface("J").implement("I"));
        load("extends an interface", type("A").extend("I"), ClassFile.iface("I"));
        load("implements a class", type("A").implement("B"), type("B"));
        load("final superclass", type("A").extend("java/lang/String"));
        load("final method", says(type("A").extend("B"), PUBLIC), says(type("B"), PUBLIC | FINAL));
        load("final method out of reach", says(type("A").extend("p/B"), PUBLIC), says(type("p/B"), FINAL));
        load("final method behind a private one", says(type("A").extend("B"), PUBLIC), says(type("B").extend("C"), PRIVATE), says(type("C"), PUBLIC | FINAL));
        load("final static method", says(type("A").extend("B"), PUBLIC), says(type("B"), PUBLIC | STATIC | FINAL));
        load("sealed superclass", type("A").extend("B"), sealed(type("B"), "C"));
        load("sealed interface", type("A").implement("I"), sealed(ClassFile.iface("I"), "C"));
        load("sealed superinterface", ClassFile.iface("A").implement("I"), sealed(ClassFile.iface("I"), "C"));
        load("sealed, other package", type("A").access(0).extend("p/B"), sealed(type("p/B"), "A"));
        load("sealed, other module", type("A").implement("java/lang/constant/ConstantDesc"));
        load("hidden superclass", type("A").extend("p/B"), type("p/B").access(0));
        load("hidden abstract superclass", type("A").extend("java/lang/AbstractStringBuilder"));
        load("hidden interface", type("A").implement("p/I"), type("p/I").access(INTERFACE | ABSTRACT));
        load("unexported superclass", type("A").extend("jdk/internal/misc/VM"));
        load("unexported interface", type("A").implement("sun/nio/ch/Interruptible"));
        load("newer version", type("A").version(99));
        show("truncated", () -> new Memory().define("A", new byte[] {(byte) 0xca, (byte) 0xfe, (byte) 0xba, (byte) 0xbe}));
        show("bad magic", () -> new Memory().define("p.A", new byte[16]));
        show("wrong name", () -> new Memory().define("p.A", type("q/B").toBytes()));
        show("unnamed in java.*", () -> new Memory().define(null, type("java/lang/A").toBytes()));
        show("twice", () -> {
            Memory loader = new Memory(ClassFile.iface("I"));
            return loader.loadClass("I") == loader.define("I", type("I").toBytes());
        });
        show("after initiating", () -> {
            Memory loader = new Memory(new Memory(type("A")), new ClassFile[0]);
            return Class.forName("A", false, loader) == loader.define("A", type("A").toBytes());
        });
        for (String name : new String[] {"a/B", "[La.B;", "[[", "[V", "", "int", "La.B;", "[".repeat(256) + "I"}) {
            show("forName", () -> Class.forName(name, false, null));
            show("forName", () -> Class.forName(name, false, new Memory()));
        }
        for (Class<?> answer : new Class<?>[] {null, String.class, int.class}) {
            show("loader answers " + answer, () -> Class.forName("a.B", false, new ClassLoader() {
                @Override public Class<?> loadClass(String name) { return answer; }
            }));
        }
        show("loader asks itself", () -> Class.forName("a.B", false, new ClassLoader() {
            @Override public Class<?> loadClass(String name) throws ClassNotFoundException { return Class.forName(name, false, this); }
        }));
        show("hidden class by its name", () -> {
            ClassFile file = type("H").method(PUBLIC | STATIC, "run", "()Ljava/lang/Object;", "iconst_0, anewarray [LH;, areturn");
            return MethodHandles.lookup().defineHiddenClass(file.toBytes(), true).lookupClass().getMethod("run").invoke(null);
        });
    }

    static void members() {
        ClassFile base = says(type("Base").constructor(), PUBLIC | STATIC).method(PUBLIC, "<init>", "(I)V", "aload_0, invokespecial Base <init> ()V, return");
        ClassFile lib = sub("Lib", "Base").field(PUBLIC, "f", S).field(PUBLIC | STATIC | FINAL, "s", S).method(PUBLIC, "v", TEXT, "aconst_null, areturn")
                .method(PUBLIC | STATIC, "set", TEXT, "aconst_null, dup, putstatic Lib s " + S + ", areturn");
        ClassFile face = says(ClassFile.iface("Face"), PUBLIC | STATIC).method(PUBLIC, "v", TEXT, "aconst_null, areturn");
        for (String code : new String[] {
            "getstatic Lib gone [I, aconst_null", "getstatic Lib f " + S, "aconst_null, getfield Lib s " + S,
            "aconst_null, dup, putstatic Lib s " + S, "invokestatic Lib set " + TEXT, "aconst_null, iconst_0, invokestatic Lib gone ([JI)" + S,
            "invokestatic Lib v " + TEXT, make("Lib") + "invokevirtual Lib m " + TEXT, "new Lib, dup, iconst_0, invokespecial Lib <init> (I)V",
            "invokestatic Face m " + TEXT, "invokestatic Lib m " + TEXT + " interface", "aconst_null, invokevirtual Face v " + TEXT,
            "aconst_null, invokeinterface Lib v " + TEXT + " 1", "aconst_null, invokeinterface Face m " + TEXT + " 1",
            "ldc x, invokeinterface Face v " + TEXT + " 1", "ldc x, invokeinterface Face toString " + TEXT + " 1",
            "ldc x, invokeinterface Face getClass ()Ljava/lang/Class; 1", "aconst_null, invokeinterface Face clone ()Ljava/lang/Object; 1",
            "aconst_null, invokevirtual [I gone " + TEXT, "new Face, aconst_null", "iconst_0, anewarray [LGone;", "ldc x, checkcast [LLib;",
        }) run(code, code, base, lib, face);
    }

    static void access() {
        for (int flags : new int[] {0, PRIVATE, PROTECTED}) {
            ClassFile lib = says(type("p/Lib").constructor(), flags).field(flags | STATIC, "f", S);
            run("field " + flags, "getstatic p/Lib f " + S, lib);
            run("method " + flags, make("p/Lib") + "invokevirtual p/Lib m " + TEXT, lib);
        }
        run("class", "ldc class [[Lp/Lib;", type("p/Lib").access(0));
        run("class of the JDK", "ldc class java/lang/Shutdown");
        run("unexported class", "ldc class jdk/internal/misc/VM");
        run("private field of the JDK", "ldc x, getfield java/lang/String value [B");
        ClassFile stray = says(type("Stray"), PRIVATE | STATIC);
        run("host is missing", "invokestatic Stray m " + TEXT, stray.attribute("NestHost", new ClassFile.Out().u2(stray.type("Gone"))));
        stray = says(type("Stray"), PRIVATE | STATIC);
        run("host disowns it", "invokestatic Stray m " + TEXT, stray.attribute("NestHost", new ClassFile.Out().u2(stray.type("Main"))));
    }

    static void selection() {
        ClassFile i = says(ClassFile.iface("I"), PUBLIC | ABSTRACT), d = says(ClassFile.iface("D"), PUBLIC), e = says(ClassFile.iface("E"), PUBLIC);
        ClassFile again = says(ClassFile.iface("Again").implement("D"), PUBLIC | ABSTRACT);
        ClassFile shape = says(type("Shape").access(PUBLIC | ABSTRACT).constructor(), PUBLIC | ABSTRACT);
        String c = make("C"), object = "java/lang/Object";
        Map<String, ClassFile> receivers = new java.util.LinkedHashMap<>();
        receivers.put("no method", sub("C", object).implement("I"));
        receivers.put("abstract superclass", sub("C", "Shape").implement("I"));
        receivers.put("two defaults", sub("C", object).implement("I").implement("E").implement("D"));
        receivers.put("default beside an abstract", sub("C", object).implement("I").implement("D"));
        receivers.put("default made abstract", sub("C", object).implement("I").implement("Again"));
        receivers.put("not public", says(sub("C", object).implement("I"), 0));
        receivers.put("private", says(sub("C", object).implement("I").implement("D"), PRIVATE));
        receivers.put("static", says(sub("C", object).implement("I"), PUBLIC | STATIC));
        receivers.forEach((label, receiver) -> {
            run(label + ", by interface", c + "invokeinterface I m " + TEXT + " 1", receiver, i, d, e, again, shape);
            run(label + ", by class", c + "invokevirtual C m " + TEXT, receiver, i, d, e, again, shape);
        });
        for (String call : new String[] {"Shape m " + TEXT, "I m " + TEXT + " interface", "Again m " + TEXT + " interface", "Both m " + TEXT + " interface"}) {
            ClassFile caller = sub("C", "Shape").implement("I").implement("Again").implement("Both").method(PUBLIC, "go", TEXT, "aload_0, invokespecial " + call + ", areturn");
            run("super " + call, c + "invokevirtual C go " + TEXT, caller, i, d, e, again, shape, ClassFile.iface("Both").implement("D").implement("E"));
        }
    }

    /** Two loaders with a class Value each, where the child's code meets the parent's. */
    static void constraints() {
        String value = "()LValue;", body = "aconst_null, areturn";
        Map<String, ClassFile> children = new java.util.LinkedHashMap<>();
        children.put("getstatic Lib f [LValue;", type("C"));
        children.put("aconst_null, invokevirtual Lib m " + value, type("C"));
        children.put("aconst_null, invokeinterface I m " + value + " 1", type("C"));
        children.put(make("C") + "nop", sub("C", "Lib").method(PUBLIC, "m", value, body));
        children.put(make("C") + "nop, nop", sub("C", "java/lang/Object").implement("I").method(PUBLIC, "m", value, body));
        children.forEach((code, child) -> {
            for (boolean early : new boolean[] {true, false}) show(code + (early ? ", loaded before" : ", loaded after"), () -> {
                Memory parent = new Memory(type("Value"), ClassFile.iface("I").method(PUBLIC | ABSTRACT, "m", value, null),
                        type("Lib").constructor().field(PUBLIC | STATIC, "f", "[LValue;").method(PUBLIC, "m", value, body));
                Memory loader = new Memory(parent, child).add(type("Main").method(PUBLIC | STATIC, "run", "()Ljava/lang/Object;", code + ", areturn"));
                parent.loadClass("Value");
                if (early) loader.define("Value", type("Value").toBytes());
                try {
                    loader.call();
                } catch (InvocationTargetException thrown) {
                    if (!(thrown.getCause() instanceof NullPointerException)) throw thrown;
                }
                return loader.define("Value", type("Value").toBytes());
            });
        });
    }

    static void repeats() {
        Memory loader = main("ldc class Late");
        show("missing", loader::call);
        loader.add(type("Late"));
        show("still missing", loader::call);
        Memory refusing = new Memory() {
            int refusals = 1;

            @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (name.equals("Late") && refusals-- > 0) throw new IllegalStateException("not now");
                return super.findClass(name);
            }
        }.add(type("Late")).add(type("Main").method(PUBLIC | STATIC, "run", "()Ljava/lang/Object;", "ldc class Late, areturn"));
        show("not a linkage error", refusing::call);
        show("so it is tried again", refusing::call);
    }

    interface Fact { Object get() throws Throwable; }

    static void show(String label, Fact fact) {
        String result;
        try {
            result = String.valueOf(fact.get());
        } catch (Throwable t) {
            Throwable thrown = t instanceof InvocationTargetException ? t.getCause() : t;
            result = thrown + (thrown.getCause() == null ? "" : " <- " + thrown.getCause());
        }
        System.out.println(label + "\n    " + result.replaceAll("@(0x)?\\p{XDigit}+", "@ID").replaceAll("\\[{9,}", "[..."));
    }

    static class Memory extends ClassLoader {
        final Map<String, byte[]> classes = new HashMap<>();

        Memory(ClassFile... files) { this((Memory) null, files); }

        Memory(Memory parent, ClassFile... files) {
            super(parent == null ? "first" : "second", parent);
            for (ClassFile file : files) add(file);
        }

        Memory add(ClassFile file) {
            classes.put(file.name.replace('/', '.'), file.toBytes());
            return this;
        }

        Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }
        Object call() throws ReflectiveOperationException { return loadClass("Main").getMethod("run").invoke(null); }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (!classes.containsKey(name)) throw new ClassNotFoundException(name);
            return define(name, classes.get(name));
        }
    }

    static final int PUBLIC = 0x1, PRIVATE = 0x2, PROTECTED = 0x4, STATIC = 0x8, FINAL = 0x10, SUPER = 0x20,
            VOLATILE = 0x40, NATIVE = 0x100, INTERFACE = 0x200, ABSTRACT = 0x400;

    /**
     * A small class-file writer (JVMS 4). Code is a comma-separated list of instructions, "label:",
     * "frame LOCALS | STACK", "catch FROM TO HANDLER TYPE" and "bytes N...". "#N" is a raw pool index.
     */
    static final class ClassFile {
        static final List<String> OPCODES = List.of("""
            nop aconst_null iconst_m1 iconst_0 iconst_1 iconst_2 iconst_3 iconst_4 iconst_5 lconst_0 lconst_1
            fconst_0 fconst_1 fconst_2 dconst_0 dconst_1 bipush sipush ldc ldc_w ldc2_w iload lload fload dload aload
            iload_0 iload_1 iload_2 iload_3 lload_0 lload_1 lload_2 lload_3 fload_0 fload_1 fload_2 fload_3
            dload_0 dload_1 dload_2 dload_3 aload_0 aload_1 aload_2 aload_3
            iaload laload faload daload aaload baload caload saload istore lstore fstore dstore astore
            istore_0 istore_1 istore_2 istore_3 lstore_0 lstore_1 lstore_2 lstore_3 fstore_0 fstore_1 fstore_2 fstore_3
            dstore_0 dstore_1 dstore_2 dstore_3 astore_0 astore_1 astore_2 astore_3
            iastore lastore fastore dastore aastore bastore castore sastore
            pop pop2 dup dup_x1 dup_x2 dup2 dup2_x1 dup2_x2 swap iadd ladd fadd dadd isub lsub fsub dsub
            imul lmul fmul dmul idiv ldiv fdiv ddiv irem lrem frem drem ineg lneg fneg dneg
            ishl lshl ishr lshr iushr lushr iand land ior lor ixor lxor iinc
            i2l i2f i2d l2i l2f l2d f2i f2l f2d d2i d2l d2f i2b i2c i2s lcmp fcmpl fcmpg dcmpl dcmpg
            ifeq ifne iflt ifge ifgt ifle if_icmpeq if_icmpne if_icmplt if_icmpge if_icmpgt if_icmple if_acmpeq if_acmpne
            goto jsr ret tableswitch lookupswitch ireturn lreturn freturn dreturn areturn return
            getstatic putstatic getfield putfield invokevirtual invokespecial invokestatic invokeinterface invokedynamic
            new newarray anewarray arraylength athrow checkcast instanceof monitorenter monitorexit
            wide multianewarray ifnull ifnonnull goto_w jsr_w""".replace('\n', ' ').split(" "));

        /** Big-endian output, and the number of table entries written to it. */
        static final class Out extends ByteArrayOutputStream {
            int entries;

            Out u1(int v) { write(v); return this; }
            Out u2(int... values) { for (int v : values) u1(v >> 8).u1(v); return this; }
            Out u4(int v) { return u2(v >> 16, v); }
            Out raw(Out other) { write(other.buf, 0, other.count); return this; }
            Out entry() { entries++; return this; }
            Out table(Out other) { return u2(other.entries).raw(other); }
            Out attribute(int name, Out body) { return entry().u2(name).u4(body.size()).raw(body); }
        }

        final String name;
        String superName = "java/lang/Object";
        int major = 61, minor = 0, access = PUBLIC | SUPER;
        final Out pool = new Out(), interfaces = new Out(), fields = new Out(), methods = new Out(), attributes = new Out();
        final Map<String, Integer> interned = new HashMap<>();

        ClassFile(String name) { this.name = name; }

        static ClassFile iface(String name) { return new ClassFile(name).access(PUBLIC | INTERFACE | ABSTRACT); }

        ClassFile version(int major) { this.major = major; return this; }
        ClassFile access(int flags) { access = flags; return this; }
        ClassFile extend(String type) { superName = type; return this; }
        ClassFile implement(String type) { interfaces.entry().u2(type(type)); return this; }
        ClassFile attribute(String attribute, Out body) { attributes.attribute(utf8(attribute), body); return this; }

        int constant(Out entry) {
            return interned.computeIfAbsent(entry.toString(StandardCharsets.ISO_8859_1), key -> pool.entry().raw(entry).entries);
        }

        int constant(int tag, int... operands) { return constant(new Out().u1(tag).u2(operands)); }

        int utf8(String text) {
            Out entry = new Out().u1(1).u2(text.length());
            entry.writeBytes(text.getBytes(StandardCharsets.ISO_8859_1));
            return constant(entry);
        }

        int type(String type) { return constant(7, utf8(type)); }
        int nameAndType(String member, String desc) { return constant(12, utf8(member), utf8(desc)); }
        int member(int tag, String owner, String member, String desc) { return constant(tag, type(owner), nameAndType(member, desc)); }

        ClassFile field(int flags, String field, String desc) {
            fields.entry().u2(flags, utf8(field), utf8(desc), 0);
            return this;
        }

        ClassFile constructor() {
            return method(PUBLIC, "<init>", "()V", "aload_0, invokespecial " + superName + " <init> ()V, return");
        }

        ClassFile method(int flags, String method, String desc, String code) {
            return method(flags, method, desc, 8, 8, code);
        }

        ClassFile method(int flags, String method, String desc, int maxStack, int maxLocals, String code) {
            Out attrs = new Out();
            if (code != null) {
                Map<String, Integer> labels = new HashMap<>();
                assemble(code, labels); // the first pass only places the labels
                attrs.attribute(utf8("Code"), new Out().u2(maxStack, maxLocals).raw(assemble(code, labels)));
            }
            methods.entry().u2(flags, utf8(method), utf8(desc)).table(attrs);
            return this;
        }

        Out assemble(String source, Map<String, Integer> labels) {
            Out code = new Out(), handlers = new Out(), frames = new Out(), attrs = new Out();
            int lastFrame = -1;
            for (String item : source.split(",")) {
                String[] w = item.trim().split(" ");
                int pc = code.size();
                if (w[0].endsWith(":")) {
                    labels.put(w[0].substring(0, w[0].length() - 1), pc);
                } else if (w[0].equals("bytes")) {
                    for (int i = 1; i < w.length; i++) code.u1(Integer.parseInt(w[i]));
                } else if (w[0].equals("catch")) {
                    handlers.entry().u2(offset(w[1], 0, labels), offset(w[2], 0, labels), offset(w[3], 0, labels),
                            w[4].equals("any") ? 0 : type(w[4]));
                } else if (w[0].equals("frame")) {
                    Out locals = new Out(), stack = new Out(), target = locals;
                    for (int i = 1; i < w.length; i++) {
                        int tag = List.of("top", "I", "F", "D", "J", "null", "this").indexOf(w[i]);
                        if (w[i].equals("|")) target = stack;
                        else if (tag >= 0) target.entry().u1(tag);
                        else if (w[i].startsWith("new@")) target.entry().u1(8).u2(offset(w[i].substring(4), 0, labels));
                        else target.entry().u1(7).u2(type(w[i]));
                    }
                    frames.entry().u1(255).u2(pc - lastFrame - 1).table(locals).table(stack);
                    lastFrame = pc;
                } else if (!w[0].isEmpty()) {
                    instruction(code, w, labels);
                }
            }
            if (frames.entries > 0) attrs.attribute(utf8("StackMapTable"), new Out().table(frames));
            return new Out().u4(code.size()).raw(code).table(handlers).table(attrs);
        }

        static int offset(String word, int base, Map<String, Integer> labels) {
            return Character.isLetter(word.charAt(0)) ? labels.getOrDefault(word, 0) - base : Integer.parseInt(word);
        }

        void instruction(Out code, String[] w, Map<String, Integer> labels) {
            int pc = code.size(), op = OPCODES.indexOf(w[0]);
            if (op < 0) throw new AssertionError(w[0]);
            code.u1(op);
            if (w.length == 1) return;
            if (w[1].startsWith("#")) code.u2(Integer.parseInt(w[1].substring(1)));
            else if (w[0].startsWith("if") || w[0].equals("goto") || w[0].equals("jsr")) code.u2(offset(w[1], pc, labels));
            else switch (w[0]) {
                case "goto_w", "jsr_w" -> code.u4(offset(w[1], pc, labels));
                case "sipush" -> code.u2(Integer.parseInt(w[1]));
                case "ldc" -> code.u1(w[1].equals("class") ? type(w[2]) : constant(8, utf8(w[1])));
                case "getstatic", "putstatic", "getfield", "putfield" -> code.u2(member(9, w[1], w[2], w[3]));
                // a trailing "interface" asks for an InterfaceMethodref
                case "invokevirtual", "invokespecial", "invokestatic" -> code.u2(member(w.length > 4 ? 11 : 10, w[1], w[2], w[3]));
                case "invokeinterface" -> code.u2(member(11, w[1], w[2], w[3])).u1(Integer.parseInt(w[4])).u1(0);
                case "new", "anewarray", "checkcast", "instanceof" -> code.u2(type(w[1]));
                case "multianewarray" -> code.u2(type(w[1])).u1(Integer.parseInt(w[2]));
                default -> { for (int i = 1; i < w.length; i++) code.u1(Integer.parseInt(w[i])); }
            }
        }

        byte[] toBytes() {
            int self = type(name), parent = superName == null ? 0 : type(superName);
            return new Out().u4(0xCAFEBABE).u2(minor, major, pool.entries + 1).raw(pool).u2(access, self, parent)
                    .table(interfaces).table(fields).table(methods).table(attributes).toByteArray();
        }
    }
}
