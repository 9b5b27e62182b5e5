import com.sun.net.httpserver.HttpServer;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** Serves one file. With TWICE set, it reads it twice for each request. */
public class Server {
	public static void main(String[] arguments) throws Exception {
		HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 8080), 0);

		server.createContext("/", exchange -> {
			if (System.getenv("TWICE") != null)
				Files.readAllBytes(Path.of("index.html"));
			byte[] page = Files.readAllBytes(Path.of("index.html"));
			exchange.sendResponseHeaders(200, page.length);
			exchange.getResponseBody().write(page);
			exchange.close();
		});
		server.start();
	}
}
