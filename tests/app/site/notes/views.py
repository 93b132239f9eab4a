import datetime
import decimal

from django.contrib import auth
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.urls import path

from notes.models import Note, Tag


def log_in(request):
    auth.login(request, auth.authenticate(username=request.POST["name"], password=request.POST["password"]))
    return HttpResponse()


@login_required
def create(request):
    count = Note.objects.count()
    note = Note.objects.create(
        owner=request.user, title=f"Note {count} 笔记", details={"place": {"room": count}, "by": "hand"},
        took=datetime.timedelta(days=count % 3, seconds=90, microseconds=count), price=decimal.Decimal("19.90"),
        due=datetime.date(2030, 1, 1 + count % 28), alarm=datetime.time(7, 30, 0, 1000 * (count % 2)),
        attachment=bytes([0, 255, count % 256]))
    note.tags.add(Tag.objects.get_or_create(name=f"tag {count % 7}")[0])
    return HttpResponse(note.id)


urlpatterns = [path("login", log_in), path("create", create)]
