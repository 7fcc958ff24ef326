// The API's reference at /docs. Swagger UI is a file of its own, which templates/docs.html loads first.
import { urlOf } from "../page/base.ts";

declare const SwaggerUIBundle: (options: Record<string, unknown>) => unknown;

SwaggerUIBundle({
  url: urlOf("/openapi.json"),
  dom_id: "#docs",
  validatorUrl: null, // or it would send the server's address to an online validator
  deepLinking: false, // its links would sit inside buttons, which a screen reader cannot tell apart
  tryItOutEnabled: true,
  displayRequestDuration: true,
  defaultModelsExpandDepth: 0,
  onComplete: () => document.querySelector(".information-container")?.setAttribute("role", "banner"),
});
