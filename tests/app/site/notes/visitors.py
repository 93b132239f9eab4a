import datetime
import select
import sys

from django.contrib.auth.models import User
from django.test import Client

from notes.models import Note


def visit():
    """Logs in, makes a note, finds it again by its typed values, and changes the oldest. Prints the note's id."""
    if not User.objects.exists():
        User.objects.create_user("ann", password="sesame")
    client = Client()
    client.post("/login", {"name": "ann", "password": "sesame"})
    note = Note.objects.get(id=int(client.post("/create").content))
    assert note == Note.objects.get(changed=note.changed, took=note.took, tags=note.tags.get().id, alarm=note.alarm,
                                    details__place__room=note.details["place"]["room"])
    oldest = Note.objects.earliest("id")
    oldest.took += datetime.timedelta(milliseconds=1500)
    oldest.details = {**oldest.details, "seen": note.id}
    oldest.save()
    print(note.id, flush=True)
    return note


def traffic():
    """Visits until standard input ends, and then deletes the newest note, whose id must not be given again."""
    note = visit()
    while not select.select([sys.stdin], [], [], 0.02)[0]:
        note = visit()
    note.delete()
