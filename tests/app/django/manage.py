"""A Django project for DjangoTest. SITE_DATABASE is a SQLite file or a libpq connection string."""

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
settings.configure(DATABASES={"default": database}, INSTALLED_APPS=["shop"], USE_TZ=True, SECRET_KEY="test",
                   DEFAULT_AUTO_FIELD="django.db.models.AutoField")
django.setup()

if sys.argv[1] == "tour":
    from shop.tour import tour

    tour()
else:
    execute_from_command_line(sys.argv)
