"""Settings for both ways of running. docs/deployment.md lists the environment variables."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from csp.constants import NONE, SELF

from turing.environment import address, home, secret_key

env = environ.Env()

PACKAGE = Path(__file__).parent
# A wheel has static/ and templates/ inside this package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
HOME = home()

DEBUG = False
SECRET_KEY = env.str("INKLING_SECRET_KEY", "") or secret_key(HOME)
PUBLIC_URL = address("INKLING_URL", r"https?://[^/\s]+", "https://ink.example.org, with no path")
REDIS_URL = address("INKLING_REDIS_URL", r"rediss?://.+", "redis://host:6379/0")
DATABASE_URL = address("INKLING_DATABASE_URL", r"postgres(ql)?://.+", "postgres://user@host/name")

INSTALLED_APPS = [
    "unfold",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "turing",
    "judging",
    "generation",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "generation.web.visitors.remember_visitor",
    "turing.shortcut.answers_first",
    "turing.policy.ContentSecurityPolicy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "generation.web.refusals.Refusals",
]
ROOT_URLCONF = "turing.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
TIME_ZONE = "UTC"
USE_I18N = False

# The database. Each of the server's threads keeps one connection.
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
SQLITE: dict[str, Any] = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": HOME / "inkling.sqlite3",
    # A deferred transaction that turns into a write fails at once under contention.
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL",
    },
}
DATABASES = {
    "default": {
        **(env.db_url_config(DATABASE_URL) if DATABASE_URL else SQLITE),
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
    }
}
if DATABASE_URL:  # for judging.models.prepared, which alone sends its values apart
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("prepare_threshold", 0)

# Jobs and sockets. The database says what is to be done; the broker only wakes a worker.
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, float] = (
    {"socket_connect_timeout": 1, "max_retries": 0} if REDIS_URL else {"polling_interval": 0.02}
)
if REDIS_URL.startswith("rediss://"):  # or else Celery would accept any certificate
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": "required", "ssl_check_hostname": True}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_ACKS_LATE = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
REDIS_LAYER = {
    "BACKEND": "channels_redis.core.RedisChannelLayer",
    "CONFIG": {
        # redis-py's defaults end an idle socket after 5 s, and refuse the 101st.
        "hosts": [{"address": REDIS_URL, "socket_timeout": 15, "max_connections": 5000}],
        # All of a process's sockets share one queue, which by default drops its 101st message.
        "capacity": 5000,
    },
}
CHANNEL_LAYERS = {
    "default": REDIS_LAYER if REDIS_URL else {"BACKEND": "channels.layers.InMemoryChannelLayer"}
}

# Researchers sign in by a link that works once.
AUTHENTICATION_BACKENDS = ["sesame.backends.ModelBackend"]
LOGIN_URL = "/sign-in/"
LOGIN_REDIRECT_URL = "/dashboard/"
LOGOUT_REDIRECT_URL = "/"
SESAME_MAX_AGE = 7 * 24 * 3600
SESAME_ONE_TIME = True

# Security.
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("INKLING_HOSTS", default=[])]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
else:  # browsers ignore this header over plain HTTP, and complain of it
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:", "blob:"],
        "base-uri": [NONE],
        "object-src": [NONE],
        "frame-ancestors": [NONE],
    }
}
CSRF_FAILURE_VIEW = "turing.views.errors.csrf_failure"
DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * 2**20  # the longest drawing allowed is about 1.5 MB of JSON

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},  # its page says what to do
        **{
            app: {"level": env.str("INKLING_LOG_LEVEL", "INFO" if REDIS_URL else "WARNING").upper()}
            for app in ("turing", "judging", "generation")
        },
    },
}

RUST = {  # site.css's accent, in the shades that the admin's theme asks for
    "50": "#fdf4f1",
    "100": "#fae5de",
    "200": "#f6cabd",
    "300": "#f3a78f",
    "400": "#f08a6c",
    "500": "#d9664b",
    "600": "#b23a22",
    "700": "#93301c",
    "800": "#782919",
    "900": "#632518",
    "950": "#36100a",
}
UNFOLD = {
    "SITE_TITLE": "Inkling",
    "SITE_HEADER": "Inkling",
    "SITE_SYMBOL": "ink_pen",
    "SITE_URL": LOGIN_REDIRECT_URL,
    "SITE_FAVICONS": [{"rel": "icon", "href": f"{STATIC_URL}icon.svg"}],
    "COLORS": {"primary": RUST},
}
