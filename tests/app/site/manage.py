"""A Django site for DjangoMoveTest. SITE_DATABASE is a SQLite file or a libpq connection string, and SITE_FOLDER has
the package `migrations`, which `makemigrations` fills."""

import os
import shlex
import sys

import django
from django.conf import settings
from django.core.management import execute_from_command_line

address = os.environ["SITE_DATABASE"]
if address.endswith(".db"):
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": address}
else:
    options = dict(word.split("=", 1) for word in shlex.split(address))
    database = {"ENGINE": "django.db.backends.postgresql", "NAME": options.pop("dbname"), "OPTIONS": options}
sys.path.append(os.environ["SITE_FOLDER"])
settings.configure(
    DATABASES={"default": database},
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "django.contrib.sessions", "notes"],
    MIDDLEWARE=["django.contrib.sessions.middleware.SessionMiddleware",
                "django.contrib.auth.middleware.AuthenticationMiddleware"],
    MIGRATION_MODULES={"notes": "migrations"}, ROOT_URLCONF="notes.views", ALLOWED_HOSTS=["testserver"],
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"], USE_TZ=True, TIME_ZONE="Asia/Tokyo",
    SECRET_KEY="test", DEFAULT_AUTO_FIELD="django.db.models.AutoField")
django.setup()

if sys.argv[1] in ("visit", "traffic"):
    from notes import visitors

    getattr(visitors, sys.argv[1])()
else:
    execute_from_command_line(sys.argv)
