"""For each line of input, which names a migration: goes there, uses every model, and says so."""

import itertools
import sys

from django.core.management import call_command
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

HIDDEN = {"password", "secret", "digest"}
serial = itertools.count(1)


def value_for(field):
    if field.is_relation:
        return field.related_model.objects.last()
    if isinstance(field, models.DateTimeField):
        return timezone.now()
    if isinstance(field, models.IntegerField) or field.name == "code":
        return next(serial)
    if field.null and next(serial) % 2:
        return None
    return f"{'zq9secret' if field.name in HIDDEN else field.name}{next(serial)}"


def use_models(migration):
    apps = MigrationLoader(connection).project_state(("shop", migration)).apps
    for model in sorted(apps.get_models(), key=lambda model: any(field.is_relation for field in model._meta.fields)):
        for _ in range(2):
            row = model.objects.create(**{f.name: value_for(f) for f in model._meta.fields if not f.primary_key})
        if model._meta.model_name == "member" and model._meta.get_field("name").max_length > 100:
            # It fits only the wider column, and is gone again before that is narrowed.
            model.objects.filter(pk=row.pk).update(name="n" * 150)
            row.save()
        elif model._meta.model_name == "purchase":
            row.delete()


def tour():
    for line in sys.stdin:
        call_command("migrate", "shop", line.strip(), verbosity=0)
        use_models(line.strip())
        print("done", flush=True)
