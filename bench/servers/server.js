// Serves one file. With TWICE set, it reads it twice for each request.
const fs = require("fs/promises");

require("http").createServer(async (request, response) => {
	if (process.env.TWICE)
		await fs.readFile("index.html");
	response.end(await fs.readFile("index.html"));
}).listen(8080, "127.0.0.1");
