// Jetty serves a servlet with sessions to the JDK's HTTP client.
// classpath: jetty9-server.jar jetty9-servlet.jar jetty9-security.jar jetty9-http.jar jetty9-io.jar jetty9-util.jar servlet-api.jar
// apt: libjetty9-java
import java.io.IOException;
import java.net.*;
import java.net.http.*;
import javax.servlet.http.*;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.servlet.ServletContextHandler;

public class JettyServlet extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Object last = request.getSession().getAttribute("last");
        request.getSession().setAttribute("last", request.getPathInfo());
        response.getWriter().print(request.getInputStream().readAllBytes().length + " bytes, after " + last);
    }

    public static void main(String[] args) throws Exception {
        Server server = new Server(new InetSocketAddress("127.0.0.1", 0));
        new ServletContextHandler(server, "/", ServletContextHandler.SESSIONS).addServlet(JettyServlet.class, "/order/*");
        server.start();
        HttpClient client = HttpClient.newBuilder().cookieHandler(new CookieManager()).build();
        for (String drink : new String[] {"mocha", "latte", "lungo"}) {
            var request = HttpRequest.newBuilder(server.getURI().resolve("/order/" + drink))
                    .POST(HttpRequest.BodyPublishers.ofString(drink.repeat(100_000))).build();
            var response = client.send(request, HttpResponse.BodyHandlers.ofString());
            System.out.println(response.statusCode() + " " + response.body());
        }
        server.stop();
    }
}
