const main = document.querySelector("main");

const darkModeQuery = matchMedia("(prefers-color-scheme: dark)");
darkModeQuery.onchange = () => document.documentElement.classList.toggle("dark-mode", darkModeQuery.matches);
darkModeQuery.onchange();

SwaggerUIBundle({
  domNode: main,
  url: main.dataset.schema,
  deepLinking: true,
  docExpansion: "none",
  defaultModelsExpandDepth: 0,
  tagsSorter: "alpha",
  tryItOutEnabled: true,
  validatorUrl: null,
  // The CSRF token lets a logged-in user send requests without an API token.
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = main.dataset.csrf;
    return request;
  },
});
