// Reflection: copies beans by their annotated fields, getters and setters, behind a proxy.
import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

public class ObjectMapper {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Column { String value(); }

    public static class Item {
        @Column("id") private long id;
        @Column("title") private String title;
        @Column("price") private double price;

        public long getId() { return id; }
        public void setId(long id) { this.id = id; }
        public String getTitle() { return title; }
        public void setTitle(String title) { this.title = title; }
    }

    public interface Row { Object column(String name); }

    static Row row(Object bean) throws Exception {
        Map<String, Object> columns = new HashMap<>();
        for (Field field : FIELDS) columns.put(field.getAnnotation(Column.class).value(), field.get(bean));
        InvocationHandler handler = (proxy, method, arguments) -> columns.get(arguments[0]);
        return (Row) Proxy.newProxyInstance(Row.class.getClassLoader(), new Class<?>[] {Row.class}, handler);
    }

    static final Field[] FIELDS = Item.class.getDeclaredFields();

    public static void main(String[] args) throws Throwable {
        double scale = args.length > 0 ? Double.parseDouble(args[0]) : 1;
        Method setId = Item.class.getMethod("setId", long.class), setTitle = Item.class.getMethod("setTitle", String.class);
        MethodHandle getId = MethodHandles.lookup().findVirtual(Item.class, "getId", MethodType.methodType(long.class));
        Constructor<Item> constructor = Item.class.getConstructor();
        long sum = 0;
        for (long i = 0; i < 50_000 * scale; i++) {
            Item item = constructor.newInstance();
            setId.invoke(item, i);
            setTitle.invoke(item, "item " + i % 100);
            FIELDS[2].setDouble(item, i * 0.5);
            Row row = row(item);
            sum += (Long) row.column("id") + row.column("title").hashCode() + (long) getId.invokeExact(item);
        }
        System.out.println(sum);
    }
}
