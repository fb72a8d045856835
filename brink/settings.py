from pathlib import Path
from urllib.parse import urlsplit

from django.http.request import split_domain_port
from django.utils.csp import CSP

from brink import environment, staticfiles
from brink.server import request_limits
from core import request_policy

# Environment variables.

DATA_DIR = environment.get_data_directory()
DATABASES = {"default": environment.get_database_config(DATA_DIR)}
SECRET_KEY = environment.get_secret_key(DATA_DIR)
BRINK_URL = environment.get_public_url()
BRINK_PROXIES = environment.get_trusted_proxies()
BRINK_WEBHOOK_HOSTS = environment.get_list_variable("BRINK_WEBHOOK_HOSTS")
BRINK_DISCORD_TOKEN = environment.get_variable("BRINK_DISCORD_TOKEN")
BRINK_DISCORD_API_URL = environment.get_discord_api_url()
BRINK_RATE_LIMIT = environment.get_rate_limit()

# The application.

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the templates and static files inside this package; a clone has them beside it.
ROOT = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DEBUG = False
ROOT_URLCONF = "brink.urls"
TIME_ZONE = "UTC"
USE_I18N = False
INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "corsheaders",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "accounts",
    "campaigns",
    "journal",
    "audit",
    "characters",
    "play",
    "archives",
    "integrations.webhooks",
    "integrations.discord",
    "pages",
    "api",
    "games.exalted",
    "games.rising_legends",
    "brink",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "pages.bundles.BundleMiddleware",
    "brink.middleware.CompressionMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "brink.middleware.DatabaseOutageMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "pages.middleware.LoginRedirectMiddleware",
    "brink.middleware.RateLimitMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "pages.page_updates.PageUpdateMiddleware",
    "pages.middleware.ApplicationErrorMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ROOT / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.static",
                "pages.templatetags.action_tags",
                "pages.templatetags.cache_tags",
                "pages.templatetags.log_tags",
                "pages.templatetags.sheet_tags",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

STATICFILES_DIRS = [ROOT / "static"]
STATIC_VERSION = staticfiles.compute_version([ROOT / "static", *sorted(PACKAGE.parent.glob("games/*/static"))])
STATIC_URL = f"/static/{STATIC_VERSION}/"
STATIC_ROOT = DATA_DIR / "static" / STATIC_VERSION

DATA_UPLOAD_MAX_MEMORY_SIZE = request_policy.MAX_BODY_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = request_limits.MAX_FIELD_COUNT

# The REST API.

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "api.authentication.BearerTokenAuthentication",
        "api.authentication.BrowserSessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["api.throttling.AccountThrottle"],
    "DEFAULT_PARSER_CLASSES": ["api.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["api.renderers.JSONRenderer"],
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "api.openapi.auto_schema.BrinkAutoSchema",
    "EXCEPTION_HANDLER": "api.exceptions.handle_exception",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Brink",
    "VERSION": "1",
    "DESCRIPTION": (
        "Everything that a campaign's pages can do. Create a token on your account page and send it as "
        "`Authorization: Bearer TOKEN`. A logged-in browser needs no token. Every action responds with its log "
        "entry, and a request that fails changes nothing."
    ),
    "OAS_VERSION": "3.1.0",
    "AUTHENTICATION_WHITELIST": ["api.authentication.BearerTokenAuthentication"],
    "COMPONENT_SPLIT_PATCH": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SORT_OPERATION_PARAMETERS": False,
    "PREPROCESSING_HOOKS": ["api.openapi.hooks.expand_action_routes"],
    "POSTPROCESSING_HOOKS": [],
}

# Any origin may call the API with a token. Credentials are not allowed, so browsers send no session cookie.
CORS_ALLOW_ALL_ORIGINS = True
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_HEADERS = ["authorization", "cache-control", "content-type", "idempotency-key", "last-event-id"]
CORS_EXPOSE_HEADERS = ["content-disposition", "retry-after"]

# Authentication.

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "/accounts/login/"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = LOGIN_URL
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
SESSION_ENGINE = "accounts.sessions"
# Groups play every few weeks, so a session must outlast the gap.
SESSION_COOKIE_AGE = 180 * 24 * 60 * 60

# Security.

ALLOWED_HOSTS = [".localhost", "127.0.0.1", "[::1]"]
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "script-src": [CSP.SELF],
    "worker-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}
if BRINK_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(BRINK_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [BRINK_URL]
if BRINK_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(BRINK_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # HSTS covers this host only: `includeSubDomains` and `preload` would force HTTPS on the owner's other sites.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
else:
    # Browsers ignore this header over plain HTTP on a LAN, and log a warning for it on every page.
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "redacting": {"class": "brink.log_formatters.RedactingFormatter", "format": "%(asctime)s %(message)s"}
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "redacting"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        # Django logs a warning for every 4xx response, which the operator does not need.
        "django": {"handlers": [], "level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "uvicorn.access": {"level": "INFO"},
    },
}
