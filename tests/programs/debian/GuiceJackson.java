// Guice injects and intercepts through generated subclasses, and Jackson maps records and polymorphic types.
// classpath: guice.jar guava.jar atinject-jsr330-api.jar aopalliance.jar jackson-databind.jar jackson-core.jar jackson-annotations.jar
// apt: libguice-java libjackson2-databind-java
// java: --add-opens java.base/java.lang=ALL-UNNAMED
import com.fasterxml.jackson.annotation.*;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.inject.*;
import com.google.inject.matcher.Matchers;
import java.util.List;

public class GuiceJackson {
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonSubTypes({@JsonSubTypes.Type(name = "coffee", value = Coffee.class), @JsonSubTypes.Type(name = "tea", value = Tea.class)})
    interface Drink {}

    record Coffee(int shots) implements Drink {}

    record Tea(String leaf, double minutes) implements Drink {}

    record Order(List<Drink> drinks) {}

    public static class Counter {
        @Inject
        ObjectMapper mapper;

        public Object take(Order order) throws Exception {
            String json = mapper.writeValueAsString(order);
            return json + " " + mapper.readValue(json, Order.class);
        }
    }

    public static void main(String[] args) throws Exception {
        Injector injector = Guice.createInjector(binder -> {
            binder.bind(ObjectMapper.class).toInstance(new ObjectMapper());
            binder.bindInterceptor(Matchers.only(Counter.class), Matchers.any(), call -> call.getMethod().getName() + ": " + call.proceed());
        });
        System.out.println(injector.getInstance(Counter.class).take(new Order(List.of(new Coffee(2), new Tea("sencha", 1.5)))));
    }
}
