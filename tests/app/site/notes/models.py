import os
import uuid

from django.conf import settings
from django.db import models


class Tag(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=30, unique=True)

    class Meta:
        ordering = ["name"]


class Note(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    tags = models.ManyToManyField(Tag)
    title = models.CharField(max_length=80, db_index=True)
    details = models.JSONField()
    took = models.DurationField()
    price = models.DecimalField(max_digits=8, decimal_places=2)
    due = models.DateField()
    alarm = models.TimeField()
    changed = models.DateTimeField(auto_now=True)
    done = models.BooleanField(default=False)
    views = models.PositiveIntegerField(default=0)
    attachment = models.BinaryField()
    if "SITE_NEXT_RELEASE" in os.environ:
        rating = models.IntegerField(default=3)
