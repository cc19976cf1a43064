// Scaling: the scale sets how many objects stay alive while as many again are replaced and thrown away.
import java.util.*;

public class LiveHeap {
    record Customer(int number, String name, int[] orders, Customer referrer) {}

    public static void main(String[] args) {
        double scale = args.length > 0 ? Double.parseDouble(args[0]) : 1;
        int count = (int) Math.ceil(150_000 * scale);
        Map<Integer, Customer> customers = new HashMap<>();
        for (int pass = 0; pass < 3; pass++) {
            for (int number = 0; number < count; number++) {
                int[] orders = {number, pass, number ^ pass};
                Customer referrer = customers.get(number / 2 - 1);
                customers.put(number, new Customer(number, "customer-" + number, orders, referrer));
            }
        }
        System.gc();
        long checksum = 0;
        for (Customer customer : customers.values()) {
            checksum += customer.name().length() + customer.orders()[2];
            if (customer.referrer() != null) checksum += customer.referrer().number();
        }
        System.out.println(customers.size() + " customers, checksum " + checksum);
    }
}
