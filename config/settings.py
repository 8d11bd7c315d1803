"""Settings for manage.py and the commands. `musterbook serve` adds config/server/settings.py."""

from pathlib import Path
from typing import Any

import environ
from csp.constants import NONE, SELF
from jinja2 import StrictUndefined

from config import environment
from config.data_folder import open_data_folder

env = environ.Env()
_database_url = env.str("DATABASE_URL", default="")
_data = open_data_folder(with_sqlite=not _database_url)

BASE_DIR = Path(__file__).resolve().parent.parent
DATA_DIR = _data.path
SECRET_KEY = _data.secret_key
DEBUG: bool = env.bool("MUSTERBOOK_DEBUG", default=False)

_public = environment.read_public_address()
PUBLIC_URL = _public.url
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
# Musterbook speaks plain HTTP, so an https address means that a proxy stands in front of it.
ALLAUTH_TRUSTED_PROXY_COUNT = environment.read_number("MUSTERBOOK_PROXIES", default=int(_public.secure))
if PUBLIC_URL:
    ALLOWED_HOSTS.append(_public.host)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if _public.secure:
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = PUBLIC_URL.removeprefix("https://")
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # These two ask for HSTS on subdomains and in browsers' built-in lists, which would bind sites that are not ours.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

ROOT_URLCONF = "config.urls"
USE_I18N = False
TIME_ZONE = "UTC"

INSTALLED_APPS = [
    "characters",
    "characters.accounts",
    "characters.api",
    "characters.campaigns",
    "characters.history",
    "characters.play",
    "config.backups",
    "characters.sheets.printing",
    "allauth",
    "allauth.account",
    "crispy_forms",
    "crispy_bootstrap5",
    "ninja",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]

MIDDLEWARE = [
    "config.server.health.answer_health_checks",
    "config.server.logs.log_requests",
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "characters.api.errors.answer_in_json",
    "characters.common.http.refuse_huge_requests",
    "characters.common.storage.StorageFaultMiddleware",
    "characters.common.storage.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "characters.ui.unsent_forms.KeptInputMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]

# Data

DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": _data.database,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # Taking the write lock at BEGIN makes writers queue; taking it halfway through makes one of them fail.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            # Without fullfsync, macOS leaves a synced write in the drive's cache. Other systems ignore it.
            "init_command": "PRAGMA fullfsync = ON; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL",
        },
    }
}
if _database_url:
    from config.database import postgresql

    DATABASES["default"] = postgresql.parse_database_url(_database_url)
    SECRET_KEY = postgresql.load_secret_key(DATABASES["default"])
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

BACKUPS_DIR = environment.read_folder("MUSTERBOOK_BACKUPS") or DATA_DIR / "backups"
SECOND_BACKUPS_DIR = environment.read_folder("MUSTERBOOK_SECOND_BACKUPS")
BACKS_UP_DAILY = environment.read_choice("MUSTERBOOK_DAILY_BACKUPS", "on", "off") == "on"

# allauth counts sign-ins in the cache, so every worker has to see the same one.
CACHES = {
    "default": {
        "BACKEND": "characters.common.storage.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 10_000},
    }
}

# Pages

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,  # With no "loaders" option, Django wraps these in its cached loader.
        "OPTIONS": {
            "builtins": ["characters.templatetags.form_tokens"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "characters.accounts.context_processors.mail",
            ],
        },
    },
    {
        # Only for the fragments that are redrawn on each tap. See characters/ui/fragments.py.
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [BASE_DIR / "templates"],
        "OPTIONS": {
            "environment": "characters.ui.fragments.make_environment",
            "undefined": StrictUndefined,
            "trim_blocks": True,
            "lstrip_blocks": True,
        },
    },
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
CRISPY_ALLOWED_TEMPLATE_PACKS = ["bootstrap5"]
CRISPY_TEMPLATE_PACK = "bootstrap5"

# A step posts one field for each option that it shows, and a character may hold thousands of entries.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 6_000
# A story of 100,000 four-byte characters is 1.2 MB once percent-encoded, and a form may carry two.
# Pasted content may be 5 MB.
DATA_UPLOAD_MAX_MEMORY_SIZE = 6 * 1024 * 1024
# An upload or a download that makes no progress for this long is dropped.
STALL_SECONDS = environment.read_number("MUSTERBOOK_STALL_SECONDS", default=60, least=1)

STATIC_URL = "/static/"
STATICFILES_DIRS = [
    BASE_DIR / "static",
    ("docs/images", BASE_DIR / "docs" / "images"),
    *((f"games/{folder.parent.name}", folder) for folder in sorted(BASE_DIR.glob("rulesets/*/static"))),
]
# Serve static files from where they lie, so that runserver and the tests need no collectstatic.
WHITENOISE_USE_FINDERS = True
WHITENOISE_AUTOREFRESH = True

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],  # Bootstrap draws its ticks and arrows with data: images.
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "home"

# Browsers share cookies among all ports of localhost, where other Django sites use the default names.
SESSION_COOKIE_NAME = "musterbook_session"
CSRF_COOKIE_NAME = "musterbook_csrf"
CSRF_FAILURE_VIEW = "characters.ui.unsent_forms.csrf_failure"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
SESSION_COOKIE_AGE = 180 * 24 * 60 * 60

ACCOUNT_ADAPTER = "characters.accounts.adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "signup": "characters.accounts.forms.SignUpForm",
    "login": "characters.accounts.forms.SignInForm",
    "change_password": "characters.accounts.forms.ChangePasswordForm",
    "reset_password": "characters.accounts.forms.ForgottenPasswordForm",
    "reset_password_from_key": "characters.accounts.forms.NewPasswordForm",
    "user_token": "characters.accounts.forms.PasswordLinkForm",
}
ACCOUNT_LOGIN_METHODS = {"username"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "password2*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_UNIQUE_EMAIL = False  # A parent's address may serve a child's account too.
ACCOUNT_CONFIRM_EMAIL_ON_GET = True
ACCOUNT_EMAIL_CONFIRMATION_EXPIRE_DAYS = 3
ACCOUNT_EMAIL_CONFIRMATION_AUTHENTICATED_REDIRECT_URL = "email_address"
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
_sign_up_choices = ("invitation", "open") if _public.is_on_the_internet else ("open", "invitation")
SIGN_UP_IS_OPEN = environment.read_choice("MUSTERBOOK_SIGN_UP", *_sign_up_choices) == "open"

RATES_APPLY = environment.read_choice("MUSTERBOOK_RATES", "on", "off") == "on"
# A whole table of players may share one address, and each of them may mistype.
ACCOUNT_RATE_LIMITS = RATES_APPLY and {
    "signup": "30/m/ip",
    "login": "60/m/ip",
    "login_failed": "30/m/ip,10/5m/key",
    # RATES has the limits on mail.
    "confirm_email": None,
    "reset_password": None,
}
# So many in so many seconds, for each account, or for each address when signed out.
RATES = {
    "pdf": (60, 60),
    "generate": (120, 60),
    "transfer": (30, 60),
    "discord": (10, 60),
    "mail": (10, 3600),
    "forgotten_password": (30, 3600),
}

NINJA_PAGINATION_PER_PAGE = 50
NINJA_PAGINATION_MAX_LIMIT = 200

_mail = environment.read_mail_settings()
globals().update(_mail)
SENDS_MAIL = bool(_mail)
DEFAULT_FROM_EMAIL = env.str("MUSTERBOOK_MAIL_FROM", default="") or f"musterbook@{_public.host or 'localhost'}"
EMAIL_TIMEOUT = 10

_log = environment.read_choice("MUSTERBOOK_LOG", "events", "requests")
# Django's own configuration only mails errors when debug is off.
LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "dated": {
            "class": "config.server.logs.RedactingFormatter",
            "format": "{asctime} {levelname} {name}: {message}",
            "style": "{",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "dated"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "INFO" if DEBUG else "ERROR"},
        "django.security": {"level": "WARNING"},
        "django.server": {"handlers": [], "level": "INFO", "propagate": True},
        "characters": {"level": "INFO"},
        "config": {"level": "INFO"},
        "config.requests": {"level": "INFO" if _log == "requests" else "WARNING"},
    },
}
